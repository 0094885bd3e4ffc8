//! Each stated limit, at its edge and one past it.

use reqwest::Method;
use serde_json::json;

use super::steps::*;
use crate::support::*;

const TRILLION: i64 = 1_000_000_000_000;

/// Four bytes a character, and varied, so that neither bytes nor compression pass for characters.
fn wide(characters: i64) -> String {
    (0..characters as u32).map(|n| char::from_u32(0x20000 + n * 7919 % 40_000).unwrap()).collect()
}

#[tokio::test]
async fn each_field_takes_its_limit_and_refuses_one_more() {
    let app = TestApp::start().await;
    app.create_sku("sneaker", TRILLION).await;
    let check = async |field: &str, edge: i64, past: i64, request: fn(i64) -> Request| {
        app.send(request(past)).await.refused(422, "invalid_request").names(field);
        let answer = app.send(request(edge)).await;
        assert!(answer.status < 300, "{field} at {edge}: {}", answer.text);
    };
    fn sku(name: String, stock: i64) -> Request {
        post("/skus", json!({"sku": name, "stock": stock}))
    }

    check("sku", 128, 129, |n| sku(wide(n), 1)).await;
    check("sale", 128, 129, |n| post("/sales", json!({"sale": wide(n)}))).await;
    check("buyer", 128, 129, |n| buy("sneaker").with("buyer", wide(n))).await;
    check("reference", 128, 129, |n| buy("sneaker").with("reference", wide(n))).await;
    check("Idempotency-Key", 255, 256, |n| buy("sneaker").key(&"k".repeat(n as usize))).await;
    check("Idempotency-Key", 1, 0, |n| buy("sneaker").key(&"k".repeat(n as usize))).await;
    check("quantity", 1_000_000, 1_000_001, |n| buy("sneaker").with("quantity", n)).await;
    check("hold_seconds", 86_400, 86_401, |n| buy("sneaker").with("hold_seconds", n)).await;
    check("hold_seconds", 1, 0, |n| buy("sneaker").with("hold_seconds", n)).await;
    check("items", 2000, 2001, |n| cart(&vec![("sneaker", 1); n as usize])).await;
    check("stock", TRILLION, TRILLION + 1, |n| sku("most".into(), n)).await;
    check("stock", 0, -1, |n| sku("least".into(), n)).await;
    check("stock", TRILLION, TRILLION + 1, |n| {
        adjust("least", json!({"stock": n, "expected_stock": 0}))
    })
    .await;
    check("segments", 64, 65, |n| sku("split".into(), 5).with("segments", n)).await;
    check("segments", 1, 0, |n| sku("whole".into(), 5).with("segments", n)).await;
    check("limit", 1000, 1001, |n| get(&format!("/orders?limit={n}"))).await;
    check("limit", 1, 0, |n| get(&format!("/events?limit={n}"))).await;
    app.finish().await;
}

#[tokio::test]
async fn sums_cannot_pass_a_limit_that_their_parts_keep() {
    let app = TestApp::start().await;
    app.create_sku("sneaker", TRILLION).await;

    app.send(adjust("sneaker", json!({"delta": 1}))).await.refused(422, "invalid_request");
    let lines = vec![("sneaker", 1_000_000); 2000];
    app.send(cart(&lines)).await.refused(422, "invalid_request").names("quantity");

    assert_eq!(app.counts("sneaker").await, [TRILLION, 0, 0]);
    app.finish().await;
}

#[tokio::test]
async fn a_body_may_be_one_mebibyte() {
    let app = TestApp::start().await;
    app.create_sku("sneaker", 1).await;
    let padded = |length: usize| {
        let mut body = br#"{"sku": "sneaker"}"#.to_vec();
        body.resize(length, b' ');
        Request::new(Method::POST, "/orders").raw(body)
    };

    app.order(padded(1 << 20)).await;
    let answer = app.send(padded((1 << 20) + 1)).await;
    assert_eq!(answer.refused(413, "too_large").header("connection"), Some("close"));
    app.finish().await;
}

#[tokio::test]
async fn the_widest_cart_is_held_paid_and_returned() {
    // The lease bounds a batch's age, and this batch is slow in a debug build on a busy machine.
    let lease = std::time::Duration::from_secs(30);
    let app = TestApp::builder().settings(move |_, s| s.lock_lease = lease).start().await;
    let skus: Vec<_> = (0..2000).map(|n| format!("sku-{n}")).collect();
    for some in skus.chunks(200) {
        let created =
            app.race(some.iter().map(|sku| post("/skus", json!({"sku": sku, "stock": 1}))));
        created.await.expect(&[("201", 200)]);
    }
    let items: Vec<_> = skus.iter().map(|sku| (sku.as_str(), 1)).collect();

    let id = app.order(cart(&items).with("hold_seconds", 600)).await;

    for (action, sold) in [("confirm", 2000), ("returns", 0)] {
        app.send(act(&id, action)).await.expect(200);
        assert_eq!(app.get("/totals").await["sold"], sold);
    }
    app.finish().await;
}
