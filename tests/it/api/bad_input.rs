//! Bad input gets a 4xx that names the cause, and harms nobody else.

use reqwest::Method;
use serde_json::json;

use super::steps::*;
use crate::support::*;

fn raw_order(body: impl Into<Vec<u8>>) -> Request {
    Request::new(Method::POST, "/orders").raw(body)
}

/// Requests that are well-formed but invalid, each with the word that its refusal must name.
fn invalid_bodies(id: &str) -> Vec<(Request, &'static str)> {
    let sneaker = || buy("sneaker");
    let sale = || post("/sales", json!({"sale": "new"}));
    let sku = || post("/skus", json!({"sku": "new", "stock": 1}));
    let mut cases = vec![
        (order(json!({})), "sku"),
        (order(json!({"sku": null})), "sku"),
        (order(json!({"sku": ["sneaker"]})), "sku"),
        (order(json!({"sku": 1.5})), "sku"),
        (order(json!({"items": []})), "items"),
        (order(json!({"items": {"sku": "sneaker"}})), "items"),
        (order(json!({"items": [{"sku": "sneaker", "price": 1}]})), "price"),
        (sneaker().with("items", lines(&[("sneaker", 1)])), "items"),
        (cart(&[("sneaker", 1)]).with("quantity", 2), "quantity"),
        (cart(&[("sneaker", 2), ("sneaker", -1)]), "quantity"),
        (sneaker().with("quantiy", 2), "quantiy"),
        (sneaker().with("buyer", true), "buyer"),
        (sneaker().with("hold_seconds", "600"), "hold_seconds"),
        (raw_order(r#"{"sku": "sneaker", "quantity": 1, "quantity": 2}"#), "quantity"),
        (act(id, "extend").json(json!({})), "hold_seconds"),
        (act(id, "confirm").with("reacquire", "yes"), "reacquire"),
        (act(id, "confirm").with("force", true), "force"),
        (act(id, "returns").with("items", lines(&[("sneaker", -1)])), "quantity"),
        (adjust("sneaker", json!({})), "delta"),
        (adjust("sneaker", json!({"stock": 5})), "expected_stock"),
        (adjust("sneaker", json!({"delta": 1, "stock": 5, "expected_stock": 5})), "delta"),
        (adjust("sneaker", json!({"delta": i64::MAX})), "delta"),
        (adjust("sneaker", json!({"delta": i64::MIN})), "delta"),
        (adjust("sneaker", json!({"delta": 1, "reason": "a\0b"})), "reason"),
        (post("/skus", json!({"sku": "new"})), "stock"),
        (sku().with("stock", "1"), "stock"),
        (sale().with("per_buyer_limit", 0), "per_buyer_limit"),
        (sale().with("per_buyer_limit", u64::MAX), "per_buyer_limit"),
        (sale().with("paused", "no"), "paused"),
    ];
    for quantity in [json!(0), json!(-5), json!(1.5), json!(1u64 << 63), json!(1e300), json!("1")] {
        cases.push((sneaker().with("quantity", quantity), "quantity"));
    }
    for text in ["", "a\0b", "a\nb", "a\u{7f}", "a\u{85}"] {
        cases.extend(
            ["sku", "buyer", "reference"].map(|field| (sneaker().with(field, text), field)),
        );
        cases.extend([(sku().with("sku", text), "sku"), (sale().with("sale", text), "sale")]);
    }
    for time in
        [json!("tomorrow"), json!("2030-01-01T10:00:00"), json!("2030-02-30T10:00:00Z"), json!(1)]
    {
        cases.push((sale().with("starts_at", time), "starts_at"));
    }
    cases
}

#[tokio::test]
async fn an_invalid_body_is_named_and_its_neighbours_are_served() {
    let app = TestApp::start().await;
    app.create_sku("sneaker", 1000).await;
    let cases = invalid_bodies(&app.order(hold("sneaker")).await);

    let answers = app.race(cases.iter().flat_map(|(bad, _)| [bad.clone(), buy("sneaker")])).await;

    for ((request, cause), pair) in cases.iter().zip(answers.chunks(2)) {
        assert_eq!(pair[0].status, 422, "{request:?}: {}", pair[0].text);
        pair[0].refused(422, "invalid_request").names(cause);
        pair[1].expect(201);
    }
    let sold = cases.len() as i64;
    assert_eq!(app.counts("sneaker").await, [999 - sold, 1, sold]);
    app.finish().await;
}

#[tokio::test]
async fn what_is_not_a_json_object_is_refused() {
    let app = TestApp::start().await;
    app.create_sku("sneaker", 1).await;

    let broken: [&[u8]; 5] = [
        b"{",
        b"{'sku': 'sneaker'}",
        b"sku=sneaker",
        b"{\"sku\": \"\xff\"}",
        br#"{"sku": "sneaker"} x"#,
    ];
    for body in broken {
        app.send(raw_order(body)).await.refused(400, "malformed_request");
    }
    let deep = format!("{{\"items\": {}", "[".repeat(200_000));
    let lone_surrogate = r#"{"sku": "\ud800"}"#;
    for body in ["", "null", "7", r#"["sneaker"]"#, &deep, lone_surrogate, r#"{"quantity": 1e999}"#]
    {
        let answer = app.send(raw_order(body)).await;
        assert!(
            ["malformed_request", "invalid_request"].contains(&answer.code()),
            "{}",
            answer.text
        );
    }
    let form = buy("sneaker").header("content-type", "application/x-www-form-urlencoded");
    app.send(form).await.refused(415, "unsupported_media_type").names("application/json");

    app.order(buy("sneaker").header("content-type", "Application/JSON; charset=utf-8")).await;
    app.finish().await;
}

#[tokio::test]
async fn a_bad_query_or_path_is_named() {
    let app = TestApp::start().await;
    for (path, cause) in [
        ("/orders?after=nonsense", "after"),
        ("/orders?after=%00", "after"),
        ("/orders?limit=ten", "limit"),
        ("/orders?status=paid", "status"),
        ("/orders?from=yesterday", "from"),
        ("/orders?to=2030-01-01T10:00:00", "to"),
        ("/orders?buyer=a%00b", "buyer"),
        ("/orders?byer=ann", "byer"),
        ("/orders?format=xml", "format"),
        ("/events?after=nonsense", "after"),
        ("/events?after=99999999999999999999999", "after"),
        ("/events?last=-1", "last"),
        ("/skus?after=%00", "after"),
        ("/skus?prefix=%00", "prefix"),
        ("/sales?after=%00", "after"),
        ("/totals?sale=%00", "sale"),
        ("/stock/sneaker?fresh=maybe", "fresh"),
    ] {
        let answer = app.get(path).await;
        assert_eq!(answer.status, 422, "{path}: {}", answer.text);
        answer.refused(422, "invalid_request").names(cause);
    }
    for path in
        ["/orders/7", "/orders/%00", "/stock/%00", "/stock/%FF", "/skus/%0A", "/sales/%00/stock"]
    {
        let answer = app.get(path).await;
        assert!([400, 404, 422].contains(&answer.status), "{path}: {}", answer.text);
        answer.refused(answer.status, answer.code());
    }
    app.finish().await;
}

#[tokio::test]
async fn times_at_the_ends_of_the_calendar_never_fail_a_batch_or_a_read() {
    let app = TestApp::start().await;
    let times = [
        "0000-01-01T00:00:00+23:59",
        "9999-12-31T23:59:59.999999999-23:59",
        "2016-12-31T23:59:60Z",
    ];
    for time in times {
        let created = app.post("/sales", json!({"sale": time, "ends_at": time})).await;
        assert!([201, 422].contains(&created.status), "{time}: {}", created.text);
        let listed = app.get(&format!("/orders?from={}", encode(time))).await;
        assert!([200, 422].contains(&listed.status), "{time}: {}", listed.text);
    }
    app.get("/sales").await.expect(200);
    app.get("/events").await.expect(200);
    app.finish().await;
}

#[tokio::test]
async fn wrong_routes_and_methods_are_problems_too_and_carry_the_request_id() {
    let app = TestApp::start().await;

    let lost = app.send(get("/order").header("x-request-id", "trace-17")).await;
    assert_eq!(lost.refused(404, "not_found").header("x-request-id"), Some("trace-17"));
    let wrong = app.send(Request::new(Method::DELETE, "/orders")).await;
    assert!(wrong.refused(405, "method_not_allowed").header("allow").unwrap().contains("POST"));
    app.finish().await;
}
