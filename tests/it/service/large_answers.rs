//! Large answers yield to writes.

use std::time::Duration;

use flashstock::internals::{Settings, local::Proxy};
use serde_json::json;

use super::rig::*;
use crate::support::*;

const PAGE: &str = "/sales/large/stock";

/// The sale `large` has a page of some 12 KB. Its SKUs are made on the second instance.
async fn shop(change: fn(usize, &mut Settings)) -> (TestApp, Proxy) {
    let (app, proxy) = proxied(change).await;
    let admin = app.at(1);
    admin.create_sale(json!({"sale": "large"})).await;
    for n in 0..64 {
        admin
            .create_sku_with(json!({"sku": format!("{n:0128}"), "stock": 5, "sale": "large"}))
            .await;
    }
    admin.create_sale(json!({"sale": "small"})).await;
    admin.create_sku_with(json!({"sku": "sneaker", "stock": 5, "sale": "small"})).await;
    app.get(PAGE).await.expect(200);
    (app, proxy)
}

#[tokio::test]
async fn past_their_rate_they_get_503_while_a_write_waits_and_small_ones_pass() {
    let (app, proxy) = shop(|index, settings| {
        settings.lock_lease = Duration::from_secs(600);
        if index == 0 {
            settings.large_answers_kb_per_second = 1;
            settings.command_deadline = Duration::from_secs(2);
        }
    })
    .await;
    let large = [PAGE, "/skus", "/openapi.json"];
    for path in large.repeat(2) {
        app.get(path).await.expect(200);
    }
    let (gate, purchase) = stall(&proxy, &app, buy("sneaker")).await;

    // The first of each kind uses up more than the deadline's worth of its own rate.
    for path in large {
        app.get(path).await.expect(200);
    }
    let late = large.map(|path| start(&app, get(path)));
    for path in ["/sales/small/stock", "/skus?sale=small", "/events", "/metrics"] {
        app.get(path).await.expect(200);
    }
    for answer in late {
        let answer = answer.await.unwrap();
        assert_eq!(answer.refused(503, "overloaded").header("retry-after"), Some("1"));
    }
    assert!(metric(&app, r#"flashstock_read_timeouts_total{queue="pages"}"#).await > 0);

    gate.release();
    purchase.await.unwrap().expect(201);
    for path in large.repeat(2) {
        app.get(path).await.expect(200);
    }
    app.finish().await;
}

#[tokio::test]
async fn a_page_that_waited_shows_what_is_true_when_it_leaves() {
    let (app, proxy) = shop(|_, settings| {
        settings.large_answers_kb_per_second = 2;
        settings.lock_lease = Duration::from_secs(600);
    })
    .await;
    let (gate, purchase) = stall(&proxy, &app, buy(&format!("{:0128}", 0))).await;
    let first = app.get(PAGE).await;
    assert_eq!(first.expect(200)["skus"][0]["stock"], 5);

    // Its turn is six seconds off. The request after it shows that it has arrived.
    let second = start(&app, get(PAGE));
    app.get("/sales/small/stock").await.expect(200);
    gate.release();
    purchase.await.unwrap().expect(201);
    app.patch("/sales/large", json!({"paused": true})).await.expect(200);

    let second = second.await.unwrap();
    let sku = &second.expect(200)["skus"][0];
    assert_eq!((&sku["stock"], &sku["state"]), (&json!(4), &json!("paused")));
    app.finish().await;
}
