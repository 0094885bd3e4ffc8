//! Makes a release's dump: a little of everything that it can store, and what it answers about that.

use std::{collections::BTreeMap, fs};

use axum::http::StatusCode;
use flashstock::internals::local::Postgres;
use serde_json::{Value, json};
use tokio::process::Command;

use super::dumps::{FORMATS, Recording, Replay, file, run};
use crate::support::*;

pub const DELIVERY: (&str, &str) = ("/imports?update=add&id=DN-21", "SKU,Qty\nmug,5\nplate,7\n");
/// The last event that the endpoint `mailer` has taken.
pub const MAILER_PLACE: usize = 3;
const FAR_OFF: &str = "2200-01-01T00:00:00Z";

pub fn join(sale: &str, buyer: &str, sku: &str) -> Request {
    post(&format!("/sales/{sale}/entries"), json!({"buyer": buyer, "sku": sku}))
}

struct Shop {
    app: TestApp,
    replays: Vec<Replay>,
}

impl Shop {
    async fn keyed(&mut self, path: &str, key: &str, body: Value) -> Answer {
        let replay = Replay { path: path.into(), key: key.into(), body, answer: Value::Null };
        let answer = self.app.send(replay.request()).await;
        assert!(answer.status < 300, "{}", answer.text);
        self.replays.push(replay);
        answer
    }

    async fn first_events(&self) {
        let rules =
            json!({"sale": "drop", "per_buyer_limit": 3, "starts_at": "2020-01-01T09:00:00Z"});
        self.app.create_sale(rules).await;
        let shoe = json!({"sku": "shoe", "stock": 30, "sale": "drop", "segments": 3});
        self.app.create_sku_with(shoe).await;
        self.app.create_sku("靴下 007", 20).await;
    }

    async fn carts(&mut self) {
        let items = json!([{"sku": "shoe", "quantity": 3}, {"sku": "靴下 007", "quantity": 2}]);
        let cart = json!({"items": items, "buyer": "ann", "reference": "cart"});
        let returns = format!("/orders/{}/returns", self.keyed("/orders", "cart", cart).await.id());
        self.keyed(&returns, "return", json!({"items": [{"sku": "shoe"}]})).await;
        let torn = json!({"items": [{"sku": "靴下 007"}], "restock": false, "reason": "torn"});
        self.keyed(&returns, "write-off", torn).await;

        let hold =
            json!({"sku": "靴下 007", "buyer": "bob", "hold_seconds": 600, "reference": "amended"});
        let amend = format!("/orders/{}/amend", self.keyed("/orders", "hold", hold).await.id());
        self.keyed(&amend, "amendment", json!({"items": [{"sku": "shoe", "quantity": 3}]})).await;

        let app = &self.app;
        let hold = async |reference: &str, seconds: u32| {
            let request = buy("shoe").with("buyer", reference).with("reference", reference);
            app.order(request.with("hold_seconds", seconds)).await
        };
        app.send(act(&hold("cancelled", 600).await, "cancel")).await.expect(200);
        let extended = hold("extended", 60).await;
        app.send(act(&extended, "extend").with("hold_seconds", 600)).await.expect(200);
        app.send(act(&extended, "confirm")).await.expect(200);
        hold("lapsed", 1).await;
        let refunded = hold("refunded", 1).await;
        let paid_late = hold("paid-late", 1).await;
        until("the holds have lapsed", async || app.counts("shoe").await[1] == 3).await;
        app.send(act(&refunded, "cancel").with("final", true)).await.expect(200);
        app.send(act(&paid_late, "confirm").with("reacquire", true)).await.expect(200);

        app.order(buy("shoe").with("buyer", "gone").with("quantity", 3).with("reference", "x"))
            .await;
        let rules = json!({"sale": "members", "presale_starts_at": "2020-01-01T00:00:00Z", "starts_at": FAR_OFF});
        app.create_sale(rules).await;
        app.create_sku_with(json!({"sku": "badge", "stock": 1, "sale": "members"})).await;
        self.keyed("/orders", "presale", json!({"sku": "badge", "presale": true})).await;
        self.app.send(buy("badge").with("presale", true)).await.expect(409);
    }

    async fn concert(&mut self) {
        let app = &self.app;
        app.create_sale(json!({"sale": "gig", "per_buyer_limit": 5, "per_order_limit": 6})).await;
        app.create_sku("floor", 100).await;
        app.create_sku_with(
            json!({"sku": "early", "stock": 30, "uses": [{"sku": "floor"}], "sale": "gig"}),
        )
        .await;
        let four = json!([{"sku": "floor", "quantity": 4}]);
        app.create_sku_with(json!({"sku": "family", "uses": four, "counts_as": 4, "sale": "gig"}))
            .await;
        for (name, sku) in [("press", "early"), ("sponsor", "floor")] {
            let allocation = json!({"allocation": name, "items": [{"sku": sku, "quantity": 5}]});
            app.post("/allocations", allocation).await.expect(201);
        }
        app.order(buy("family").with("allocation", "sponsor")).await;
        app.post("/allocations/sponsor/release", json!({})).await.expect(200);
        let family = json!({"sku": "family", "buyer": "cat", "reference": "family"});
        self.keyed("/orders", "bundle", family).await;
        let guest = json!({"sku": "early", "quantity": 2, "allocation": "press", "buyer": "guest", "reference": "guest"});
        self.keyed("/orders", "guest", guest).await;
    }

    async fn supply(&mut self) {
        self.app.create_sku("vase", 4).await;
        let all = buy("vase").with("quantity", 4).with("hold_seconds", 600);
        self.app.order(all.with("reference", "short")).await;
        let broken = json!({"delta": -3, "defer": true, "reason": "broken"});
        self.keyed("/skus/vase/adjustments", "shortfall", broken).await;

        self.app.create_sku("mug", 1).await;
        let (path, list) = DELIVERY;
        let import = post(path, Value::Null).raw(list).header("content-type", "text/csv");
        self.app.send(import).await.expect(200);
        let both = json!([{"sku": "mug", "supplied": 9}, {"sku": "plate", "stock": 6, "expected_stock": 7}]);
        self.keyed("/adjustments", "count", json!({"adjustments": both, "reason": "count"})).await;

        self.app.create_sku("fax", 1).await;
        self.app.order(buy("fax")).await;
        self.app.patch("/skus/fax", json!({"archived": true})).await.expect(200);
    }

    async fn raffle(&self, sale: &str, sku: &str, entrants: usize, wait_for_value: bool) {
        let list = json!({"offer_seconds": 600, "wait_for_value": wait_for_value});
        let rules =
            json!({"sale": sale, "per_buyer_limit": 1, "starts_at": FAR_OFF, "waitlist": list});
        self.app.create_sale(rules).await;
        self.app.create_sku_with(json!({"sku": sku, "stock": 0, "sale": sale})).await;
        for number in 0..entrants {
            self.app.send(join(sale, &format!("fan {number}"), sku)).await.expect(201);
        }
    }

    async fn raffles(&self) {
        let app = &self.app;
        self.raffle("upcoming", "hoodie", 5, false).await;
        self.raffle("awaiting", "print", 5, true).await;
        self.raffle("drawn", "cap", 7, false).await;
        for sale in ["/sales/awaiting", "/sales/drawn"] {
            app.patch(sale, json!({"starts_at": null})).await.expect(200);
        }
        app.post("/skus/cap/adjustments", json!({"delta": 2})).await.expect(200);
        let offers =
            async || app.get("/sales/drawn/entries?status=offered").await["entries"].clone();
        until("both units are offered", async || offers().await[1].is_object()).await;
        app.send(act(offers().await[0]["order_id"].as_str().unwrap(), "confirm")).await.expect(200);
        for buyer in ["gone", "late"] {
            app.send(join("drawn", buyer, "cap")).await.expect(201);
        }
    }
}

/// Without the readings of the clock, and the ends of holds, which the tests move.
fn lasting(mut answer: Value) -> Value {
    match &mut answer {
        Value::Object(fields) => {
            if fields.get("status").is_some_and(|status| status == "held" || status == "offered") {
                fields.remove("expires_at");
            }
            fields.retain(|name, _| !["now", "as_of", "poll_after_ms"].contains(&name.as_str()));
            fields.values_mut().for_each(|field| *field = lasting(field.take()));
        }
        Value::Array(items) => items.iter_mut().for_each(|item| *item = lasting(item.take())),
        _ => {}
    }
    answer
}

struct Reader<'a> {
    app: &'a TestApp,
    reads: BTreeMap<String, Value>,
}

impl Reader<'_> {
    async fn read(&mut self, path: &str) -> Value {
        let answer = lasting(self.app.get(path).await.expect(200).body.clone());
        self.reads.insert(path.into(), answer.clone());
        answer
    }

    /// One field of each item in a list, ready for a path.
    async fn names(&mut self, path: &str, list: &str, field: &str) -> Vec<String> {
        let page = self.read(path).await;
        let names = page[list].as_array().unwrap().iter().filter_map(|item| item[field].as_str());
        names.map(|name| encode(name).replace("%2D", "-")).collect()
    }

    async fn pages(&mut self, path: &str) {
        let mut page = self.read(path).await;
        while let Some(next) = page["next"].as_str() {
            page = self.read(&format!("{path}&after={}", encode(next))).await;
        }
    }

    async fn feed(&mut self) {
        let first = self.app.get("/events?limit=5").await;
        let cursor = first["cursor"].as_str().unwrap();
        for path in ["/events?limit=5".into(), format!("/events?limit=1000&after={cursor}")] {
            let page = self.app.get(&path).await;
            self.reads.insert(path, json!({"events": page["events"], "cursor": page["cursor"]}));
        }
    }

    async fn everything(&mut self) {
        self.feed().await;
        for list in ["/orders?limit=5", "/orders?limit=5&sort=newest", "/skus?limit=5"] {
            self.pages(list).await;
        }
        for list in ["/orders?status=held", "/allocations", "/skus?archived=true"] {
            self.read(list).await;
        }
        for id in self.names("/orders", "orders", "id").await {
            self.read(&format!("/orders/{id}/events")).await;
        }
        for buyer in self.names("/orders", "orders", "buyer").await {
            self.read(&format!("/buyers/{buyer}")).await;
            self.read(&format!("/orders?buyer={buyer}")).await;
        }
        for sku in self.names("/skus", "skus", "sku").await {
            self.read(&format!("/stock/{sku}")).await;
            self.read(&format!("/orders?sku={sku}")).await;
            self.pages(&format!("/skus/{sku}/adjustments?limit=2")).await;
        }
        for sale in self.names("/sales", "sales", "sale").await {
            self.read(&format!("/orders?sale={sale}")).await;
            self.read(&format!("/sales/{sale}/report")).await;
            let entries = self.names(&format!("/sales/{sale}/entries"), "entries", "id").await;
            if !entries.is_empty() {
                self.read(&format!("/sales/{sale}/draw")).await;
                self.pages(&format!("/sales/{sale}/entries?limit=4")).await;
            }
            for id in entries {
                self.read(&format!("/entries/{id}/status")).await;
            }
        }
    }
}

async fn record_answers(app: &TestApp, mut replays: Vec<Replay>, format: u32) {
    for replay in &mut replays {
        replay.answer = lasting(app.send(replay.request()).await.body);
    }
    let mut reader = Reader { app, reads: BTreeMap::new() };
    reader.everything().await;
    let recording = Recording { reads: reader.reads, replays };
    fs::write(file(format, "json"), serde_json::to_string_pretty(&recording).unwrap() + "\n")
        .unwrap();
}

async fn record_dump(url: &str, format: u32) {
    let mut pg_dump = Command::new(Postgres::program("pg_dump").unwrap());
    let dump = String::from_utf8(run(pg_dump.args(["--no-owner", "-d", url])).await).unwrap();
    // Older clients do not know these two commands.
    let is_known =
        |line: &&str| !line.starts_with("\\restrict") && !line.starts_with("\\unrestrict");
    fs::write(file(format, "sql"), Vec::from_iter(dump.lines().filter(is_known)).join("\n"))
        .unwrap();
}

#[tokio::test]
#[ignore = "writes the dump of the last of `FORMATS`; add one, and run it once for each release"]
async fn record_this_release() {
    let format = FORMATS[FORMATS.len() - 1];
    assert!(!file(format, "sql").exists(), "a dump is never rewritten: add a number to `FORMATS`");
    let mut mailer = Receiver::start().await;
    let mut retired = Receiver::start().await;
    let endpoints = vec![mailer.endpoint("mailer"), retired.endpoint("retired")];
    let builder = TestApp::builder().keys();
    let app =
        builder.settings(move |_, settings| settings.webhooks = endpoints.clone()).start().await;
    let mut shop = Shop { app, replays: Vec::new() };

    shop.first_events().await;
    mailer.take(MAILER_PLACE).await;
    retired.next().await.answer(StatusCode::GONE);
    shop.carts().await;
    shop.concert().await;
    shop.supply().await;
    shop.raffles().await;
    let Shop { mut app, replays } = shop;
    app.post("/buyers/gone/erase", json!({})).await.expect(200);
    // From here on the mailer's deliveries fail. The restart stores the counts of refusals.
    drop(mailer);
    app.restart(0).await;

    record_answers(&app, replays, format).await;
    let url = app.database_url().to_owned();
    app.finish().await;
    record_dump(&url, format).await;
}
