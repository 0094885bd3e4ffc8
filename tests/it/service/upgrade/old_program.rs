//! A seeded program of the first release's requests, mistakes included, gets the same answers from both.

use std::collections::BTreeSet;

use rand::{Rng, SeedableRng, rngs::StdRng, seq::IndexedRandom};
use reqwest::Method;
use serde_json::{Value, json};

use super::first_release::{assert_kept, first_release};
use crate::support::*;

const STEPS: usize = 3000;
const SKUS: [&str; 5] = ["a", "b", "7", "ß/é 1", "unmade"];

/// Both runs draw the same numbers for as long as they get the same answers.
struct Program {
    client: Client,
    random: StdRng,
    orders: Vec<String>,
}

impl Program {
    fn pick(&mut self, choices: Value) -> Value {
        choices.as_array().unwrap().choose(&mut self.random).unwrap().clone()
    }

    /// Of these fields, each with its choices, a null is left out.
    fn body(&mut self, fields: Value) -> Value {
        let chosen =
            fields.as_object().unwrap().iter().map(|(name, it)| (name, self.pick(it.clone())));
        chosen.filter(|(_, value)| !value.is_null()).collect()
    }

    fn request(&mut self) -> Request {
        let sku = encode(SKUS.choose(&mut self.random).unwrap());
        let sale = *["drop", "gig"].choose(&mut self.random).unwrap();
        let order = self.orders.choose(&mut self.random).map_or("none".into(), String::clone);
        let key = self.random.random_range(0..400).to_string();
        let line = json!({"sku": SKUS, "quantity": [null, null, 1, 2, 3, 0]});
        let items = json!([self.body(line.clone()), self.body(line.clone())]);
        let (past, future) = ("2001-01-01T00:00:00+02:00", "2200-01-01T00:00:00Z");
        let rules = json!({
            "per_buyer_limit": [null, 3, 40], "paused": [null, false, false, true],
            "starts_at": [null, past, past, future], "ends_at": [null, future, "2300-01-01T00:00:00Z"],
        });
        let checkout = self.body(json!({
            "buyer": [null, "ann", "bob", 17], "reference": [null, "cart"], "hold_seconds": [null, 600],
        }));
        let patch = |path: String, body| Request::new(Method::PATCH, &path).json(body);
        match self.random.random_range(0..30) {
            0 => post("/sales", self.body(rules)).with("sale", sale),
            1 => patch(format!("/sales/{sale}"), self.body(rules)),
            2 => {
                let fields = json!({"sku": &SKUS[..4], "stock": [0, 9, -1], "sale": [null, sale], "segments": [null, 3]});
                post("/skus", self.body(fields))
            }
            3 => patch(
                format!("/skus/{sku}"),
                self.body(json!({"sale": [null, sale], "segments": [null, 1, 4]})),
            ),
            4..7 => {
                let change = self.pick(
                    json!([{"delta": 6}, {"delta": -4}, {"stock": 5, "expected_stock": 0}, {}]),
                );
                post(&format!("/skus/{sku}/adjustments"), change).key(&key)
            }
            7..12 => {
                post("/orders", checkout).with("sku", self.pick(json!([7, "a", "b", "ß/é 1", ""])))
            }
            12..16 => post("/orders", checkout).with("items", items).key(&key),
            16..18 => act(&order, "confirm"),
            18..20 => act(&order, "cancel"),
            20 => act(&order, "extend").with("hold_seconds", self.pick(json!([900, 0, 100_000]))),
            21 => act(&order, "returns").key(&key),
            22 => act(&order, "returns").with("items", [self.body(line)]),
            _ => get(self
                .pick(json!([
                    format!("/orders/{order}"),
                    format!("/skus/{sku}"),
                    format!("/stock/{sku}?fresh=true"),
                    format!("/sales/{sale}"),
                    format!("/skus?sale={sale}&limit=2"),
                    "/sales",
                    "/audit",
                    "/totals",
                    "/events?last=5",
                    "/events?after=3&limit=4",
                    "/orders?buyer=17&limit=3",
                    format!("/orders?sku={sku}&status=held&limit=9"),
                    "/orders?limit=0",
                    "/nowhere",
                ]))
                .as_str()
                .unwrap()),
        }
    }

    async fn step(&mut self) -> Value {
        let request = self.request();
        let answer = self.client.send(request).await;
        if answer.status == 201 && answer["id"].is_string() && !self.orders.contains(&answer.id()) {
            self.orders.push(answer.id());
        }
        let headers =
            ["content-type", "idempotent-replayed", "retry-after"].map(|it| answer.header(it));
        json!({"status": answer.status, "headers": headers, "body": self.comparable("", &answer.body)})
    }

    /// Orders go by their number. The clock's readings and the words for people differ by right.
    fn comparable(&self, field: &str, value: &Value) -> Value {
        let varies =
            ["at", "created_at", "confirmed_at", "expires_at", "detail", "orders_per_second"];
        match value {
            _ if varies.contains(&field) => value.is_null().into(),
            Value::Object(fields) => {
                fields.iter().map(|(name, it)| (name, self.comparable(name, it))).collect()
            }
            Value::Array(items) => items.iter().map(|it| self.comparable(field, it)).collect(),
            _ => self.orders.iter().position(|id| value == id).map_or(value.clone(), Value::from),
        }
    }
}

#[tokio::test]
#[ignore = "needs the first release's binary; `make test-upgrade` runs it"]
async fn it_gets_the_answers_that_it_got() {
    let (empty, app) = (TestApp::builder().instances(0).start().await, TestApp::start().await);
    let served = first_release(&empty).await;
    let [mut old, mut new] = [served.client.clone(), app.at(0).clone()].map(|client| Program {
        client,
        random: StdRng::seed_from_u64(1),
        orders: Vec::new(),
    });
    let mut codes = BTreeSet::new();
    for step in 0..STEPS {
        let (was, is) = tokio::join!(old.step(), new.step());
        assert_kept(&was, &is, &format!("step {step}, {was} became {is}:"));
        codes.extend(was["body"]["code"].as_str().map(String::from));
    }
    println!("{} orders, and the refusals {codes:?}", new.orders.len());
    assert!(new.orders.len() > 100 && codes.len() > 15);
    app.finish().await;
}
