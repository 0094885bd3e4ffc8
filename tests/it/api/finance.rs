//! Orders by the time of payment, newest first, and for Excel.

use serde_json::{Value, json};

use super::steps::*;
use crate::support::*;

#[tokio::test]
async fn every_search_gives_the_same_orders_in_either_direction_and_by_any_period_of_payment() {
    let app = TestApp::start().await;
    app.open_sale(json!({"sale": "drop"}), &["hat"], 99).await;
    app.create_sku("sock", 99).await;
    let mut holds = Vec::new();
    for round in 0..4 {
        let one = |sku, buyer, hold: Option<i64>| json!({"sku": sku, "buyer": buyer, "reference": buyer, "hold_seconds": hold});
        let orders = [
            one("sock", "ann", Some(600)),
            one("hat", "ann", None),
            one("hat", "bob", Some(600)),
            one("hat", "ann", Some(600)),
        ];
        let batch = app.post("/orders/batch", json!({"orders": orders})).await;
        holds.extend(
            [0, 2, 3].map(|n| batch["results"][n]["order"]["id"].as_str().unwrap().to_owned()),
        );
        app.send(act(&holds.remove(round + 1), "confirm")).await.expect(200);
    }
    app.send(amend(&holds[0], &[("hat", 2)])).await.expect(200);
    app.lapse(&holds[0]).await;
    app.send(act(&holds[0], "confirm").with("reacquire", true)).await.expect(200);
    let found = async |query: &str| {
        let pages = app.pages(&format!("/orders?{query}")).await;
        Vec::from_iter(pages.iter().flat_map(|page| page["orders"].as_array().unwrap().clone()))
    };
    let mut paid_at = column(&json!(found("status=confirmed").await), "confirmed_at");
    paid_at.sort_by_key(|time| moment(&json!(time)));
    assert_eq!(paid_at.len(), 9);

    for filter in [
        "limit=2",
        "limit=2&sale=drop",
        "limit=3&sku=hat&status=confirmed",
        "limit=1&buyer=ann",
        "limit=2&reference=bob",
        "limit=2&status=held",
    ] {
        let all = found(filter).await;
        for (from, to) in
            [(None, None), (Some(2), None), (None, Some(5)), (Some(3), Some(7)), (Some(8), None)]
        {
            let [from, to] = [from, to].map(|place| place.map(|place: usize| &paid_at[place]));
            let bounds = [("confirmed_from", from), ("confirmed_to", to)];
            let period =
                String::from_iter(bounds.map(|(name, time)| {
                    time.map_or(String::new(), |time| format!("&{name}={time}"))
                }));
            let is_in = |order: &&Value| {
                let paid =
                    order["confirmed_at"].is_string().then(|| moment(&order["confirmed_at"]));
                from.is_none_or(|from| paid >= Some(moment(&json!(from))))
                    && to.is_none_or(|to| paid.is_some_and(|paid| paid < moment(&json!(to))))
            };
            let mut expected = Vec::from_iter(all.iter().filter(is_in).cloned());
            assert_eq!(found(&format!("{filter}{period}")).await, expected, "{filter}{period}");
            expected.reverse();
            assert_eq!(
                found(&format!("{filter}{period}&sort=newest")).await,
                expected,
                "{filter}{period}, newest"
            );
        }
    }
    app.finish().await;
}

#[tokio::test]
async fn a_csv_for_excel_starts_with_the_mark_and_may_run_backwards_over_many_pages() {
    let app = TestApp::start().await;
    app.open_sale(json!({"sale": "été"}), &["béret"], 2000).await;
    let start = from_now(-60);
    for buyer in ["Zoë", "Łukasz"] {
        let orders = vec![json!({"sku": "béret", "buyer": buyer}); 600];
        app.post("/orders/batch", json!({"orders": orders})).await.expect(200);
    }
    let path = format!("/orders?format=csv&sale={}&confirmed_from={start}", encode("été"));
    let plain = app.get(&path).await.text;

    let http = reqwest::Client::builder().no_proxy().build().unwrap();
    let for_excel =
        http.get(format!("{}{path}&sort=newest&bom=true", app.url())).send().await.unwrap();

    let mut lines = Vec::from_iter(plain.split_inclusive("\r\n"));
    lines[1..].reverse();
    assert!(lines.len() == 1201 && lines[1].contains(",Łukasz,,béret,été,"), "{}", lines[1]);
    assert_eq!(
        for_excel.bytes().await.unwrap(),
        [b"\xEF\xBB\xBF", lines.concat().as_bytes()].concat()
    );
    app.get("/orders?bom=true").await.refused(422, "invalid_request").names("format=csv");
    app.get("/orders?sort=latest").await.refused(422, "invalid_request").names("newest");
    app.finish().await;
}
