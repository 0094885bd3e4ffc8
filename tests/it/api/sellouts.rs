//! When a sale's report says that a SKU ran out.

use serde_json::{Value, json};

use super::steps::*;
use crate::{service::rig::sql, support::*};

impl TestApp {
    /// In the order of the SKUs' names.
    async fn sold_out_at(&self, sale: &str) -> Value {
        let report = self.get(&format!("/sales/{sale}/report")).await;
        let skus = report.expect(200)["skus"].as_array().unwrap();
        Value::from_iter(skus.iter().map(|it| it["sold_out_at"].clone()))
    }

    /// Gives the time of the change.
    async fn time_of(&self, change: Request) -> Value {
        assert!(self.send(change).await.status < 300);
        self.feed().await.last().unwrap()["at"].clone()
    }
}

#[tokio::test]
async fn it_is_when_the_stock_last_ran_out_by_any_means_and_null_while_there_is_some() {
    let app = TestApp::start().await;
    app.open_sale(json!({"sale": "drop"}), &["hat"], 1).await;

    let held = app.order(hold("hat")).await;
    assert!(app.sold_out_at("drop").await[0].is_string());
    app.lapse(&held).await;
    until("it is swept", async || app.counts("hat").await == [1, 0, 0]).await;
    assert_eq!(app.sold_out_at("drop").await, json!([null]));

    for last in [buy("hat"), adjust("hat", json!({"delta": -1})), allocate("press", &[("hat", 1)])]
    {
        let ran_out = app.time_of(last).await;
        assert_eq!(app.sold_out_at("drop").await, json!([ran_out]));
        app.send(adjust("hat", json!({"delta": 1}))).await.expect(200);
        assert_eq!(app.sold_out_at("drop").await, json!([null]));
    }
    app.finish().await;
}

#[tokio::test]
async fn a_bundle_runs_out_with_its_cap_or_with_too_few_of_its_part() {
    let app = TestApp::start().await;
    app.open_gig(6, 1).await;

    let early = app.time_of(buy("early")).await;
    app.order(buy("standard")).await;
    assert_eq!(app.sold_out_at("gig").await, json!([early, null, null]));
    let family = app.time_of(buy("standard")).await;
    assert_eq!(app.sold_out_at("gig").await, json!([early, family, null]));
    let standard = app.time_of(buy("floor").with("quantity", 3)).await;
    assert_eq!(app.sold_out_at("gig").await, json!([early, family, standard]));

    app.send(adjust("floor", json!({"delta": 3}))).await.expect(200);
    assert_eq!(app.sold_out_at("gig").await, json!([early, family, null]));
    app.finish().await;
}

#[tokio::test]
async fn a_sale_keeps_what_was_true_as_a_sku_left_it() {
    let app = TestApp::start().await;
    app.open_sale(json!({"sale": "spring"}), &["cap", "hat"], 1).await;
    app.create_sale(json!({"sale": "autumn"})).await;
    let given_up = app.order(hold("cap")).await;
    app.send(act(&given_up, "cancel")).await.expect(200);
    let hat = app.time_of(buy("hat")).await;

    for sku in ["cap", "hat"] {
        app.patch(&format!("/skus/{sku}"), json!({"sale": "autumn"})).await.expect(200);
    }
    let cap = app.time_of(buy("cap")).await;
    app.send(adjust("hat", json!({"delta": 1}))).await.expect(200);

    assert_eq!(app.sold_out_at("spring").await, json!([null, hat]));
    assert_eq!(app.sold_out_at("autumn").await, json!([cap, null]));
    app.finish().await;
}

#[tokio::test]
async fn emptying_a_segment_counts_even_if_another_still_seemed_to_have_stock() {
    let app = TestApp::start().await;
    app.create_sale(json!({"sale": "drop"})).await;
    app.create_sku_with(json!({"sku": "hat", "stock": 2, "segments": 2, "sale": "drop"})).await;
    app.order(buy("hat").with("quantity", 2)).await;
    app.send(adjust("hat", json!({"delta": 2}))).await.expect(200);
    let emptied = app.time_of(buy("hat")).await;
    assert_eq!(app.sold_out_at("drop").await, json!([null]));

    // As if another instance had taken the other segment's unit in the same moment.
    sql(&app, "UPDATE stock SET stock = 0").await.unwrap();

    assert_eq!(app.sold_out_at("drop").await, json!([emptied]));
}
