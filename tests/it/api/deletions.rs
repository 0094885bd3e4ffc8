//! Deleting SKUs, sales and allocations, and making their names again.

use serde_json::{Value, json};

use super::steps::*;
use crate::{
    service::rig::{stall, two_holders},
    support::*,
};

fn new_sku(sku: &str, stock: i64) -> Request {
    post("/skus", json!({"sku": sku, "stock": stock}))
}

#[tokio::test]
async fn a_name_that_is_made_again_has_nothing_of_the_old() {
    let mut app = TestApp::builder().instances(2).keys().start().await;
    let old_sale = json!({"sale": "drop", "per_buyer_limit": 1, "waitlist": {"offer_seconds": 60}});
    app.create_sale(old_sale).await;
    app.create_sku("floor", 5).await;
    app.create_sku_with(json!({"sku": "tpyo", "stock": 7, "sale": "drop", "segments": 4})).await;
    app.create_sku_with(json!({"sku": "pair", "uses": lines(&[("floor", 2)]), "sale": "drop"}))
        .await;
    app.send(allocate("press", &[("tpyo", 7)])).await.expect(201);
    app.send(buy("tpyo").with("buyer", "ann")).await.refused(409, "insufficient_stock");
    // That stores the count of refusals.
    app.restart(0).await;
    let commitment = app.get("/sales/drop/draw").await["commitment"].clone();
    let public = ["/stock/tpyo", "/stock/pair", "/sales/drop/stock"];
    for (path, instance) in public.iter().flat_map(|path| [(path, 0), (path, 1)]) {
        app.at(instance).get(path).await.expect(200);
    }
    app.at(1).send(buy("tpyo")).await.refused(422, "buyer_required");
    let seen = app.feed().await.len();

    for (path, code) in [
        ("/allocations/press", "unknown_allocation"),
        ("/skus/tpyo", "unknown_sku"),
        ("/skus/pair", "unknown_sku"),
        ("/sales/drop", "unknown_sale"),
    ] {
        app.send(delete(path).bearer(SHOP_KEY)).await.refused(403, "forbidden");
        assert_eq!(app.delete(path).await.expect(204).text, "");
        app.at(1).get(path).await.refused(404, code);
        app.at(1).delete(path).await.refused(404, code);
        app.audit().await;
    }

    assert_eq!(
        column(&json!(app.feed().await[seen..]), "type"),
        ["allocation.released", "allocation.deleted", "sku.deleted", "sku.deleted", "sale.deleted"]
    );
    for path in public {
        app.get(path).await.expect(404);
    }
    app.order(buy("floor")).await;

    app.open_sale(json!({"sale": "drop", "waitlist": {"offer_seconds": 60}}), &["tpyo"], 3).await;
    app.create_sku("pair", 8).await;
    app.send(allocate("press", &[("pair", 1)])).await.expect(201);
    assert_ne!(app.get("/sales/drop/draw").await["commitment"], commitment);
    assert_eq!(app.cached_stock("tpyo").await, 3);
    assert_eq!(app.cached_stock("pair").await, 7);
    assert_eq!(column(&app.get("/sales/drop/stock").await["skus"], "sku"), ["tpyo"]);
    let ledger = app.get("/skus/tpyo/adjustments").await;
    assert_eq!(table(ledger["adjustments"].as_array().unwrap(), &["delta"]), json!([[3]]));
    app.open_sale(json!({"sale": "twin", "waitlist": {"offer_seconds": 60}}), &["twin"], 3).await;
    let report = async |sale| app.get(&format!("/sales/{sale}/report")).await["skus"][0].clone();
    let mut as_new = report("twin").await;
    as_new["sku"] = json!("tpyo");
    assert_eq!(report("drop").await, as_new);
    app.stampede(4, buy("tpyo")).await.expect(&[("201", 3), ("409 insufficient_stock", 1)]);
    app.finish().await;
}

#[tokio::test]
async fn what_is_in_use_stays_and_the_refusal_says_by_what() {
    let app = TestApp::start().await;
    let enter = |body: Value| post("/sales/raffle/entries", body).with("buyer", "ann");
    let raffle = json!({"sale": "raffle", "waitlist": {"offer_seconds": 60}});
    app.open_sale(raffle, &["first", "second", "switched"], 0).await;
    let entry = enter(json!({"choices": lines(&[("first", 1), ("second", 1)])}));
    let entry = format!("/entries/{}", app.send(entry).await.expect(201).id());
    app.patch(&entry, json!({"sku": "switched"})).await.expect(200);
    app.post(&format!("{entry}/cancel"), json!({})).await.expect(200);
    app.open_sale(json!({"sale": "past"}), &["held", "amended", "exchanged"], 5).await;
    app.open_sale(json!({"sale": "stocked"}), &["listed", "floor"], 5).await;
    app.create_sku_with(json!({"sku": "ticket", "uses": [{"sku": "floor"}]})).await;
    app.send(allocate("press", &[("listed", 1)])).await.expect(201);
    let id = app.order(hold("held").with("allocation", "press")).await;
    for request in [
        amend(&id, &[("amended", 1)]),
        act(&id, "confirm"),
        exchange(&id, &[("exchanged", 1)]),
        act(&id, "returns"),
        post("/allocations/press/release", json!({})),
    ] {
        app.send(request).await.expect(200);
    }
    for sku in ["held", "amended", "exchanged", "first", "second", "switched"] {
        app.patch(&format!("/skus/{sku}"), json!({"sale": null})).await.expect(200);
    }
    let feed = app.feed().await;

    for (path, cause) in [
        ("/skus/held", "an order"),
        ("/skus/amended", "an order"),
        ("/skus/exchanged", "an order"),
        ("/skus/first", "entry"),
        ("/skus/second", "entry"),
        ("/skus/switched", "entry"),
        ("/skus/floor", "bundle `ticket`"),
        ("/skus/listed", "allocation `press`"),
        ("/sales/past", "an order"),
        ("/sales/raffle", "entry"),
        ("/sales/stocked", "is in it"),
        ("/allocations/press", "an order"),
    ] {
        app.delete(path).await.refused(409, "in_use").names(cause);
    }

    let is_draw = |event: &Value| event["type"] == "sale.drawn";
    assert!(app.feed().await[feed.len()..].iter().all(is_draw));
    app.finish().await;
}

#[tokio::test]
async fn a_delete_races_the_first_order_and_the_name_is_made_again() {
    let app = TestApp::pair().await;
    for round in 0..ROUNDS {
        let sku = format!("sku{round}");
        app.create_sku(&sku, 5).await;
        let mut requests = [delete(&format!("/skus/{sku}")), buy(&sku)];
        requests.rotate_left(round as usize % 2);

        let answers = app.race(requests).await;

        let again = app.send(new_sku(&sku, 2)).await;
        if answers.created() == 1 {
            answers.expect(&[("201", 1), ("409 in_use", 1)]);
            again.refused(409, "sku_exists");
            assert_eq!(app.counts(&sku).await, [4, 0, 1]);
        } else {
            answers.expect(&[("204", 1), ("404 unknown_sku", 1)]);
            again.expect(201);
            assert_eq!(app.counts(&sku).await, [2, 0, 0]);
        }
    }
    app.finish().await;
}

#[tokio::test]
async fn whichever_of_a_delete_and_a_first_use_commits_second_is_decided_again() {
    let (app, proxy) = two_holders().await;
    let other = app.at(1);
    let raffle =
        json!({"sale": "raffle", "starts_at": from_now(3000), "waitlist": {"offer_seconds": 60}});
    app.create_sale(raffle).await;
    let uses: [fn(&str) -> Request; 4] = [
        buy,
        |sku| post("/sales/raffle/entries", json!({"buyer": sku, "sku": sku})),
        |sku| post("/skus", json!({"sku": format!("{sku}-pack"), "uses": [{"sku": sku}]})),
        |sku| allocate(sku, &[(sku, 1)]),
    ];
    for (number, first_use) in uses.into_iter().enumerate() {
        let sale = (number == 1).then_some("raffle");
        let [kept, gone] = ["kept", "gone"].map(|name| format!("{name}{number}"));
        for sku in [&kept, &gone] {
            app.create_sku_with(json!({"sku": sku, "stock": 5, "sale": sale})).await;
        }

        let (gate, stale) = stall(&proxy, &app, delete(&format!("/skus/{kept}"))).await;
        other.send(first_use(&kept)).await.expect(201);
        gate.release();
        stale.await.unwrap().refused(409, "in_use");

        let (gate, stale) = stall(&proxy, &app, first_use(&gone)).await;
        other.delete(&format!("/skus/{gone}")).await.expect(204);
        gate.release();
        stale.await.unwrap().refused(404, "unknown_sku");
    }

    app.create_sku("again", 5).await;
    let (gate, stale) = stall(&proxy, &app, buy("again").with("quantity", 3)).await;
    other.delete("/skus/again").await.expect(204);
    other.create_sku("again", 2).await;
    gate.release();
    stale.await.unwrap().refused(409, "insufficient_stock");

    app.create_sale(json!({"sale": "drop"})).await;
    let (gate, stale) = stall(&proxy, &app, delete("/sales/drop")).await;
    other.send(new_sku("hat", 1).with("sale", "drop")).await.expect(201);
    gate.release();
    stale.await.unwrap().refused(409, "in_use");

    app.create_sale(json!({"sale": "typo"})).await;
    let (gate, stale) = stall(&proxy, &app, new_sku("cap", 1).with("sale", "typo")).await;
    other.delete("/sales/typo").await.expect(204);
    gate.release();
    stale.await.unwrap().refused(404, "unknown_sale");

    // The guest buys nothing that it lists.
    app.send(allocate("press", &[("again", 1)])).await.expect(201);
    let (gate, stale) = stall(&proxy, &app, buy("hat").with("allocation", "press")).await;
    other.delete("/allocations/press").await.expect(204);
    gate.release();
    stale.await.unwrap().refused(404, "unknown_allocation");
    app.finish().await;
}
