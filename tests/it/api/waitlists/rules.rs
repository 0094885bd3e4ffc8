//! Turning a waitlist on and off, and the changes that it refuses.

use super::*;

#[tokio::test]
async fn its_rules_are_checked_shown_and_free_to_change_until_it_is_in_use() {
    let app = TestApp::start().await;
    for (waitlist, cause) in [
        (json!({}), "offer_seconds"),
        (json!({"offer_seconds": 0}), "offer_seconds"),
        (json!({"offer_seconds": 86_401}), "offer_seconds"),
        (json!({"offer_seconds": 5, "max_offers": 0}), "max_offers"),
        (json!({"offer_seconds": 5, "seed": "mine"}), "seed"),
        (json!(true), "waitlist"),
    ] {
        let refusal = app.post("/sales", json!({"sale": "drop", "waitlist": waitlist})).await;
        refusal.refused(422, "invalid_request").names(cause);
    }
    app.create_sale(raffle()).await;
    let shown = json!({"offer_seconds": 600, "max_offers": null, "wait_for_value": false, "save_seconds": 0});
    assert_eq!(app.get("/sales/drop").await["waitlist"], shown);
    assert_eq!(app.events("sale.created").await[0]["waitlist"], shown);
    let commitment = app.get("/sales/drop/draw").await["commitment"].clone();

    app.change_sale(json!({"waitlist": {"offer_seconds": 9, "wait_for_value": true}})).await;
    app.change_sale(json!({"waitlist": {"offer_seconds": 9, "max_offers": 2}})).await;
    app.change_sale(json!({"starts_at": from_now(9000), "waitlist": {"offer_seconds": 5}})).await;
    let kept =
        json!({"offer_seconds": 5, "max_offers": 2, "wait_for_value": true, "save_seconds": 0});
    assert_eq!(app.get("/sales/drop").await["waitlist"], kept);
    app.change_sale(json!({"waitlist": {"offer_seconds": 5, "max_offers": null}})).await;
    assert_eq!(app.get("/sales/drop").await["waitlist"]["max_offers"], Value::Null);
    assert_eq!(
        app.get("/sales/drop/draw").await.fields(&["commitment", "wait_for_value"]),
        json!([commitment, true])
    );

    app.change_sale(json!({"waitlist": null})).await;
    app.get("/sales/drop/draw").await.refused(404, "no_waitlist");
    app.finish().await;
}

#[tokio::test]
async fn nothing_undoes_or_repeats_a_draw() {
    let app = TestApp::start().await;
    app.open_sale(raffle(), &["nine"], 0).await;
    app.enter("ann", "nine").await;
    let refuses = async |patch, cause| {
        app.patch("/sales/drop", patch).await.refused(409, "waitlist_in_use").names(cause);
    };
    refuses(json!({"waitlist": null}), "turned off").await;
    refuses(json!({"waitlist": {"offer_seconds": 9, "wait_for_value": true}}), "wait_for_value")
        .await;

    app.open_now().await;
    let draw = app.drawn().await;

    refuses(json!({"starts_at": from_now(3000)}), "starts_at").await;
    refuses(json!({"waitlist": null}), "turned off").await;
    app.change_sale(json!({"starts_at": null, "waitlist": {"offer_seconds": 9}})).await;
    assert_eq!(app.drawn().await, draw);
    assert_eq!(app.events("sale.drawn").await.len(), 1);
    app.finish().await;
}

#[tokio::test]
async fn a_sale_that_has_sold_out_can_be_given_a_waiting_list() {
    let app = TestApp::start().await;
    app.open_sale(json!({"sale": "drop"}), &["seat"], 1).await;
    let order = app.order(buy("seat")).await;

    app.change_sale(json!({"waitlist": {"offer_seconds": 600}})).await;
    let ann = app.enter("ann", "seat").await;
    app.send(act(&order, "returns")).await.expect(200);

    app.offer_of(&ann).await;
    app.finish().await;
}

#[tokio::test]
async fn an_entry_waits_while_its_sku_is_archived_or_in_another_sale() {
    let app = TestApp::start().await;
    app.open_sale(queue(), &["nine", "ten"], 0).await;
    let (ann, bob) = (app.enter("ann", "nine").await, app.enter("bob", "ten").await);
    app.patch("/skus/nine", json!({"archived": true})).await.expect(200);
    app.patch("/skus/ten", json!({"sale": null})).await.expect(200);
    app.race(["nine", "ten"].map(|sku| adjust(sku, json!({"delta": 2}))))
        .await
        .expect(&[("200", 2)]);
    app.order(buy("ten")).await;
    assert_eq!(app.entries_that_are("waiting").await.len(), 2);

    app.patch("/skus/nine", json!({"archived": false})).await.expect(200);
    app.offer_of(&ann).await;
    app.patch("/skus/ten", json!({"sale": "drop"})).await.expect(200);
    app.offer_of(&bob).await;
    app.finish().await;
}

#[tokio::test]
async fn archiving_closes_the_entries_and_leaves_the_draw_to_be_checked() {
    let app = TestApp::start().await;
    app.open_sale(raffle(), &["nine"], 0).await;
    let ids = app.enter_many(3, "nine").await;
    app.open_now().await;
    let draw = app.drawn().await;

    app.change_sale(json!({"archived": true})).await;

    assert_eq!(
        app.get(&format!("/entries/{}/status", ids[0])).await.expect(200)["status"],
        "closed"
    );
    assert_eq!(app.get("/buyers/nine-0").await["entries"][0]["status"], "closed");
    assert_eq!(app.entries_that_are("closed").await.len(), 3);
    until("the feed says so", async || app.events("entry.closed").await.len() == 3).await;
    assert_eq!(app.drawn().await, draw);
    app.send(join("ann", "nine")).await.refused(404, "unknown_sku");
    app.finish().await;
}

#[tokio::test]
async fn with_no_opening_time_a_list_opens_when_its_sale_first_runs() {
    for waits in [false, true] {
        let app = TestApp::start().await;
        let mut sale = with(queue(), "wait_for_value", json!(waits));
        sale["paused"] = true.into();
        app.open_sale(sale, &["nine"], 1).await;
        let ids = app.enter_many(20, "nine").await;
        let give_value = async || app.post("/sales/drop/draw", json!({"public_value": "7"})).await;
        if waits {
            give_value().await.refused(409, "sale_paused");
        }
        assert_eq!(app.get("/sales/drop/draw").await["seed"], Value::Null);

        app.change_sale(json!({"paused": false})).await;
        app.change_sale(json!({"paused": true})).await;
        app.enter("late", "nine").await;
        app.change_sale(json!({"paused": false})).await;
        if waits {
            give_value().await.expect(200);
        }

        let draw = app.drawn().await;
        let order = in_drawn_order(&draw, &ids);
        assert_eq!(texts(&draw["entries"]), order);
        app.offer_of(&order[0]).await;
        app.finish().await;
    }
}

#[tokio::test]
async fn a_list_that_opened_by_mistake_starts_again_if_it_never_had_an_entry() {
    let app = TestApp::start().await;
    app.open_sale(queue(), &["nine"], 1).await;
    let empty = app.drawn().await;

    app.change_sale(json!({"starts_at": from_now(3000)})).await;
    let fresh = app.get("/sales/drop/draw").await;
    assert_eq!(fresh["seed"], Value::Null);
    assert_ne!(fresh["commitment"], empty["commitment"], "that seed is no secret");

    app.open_now().await;
    app.drawn().await;
    app.change_sale(json!({"waitlist": null})).await;
    app.change_sale(json!({"starts_at": from_now(3000), "waitlist": {"offer_seconds": 9}})).await;
    app.enter_many(3, "nine").await;
    app.open_now().await;
    assert_eq!(app.drawn().await["entrants"], 3);
    app.finish().await;
}
