//! The feed from which a shop rebuilds its books.

use std::{
    cell::Cell,
    collections::{BTreeMap, HashSet},
};

use futures_util::future::join_all;
use serde_json::{Value, json};

use super::steps::*;
use crate::support::*;

const STOCK: usize = 0;
const HELD: usize = 1;
const SOLD: usize = 2;

/// A consumer that knows only what the feed has told it.
#[derive(Default)]
struct Books {
    cursor: Option<String>,
    seen: HashSet<String>,
    orders: HashSet<String>,
    counts: BTreeMap<String, [i64; 3]>,
}

impl Books {
    /// Reads one page, and says whether it was empty.
    async fn caught_up(&mut self, client: &Client) -> bool {
        let after = self.cursor.as_ref().map(|cursor| format!("&after={}", encode(cursor)));
        let page = client.get(&format!("/events?limit=23{}", after.unwrap_or_default())).await;
        self.cursor = Some(page.expect(200)["next"].as_str().expect("a cursor").into());
        let events = page["events"].as_array().unwrap();
        events.iter().for_each(|event| self.apply(event));
        events.is_empty()
    }

    fn apply(&mut self, event: &Value) {
        let text = |value: &Value| value.as_str().unwrap().to_owned();
        assert!(self.seen.insert(text(&event["id"])), "seen twice: {event}");
        let mut supply = |field: &str| {
            let counts = self.counts.entry(text(&event["sku"])).or_default();
            counts[STOCK] += event[field].as_i64().unwrap();
        };
        let (from, to) = match (event["type"].as_str().unwrap(), event["previous_status"].as_str())
        {
            ("sku.created", _) => return supply("stock"),
            ("stock.adjusted", _) => return supply("delta"),
            ("order.held", _) => (STOCK, HELD),
            ("order.confirmed", Some("held")) => (HELD, SOLD),
            ("order.confirmed", _) => (STOCK, SOLD),
            ("order.cancelled" | "order.expired", _) => (HELD, STOCK),
            ("order.returned", _) => (SOLD, STOCK),
            _ => return,
        };
        self.orders.insert(text(&event["order_id"]));
        for item in event["items"].as_array().unwrap() {
            let counts = self.counts.get_mut(&text(&item["sku"])).unwrap();
            counts[from] -= item["quantity"].as_i64().unwrap();
            counts[to] += item["quantity"].as_i64().unwrap();
            assert!(counts[from] >= 0, "out of order: {event}");
        }
    }
}

/// One of six stories, on one of three SKUs, so that commits of both instances overlap.
async fn shopper(app: &TestApp, n: usize) -> Option<String> {
    let (client, sku) = (app.at(n % 2), ["a", "b", "c"][n / 2 % 3]);
    let story = n / 6 % 6;
    let seconds = if story == 0 { 1 } else { 600 };
    let placed = client.send(buy(sku).with("quantity", 2).with("hold_seconds", seconds)).await;
    if placed.code() == "insufficient_stock" {
        client.send(adjust(sku, json!({"delta": 1}))).await.expect(200);
        return None;
    }
    let id = placed.expect(201).id();
    let steps = match story {
        0 => vec![],
        1 => vec![act(&id, "cancel"), act(&id, "cancel")],
        2 => vec![act(&id, "extend").with("hold_seconds", 900), act(&id, "confirm")],
        3 => vec![act(&id, "confirm"), act(&id, "returns").with("items", lines(&[(sku, 1)]))],
        4 => vec![act(&id, "confirm"), act(&id, "confirm"), act(&id, "returns")],
        _ => vec![act(&id, "confirm")],
    };
    for step in steps {
        client.send(step).await.expect(200);
    }
    Some(id)
}

#[tokio::test]
async fn a_consumer_that_follows_a_two_instance_sale_ends_with_the_services_counts() {
    let app = TestApp::pair().await;
    let mut books = Books::default();
    assert!(books.caught_up(&app).await);
    for sku in ["a", "b", "c"] {
        app.create_sku(sku, 60).await;
    }
    let over = Cell::new(false);
    let sale = async {
        let mut ids = HashSet::from([app.order(cart(&[("a", 1), ("b", 2), ("c", 3)])).await]);
        for wave in [0..72, 72..144, 144..216] {
            ids.extend(join_all(wave.map(|n| shopper(&app, n))).await.into_iter().flatten());
        }
        until("every hold has ended", async || app.get("/totals").await["held"] == 0).await;
        over.set(true);
        ids
    };
    let consumer = async {
        for instance in [0, 1].into_iter().cycle() {
            let was_over = over.get();
            if books.caught_up(app.at(instance)).await && was_over {
                break;
            }
        }
    };

    let (ids, ()) = tokio::join!(sale, consumer);

    assert_eq!(books.orders, ids);
    for sku in ["a", "b", "c"] {
        assert_eq!(books.counts[sku], app.counts(sku).await, "{sku}");
    }
    app.finish().await;
}

#[tokio::test]
async fn each_change_is_one_event_and_refusals_and_repeats_are_none() {
    let app = TestApp::start().await;
    app.open_sale(json!({"sale": "drop"}), &["sneaker"], 1).await;
    app.patch("/sales/drop", json!({"per_buyer_limit": 5})).await.expect(200);
    app.patch("/skus/sneaker", json!({"sale": null})).await.expect(200);
    let id = app.order(hold("sneaker").key("key")).await;
    app.order(hold("sneaker").key("key")).await;
    app.send(buy("sneaker")).await.expect(409);
    app.send(act(&id, "extend").with("hold_seconds", 900)).await.expect(200);
    app.lapse(&id).await;
    app.send(act(&id, "confirm").with("reacquire", true)).await.expect(200);
    app.send(act(&id, "returns")).await.expect(200);
    app.send(act(&id, "returns")).await.expect(200);
    app.send(adjust("sneaker", json!({"delta": 1}))).await.expect(200);

    let feed = app.get("/events").await;

    let expected = "sale.created sku.created sale.updated sku.updated order.held order.extended \
                    order.expired order.confirmed order.returned stock.adjusted";
    assert_eq!(column(&feed["events"], "type").join(" "), expected);
    let events = feed["events"].as_array().unwrap();
    assert!(events[4..9].iter().all(|event| event["order_id"] == id));
    assert_eq!(events[7]["previous_status"], "expired");
    assert_eq!(app.get("/events?last=3").await["events"], json!(events[7..]));
    app.finish().await;
}
