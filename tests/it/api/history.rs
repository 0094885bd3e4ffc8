//! Who changed what: actors, a SKU's adjustments and an order's events.

use serde_json::{Value, json};
use sha2::{Digest, Sha256};

use super::steps::*;
use crate::{service::rig::count, support::*};

fn types_and_actors(events: &[Value]) -> Vec<String> {
    let describe = |event: &Value| {
        let actor = event.get("actor").map_or("-", |actor| actor.as_str().unwrap());
        format!("{} {actor}", event["type"].as_str().unwrap())
    };
    events.iter().map(describe).collect()
}

#[tokio::test]
async fn every_change_by_a_key_records_its_keys_name_or_its_role_and_digest() {
    let keys =
        ["Zoë at the desk: the-key-that-is-zoes", "an-unnamed-key:with-colon"].map(String::from);
    let app = TestApp::builder()
        .keys()
        .settings(move |_, it| it.admin_keys.extend(keys.clone()))
        .start()
        .await;
    let [zoe, unnamed, shop] = ["the-key-that-is-zoes", "an-unnamed-key:with-colon", SHOP_KEY]
        .map(|key| app.with_bearer(key));
    let waitlist = json!({"offer_seconds": 60, "wait_for_value": true});
    zoe.create_sale(json!({"sale": "drop", "waitlist": waitlist})).await;
    zoe.post("/sales/drop/draw", json!({"public_value": "7"})).await.expect(200);
    zoe.patch("/sales/drop", json!({"paused": true})).await.expect(200);
    zoe.create_sku("hat", 9).await;
    zoe.patch("/skus/hat", json!({"segments": 2})).await.expect(200);
    zoe.send(allocate("press", &[("hat", 1)])).await.expect(201);
    zoe.post("/allocations/press/release", json!({})).await.expect(200);
    unnamed.send(adjust("hat", json!({"delta": 1}))).await.expect(200);
    let [paid, cancelled] = [zoe.order(hold("hat")).await, shop.order(hold("hat")).await];
    shop.send(act(&paid, "confirm")).await.expect(200);
    zoe.send(act(&cancelled, "cancel")).await.expect(200);
    shop.send(act(&paid, "returns").with("restock", false)).await.expect(200);

    let digest = |role, key: &str| format!("{role}:{}", &format!("{:x}", Sha256::digest(key))[..8]);
    let (zoe, admin, shop) =
        ("Zoë at the desk", digest("admin", "an-unnamed-key:with-colon"), digest("shop", SHOP_KEY));
    let expected = format!(
        "sale.created {zoe},sale.value_given {zoe},sale.drawn {zoe},sale.updated {zoe},sku.created {zoe},\
         sku.updated {zoe},allocation.created {zoe},allocation.released {zoe},stock.adjusted {admin},\
         order.held {zoe},order.held {shop},order.confirmed {shop},order.cancelled {zoe},order.returned {shop},\
         stock.adjusted {shop}"
    );
    assert_eq!(types_and_actors(&app.feed().await).join(","), expected);
    assert_eq!(
        column(&app.get("/skus/hat/adjustments").await["adjustments"], "actor"),
        [&*shop, &*admin, zoe]
    );
    app.finish().await;
}

#[tokio::test]
async fn changes_that_share_a_commit_keep_their_own_actors() {
    let keys = Vec::from_iter((0..30).map(|n| format!("{n}: the-long-key-of-admin-{n}")));
    let app = TestApp::builder()
        .keys()
        .settings(move |_, it| it.admin_keys.extend(keys.clone()))
        .start()
        .await;
    app.create_sku("hat", 100).await;
    let restock = |n| {
        adjust("hat", json!({"delta": 1, "reason": n}))
            .bearer(&format!("the-long-key-of-admin-{n}"))
    };

    let purchase =
        |n| buy("hat").with("reference", n).bearer(&format!("the-long-key-of-admin-{n}"));

    app.race((0..30).flat_map(|n| [restock(n), purchase(n)]))
        .await
        .expect(&[("200", 30), ("201", 30)]);

    app.with_bearer("0: the-long-key-of-admin-0").get("/skus").await.refused(401, "unauthorized");
    let ledger = app.get("/skus/hat/adjustments?limit=30").await["adjustments"].clone();
    for list in [ledger, json!(app.events("stock.adjusted").await)] {
        assert_eq!(column(&list, "actor"), column(&list, "reason"));
    }
    let purchases = json!(app.events("order.confirmed").await);
    assert_eq!(column(&purchases, "actor"), column(&purchases, "reference"));
    app.finish().await;
}

#[tokio::test]
async fn a_batch_stores_its_actor_once_and_what_no_key_did_has_none() {
    let app = TestApp::builder()
        .keys()
        .settings(|_, it| it.shop_keys = vec![format!("web: {SHOP_KEY}")])
        .start()
        .await;
    let shop = app.with_bearer(SHOP_KEY);
    app.open_sale(json!({"sale": "drop", "waitlist": {"offer_seconds": 600}}), &["hat"], 4).await;

    shop.post("/orders/batch", json!({"orders": vec![json!({"sku": "hat"}); 3]})).await.expect(200);
    shop.post("/sales/drop/entries", json!({"sku": "hat", "buyer": "ann"})).await.expect(201);

    until("it is offered", async || app.events("entry.offered").await.len() == 1).await;
    let mut told = types_and_actors(&app.feed().await);
    told.retain(|event| event.starts_with("order") || event.starts_with("entry"));
    assert_eq!(
        told.join(","),
        "order.confirmed web,order.confirmed web,order.confirmed web,entry.joined web,order.held -,entry.offered -"
    );
    let stored =
        "SELECT count(*) FROM events WHERE actors = '{web}' AND details = '{NULL,NULL,NULL}'";
    assert_eq!(count(&app, stored).await, 1);
    app.finish().await;
}

#[tokio::test]
async fn a_skus_adjustments_come_newest_first_in_pages() {
    let app = TestApp::start().await;
    for sku in ["cap", "hat", "hats"] {
        app.create_sku(sku, 10).await;
    }
    for (delta, reason) in [(5, json!("delivery")), (-2, Value::Null)] {
        app.send(adjust("hat", json!({"delta": delta, "reason": reason}))).await.expect(200);
    }

    let pages = app.pages("/skus/hat/adjustments?limit=2").await;

    let all = pages.iter().flat_map(|page| page["adjustments"].as_array().unwrap());
    let shown = Value::from_iter(all.map(|it| json!([it["delta"], it["reason"], it["actor"]])));
    assert_eq!(
        shown,
        json!([[-2, null, "anonymous"], [5, "delivery", "anonymous"], [10, null, "anonymous"]])
    );
    assert_eq!(pages[0]["adjustments"][0]["at"], app.feed().await[4]["at"]);
    app.get("/skus/sock/adjustments").await.refused(404, "unknown_sku");
    app.get("/skus/hat/adjustments?after=x").await.refused(422, "invalid_request").names("after");
    app.finish().await;
}

#[tokio::test]
async fn an_orders_events_are_its_part_of_the_feed() {
    let app = TestApp::start().await;
    app.create_sku("hat", 99).await;
    let held = json!({"sku": "hat", "hold_seconds": 600, "buyer": "ann"});
    let batch = app.post("/orders/batch", json!({"orders": [held, held, {"sku": "hat"}]})).await;
    let ids = [0, 1, 2].map(|n| batch["results"][n]["order"]["id"].as_str().unwrap().to_owned());
    app.send(amend(&ids[0], &[("hat", 3)])).await.expect(200);
    app.send(act(&ids[1], "cancel")).await.expect(200);
    app.send(act(&ids[0], "extend").with("hold_seconds", 900)).await.expect(200);
    app.lapse(&ids[0]).await;
    app.send(act(&ids[0], "confirm").with("reacquire", true)).await.expect(200);
    app.send(act(&ids[0], "returns").with("restock", false)).await.expect(200);

    for (id, count) in ids.iter().zip([6_usize, 2, 1]) {
        let pages = app.pages(&format!("/orders/{id}/events?limit=2")).await;
        let events = pages.iter().flat_map(|page| page["events"].as_array().unwrap().clone());
        let in_feed =
            Vec::from_iter(app.feed().await.into_iter().filter(|event| event["order_id"] == **id));
        assert_eq!((in_feed.len(), pages.len()), (count, count.div_ceil(2)));
        assert_eq!(Vec::from_iter(events), in_feed);
    }
    app.get(&format!("/orders/{}/events", uuid::Uuid::nil())).await.refused(404, "unknown_order");
    app.finish().await;
}
