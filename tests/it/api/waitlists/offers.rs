//! Who is offered what, and when.

use super::*;

#[tokio::test]
async fn an_offer_is_an_ordinary_hold_and_its_entry_follows_it() {
    let app = TestApp::start().await;
    app.open_sale(queue(), &["nine", "ten"], 2).await;
    let entry = app.send(join("ann", "nine").with("quantity", 2).with("reference", "r")).await.id();
    let id = app.offer_of(&entry).await;

    let order = app.get(&format!("/orders/{id}")).await;
    assert_eq!(
        order.fields(&["status", "buyer", "reference", "entry_id"]),
        json!(["held", "ann", "r", entry])
    );
    assert_eq!((moment(&order["expires_at"]) - moment(&order["created_at"])).whole_seconds(), 600);
    assert_eq!(app.counts("nine").await, [0, 2, 0]);
    assert_eq!(app.send(join("ann", "ten")).await.refused(409, "entry_exists")["entry_id"], entry);
    let again = join("ann", "nine").with("quantity", 2).with("reference", "r");
    assert_eq!(app.send(again).await.expect(200)["order_id"], id);
    let event = &app.events("entry.offered").await[0];
    let told = json!([event["entry_id"], event["order_id"], event["buyer"], event["expires_at"]]);
    assert_eq!(told, json!([entry, id, "ann", order["expires_at"]]));

    app.send(amend(&id, &[("ten", 1)])).await.expect(200);
    app.send(act(&id, "extend").with("hold_seconds", 900)).await.expect(200);
    app.lapse(&id).await;
    assert_eq!(app.entry_status(&entry).await, "lapsed");
    app.send(act(&id, "confirm").with("reacquire", true)).await.expect(200);
    assert_eq!(app.entry_status(&entry).await, "bought");
    for kind in ["entry.lapsed", "entry.bought"] {
        assert_eq!(column(&json!(app.events(kind).await), "order_id"), [&*id]);
    }
    app.finish().await;
}

#[tokio::test]
async fn one_that_does_not_fit_is_passed_over_and_keeps_its_place() {
    let app = TestApp::start().await;
    app.open_sale(queue(), &["nine", "cap"], 0).await;
    app.change_sale(json!({"per_buyer_limit": 3})).await;
    app.send(adjust("cap", json!({"delta": 3}))).await.expect(200);
    let big = app.send(join("ann", "nine").with("quantity", 2)).await.id();
    let at_limit = app.enter("bob", "nine").await;
    let caps = app.order(hold("cap").with("buyer", "bob").with("quantity", 3)).await;
    let (small, last) = (app.enter("cy", "nine").await, app.enter("di", "nine").await);

    app.send(adjust("nine", json!({"delta": 1}))).await.expect(200);
    app.offer_of(&small).await;
    app.send(act(&caps, "cancel")).await.expect(200);
    app.send(adjust("nine", json!({"delta": 3}))).await.expect(200);

    app.offer_of(&at_limit).await;
    assert_eq!(
        column(&json!(app.events("entry.offered").await), "entry_id"),
        [small, big, at_limit]
    );
    assert_eq!(app.entry_status(&last).await, "waiting");
    app.finish().await;
}

#[tokio::test]
async fn tickets_that_share_a_floor_are_served_in_one_order() {
    let app = TestApp::start().await;
    app.open_gig(0, 1).await;
    app.patch("/sales/gig", json!({"waitlist": {"offer_seconds": 600}})).await.expect(200);
    let mut ids = Vec::new();
    for (buyer, sku) in ["standard", "early", "early", "family", "family", "standard", "standard"]
        .iter()
        .enumerate()
    {
        ids.push(app.post("/sales/gig/entries", json!({"buyer": buyer, "sku": sku})).await.id());
    }

    app.send(adjust("floor", json!({"delta": 7}))).await.expect(200);

    app.offer_of(&ids[5]).await;
    let offered = column(&json!(app.events("entry.offered").await), "entry_id");
    assert_eq!(offered, [0, 1, 3, 5].map(|n| ids[n].clone()));
    app.finish().await;
}

#[tokio::test]
async fn max_offers_paces_the_checkout_and_an_abandoned_turn_moves_on() {
    let app = TestApp::pair().await;
    app.open_sale(with(raffle(), "max_offers", json!(2)), &["nine"], 100).await;
    let ids = app.enter_many(6, "nine").await;
    app.open_now().await;
    let order = in_drawn_order(&app.drawn().await, &ids);
    let open_offers = async |newest: usize| {
        app.offer_of(&order[newest]).await;
        app.entries_that_are("offered").await.len()
    };
    assert_eq!(open_offers(1).await, 2);
    app.send(buy("nine")).await.refused(409, "waitlist_first");

    app.send(act(&app.offer_of(&order[0]).await, "confirm")).await.expect(200);
    assert_eq!(open_offers(2).await, 2);
    app.run_out(&app.offer_of(&order[1]).await).await;
    assert_eq!(open_offers(3).await, 2);
    app.change_sale(json!({"waitlist": {"offer_seconds": 600, "max_offers": null}})).await;
    assert_eq!(open_offers(5).await, 4);

    app.order(buy("nine")).await;
    app.finish().await;
}

#[tokio::test]
async fn a_pause_stops_offers_and_the_end_closes_the_entries() {
    let app = TestApp::start().await;
    app.open_sale(queue(), &["nine"], 1).await;
    app.change_sale(json!({"paused": true})).await;
    let ann = app.enter("ann", "nine").await;
    let rest = app.enter_many(1100, "nine").await;
    assert_eq!(app.counts("nine").await, [1, 0, 0]);
    app.change_sale(json!({"paused": false})).await;
    let offer = app.offer_of(&ann).await;

    app.change_sale(json!({"ends_at": from_now(0)})).await;

    assert_eq!(app.entry_status(&rest[1099]).await, "closed");
    assert_eq!(app.entries_that_are("closed").await.len(), 1100);
    assert_eq!(app.entries_that_are("waiting").await, [""; 0]);
    app.send(join("bob", "nine")).await.refused(409, "sale_ended");
    app.send(join("nine-7", "nine")).await.refused(409, "sale_ended");
    assert_eq!(app.send(leave(&rest[0])).await.expect(200)["status"], "closed");
    app.send(act(&offer, "confirm")).await.expect(200);
    let reopen = async || app.patch("/sales/drop", json!({"ends_at": null})).await.status == 200;
    until("all are stored as closed", reopen).await;
    assert_eq!(app.entries_that_are("closed").await.len(), 1100);
    app.enter("nine-7", "nine").await;
    app.finish().await;
}
