//! Erasing a buyer.

use std::time::Duration;

use flashstock::internals::local::Postgres;
use serde_json::json;
use tokio::process::Command;

use super::steps::*;
use crate::{
    service::rig::{count, left_open, proxied, stall, start},
    support::*,
};

pub fn erase(buyer: &str) -> Request {
    post(&format!("/buyers/{}/erase", encode(buyer)), json!({}))
}

/// Every table, whichever a later release adds.
pub async fn dump(app: &TestApp) -> String {
    let mut pg_dump = Command::new(Postgres::program("pg_dump").unwrap());
    let output = pg_dump.args(["--data-only", "-d", app.database_url()]).output().await.unwrap();
    assert!(output.status.success(), "{output:?}");
    String::from_utf8(output.stdout).unwrap()
}

#[tokio::test]
async fn the_buyer_leaves_every_table_and_answer_and_the_books_still_balance() {
    let app = TestApp::start().await;
    app.open_sale(json!({"sale": "drop", "per_buyer_limit": 3}), &["hat"], 9).await;
    let hers =
        |request: Request| request.with("buyer", "zoë/1@example").with("reference", "cart of zoë");
    let paid = app.order(hers(buy("hat").with("quantity", 2)).key("k")).await;
    app.send(act(&paid, "returns").with("items", lines(&[("hat", 1)]))).await.expect(200);
    app.lapse(&app.order(hers(hold("hat"))).await).await;
    let held = app.order(hers(hold("hat"))).await;
    app.send(amend(&held, &[("hat", 2)])).await.expect(200);
    let other = app.order(buy("hat").with("buyer", "bob").with("reference", "cart of bob")).await;
    let mut entries = Vec::new();
    for (sale, stock, buyer) in [("waits", 0, None), ("offers", 1, Some("bob")), ("buys", 1, None)]
    {
        app.open_sale(json!({"sale": sale, "waitlist": {"offer_seconds": 600}}), &[sale], stock)
            .await;
        let join = || post(&format!("/sales/{sale}/entries"), json!({"sku": sale}));
        entries.push(app.send(hers(join())).await.expect(201).id());
        if let Some(buyer) = buyer {
            app.send(join().with("buyer", buyer)).await.expect(201);
        }
    }
    let offers = async |count| {
        until("it is offered", async || app.events("entry.offered").await.len() == count).await
    };
    offers(2).await;
    let bought = app.get(&format!("/entries/{}", entries[2])).await["order_id"].clone();
    app.send(act(bought.as_str().unwrap(), "confirm")).await.expect(200);
    let before = app.feed().await;
    assert!(dump(&app).await.contains("zoë"));

    let erased = app.send(erase("zoë/1@example")).await;

    assert_eq!(erased.expect(200).body, json!({"orders": 5, "entries": 3}));
    offers(3).await;
    let (after, stored) = (app.feed().await, dump(&app).await);
    assert!(!stored.contains("zoë") && stored.contains("cart of bob"));
    let blanked = json!(before)
        .to_string()
        .replace("\"zoë/1@example\"", "null")
        .replace("\"cart of zoë\"", "null");
    assert_eq!(json!(after[..before.len()]).to_string(), blanked);
    assert!(!json!(after).to_string().contains("zoë"));
    let recorded = &app.events("buyer.erased").await[0];
    assert_eq!(
        json!([recorded["orders"], recorded["entries"], recorded["actor"]]),
        json!([5, 3, "anonymous"])
    );
    for (id, status) in entries.iter().zip(["cancelled", "cancelled", "bought"]) {
        let entry = app.get(&format!("/entries/{id}")).await;
        assert_eq!(entry.fields(&["status", "buyer", "reference"]), json!([status, null, null]));
    }
    assert_eq!(app.get(&format!("/orders/{other}")).await["buyer"], "bob");
    assert_eq!(app.counts("hat").await, [5, 2, 2]);
    assert_eq!(
        app.send(erase("zoë/1@example")).await.expect(200).body,
        json!({"orders": 0, "entries": 0})
    );
    assert_eq!(app.events("buyer.erased").await.len(), 1);

    app.send(hers(buy("hat").with("quantity", 2)).key("k"))
        .await
        .refused(422, "idempotency_key_reused");
    app.send(act(&held, "confirm")).await.expect(200);
    app.order(hers(buy("hat").with("quantity", 3))).await;
    app.finish().await;
}

#[tokio::test]
async fn a_lapsed_offer_of_an_erased_buyer_can_still_be_paid() {
    let app = TestApp::start().await;
    app.open_sale(json!({"sale": "drop", "waitlist": {"offer_seconds": 1}}), &["hat"], 1).await;
    let entry = app.post("/sales/drop/entries", json!({"sku": "hat", "buyer": "ann"})).await.id();
    let entry = async || app.get(&format!("/entries/{entry}")).await;
    until("it has lapsed", async || entry().await["status"] == "lapsed").await;
    app.send(erase("ann")).await.expect(200);

    app.send(act(entry().await["order_id"].as_str().unwrap(), "confirm").with("reacquire", true))
        .await
        .expect(200);

    assert_eq!(entry().await.fields(&["status", "buyer"]), json!(["bought", null]));
    app.finish().await;
}

#[tokio::test]
async fn a_change_that_was_decided_before_the_erasure_is_decided_again() {
    let (app, proxy) = proxied(|_, it| it.lock_lease = PATIENCE).await;
    app.create_sku("hat", 1).await;
    let id = app.order(hold("hat").with("buyer", "ann")).await;
    let (gate, confirm) = stall(&proxy, app.at(0), act(&id, "confirm")).await;

    app.at(1).send(erase("ann")).await.expect(200);
    gate.release();

    assert_eq!(
        confirm.await.unwrap().expect(200).fields(&["status", "buyer"]),
        json!(["confirmed", null])
    );
    app.finish().await;
}

#[tokio::test]
async fn a_long_history_goes_in_parts_while_the_sale_goes_on_and_a_locked_order_goes_last() {
    let app = TestApp::start().await;
    app.open_sale(json!({"sale": "drop", "per_buyer_limit": 5000}), &["hat"], 5000).await;
    for _ in 0..3 {
        let orders = vec![json!({"sku": "hat", "buyer": "ann"}); 900];
        app.post("/orders/batch", json!({"orders": orders})).await.expect(200);
    }
    let psql = left_open(&app, "SELECT FROM orders ORDER BY id LIMIT 1 FOR UPDATE").await;

    let erasing = start(&app, erase("ann"));

    let left = "SELECT count(*) FROM orders WHERE buyer = 'ann'";
    until("one is left", async || count(&app, left).await == 1).await;
    app.order(buy("hat").with("buyer", "bob")).await;
    assert!(!erasing.is_finished());
    psql.rollback().await.unwrap();
    assert_eq!(erasing.await.unwrap().expect(200)["orders"], 2700);
    assert_eq!(app.events("buyer.erased").await.len(), 4);
    assert_eq!(count(&app, "SELECT count(*) FROM buyer_totals WHERE buyer = 'ann'").await, 0);
    app.finish().await;
}

#[tokio::test]
async fn an_erasure_that_cannot_finish_says_so() {
    let app = TestApp::builder().instances(2).settings(|index, it| {
        if index == 1 {
            it.command_deadline = Duration::from_millis(300);
        }
    });
    let app = app.start().await;
    app.open_sale(json!({"sale": "drop"}), &["hat"], 1).await;
    app.order(buy("hat").with("buyer", "ann")).await;
    let psql = left_open(&app, "SELECT FROM buyer_totals FOR UPDATE").await;

    app.at(1).send(erase("ann")).await.refused(503, "outcome_unknown").names("locked");

    psql.rollback().await.unwrap();
    assert_eq!(app.send(erase("ann")).await.expect(200)["orders"], 1);
    app.finish().await;
}
