//! What a prune takes of a list.

use super::*;
use crate::service::rig::count;

async fn draw_is_whole_or_gone(wait_for_value: bool) {
    let app = TestApp::start().await;
    app.open_sale(with(raffle(), "wait_for_value", json!(wait_for_value)), &["nine"], 1).await;
    let entrants = app.enter_many(3, "nine").await;
    app.open_now().await;
    if wait_for_value {
        app.post("/sales/drop/draw", json!({"public_value": "7"})).await.expect(200);
    }
    let draw = app.drawn().await;
    let order = in_drawn_order(&draw, &entrants);
    app.send(act(&app.offer_of(&order[0]).await, "confirm")).await.expect(200);
    app.send(leave(&order[1])).await.expect(200);
    let late = app.enter("late", "nine").await;
    app.send(leave(&late)).await.expect(200);
    app.age().await;

    // One entrant still waits.
    let pruned = app.prune().await;
    assert_eq!([pruned.orders, pruned.entries], [1, 1]);
    app.get(&format!("/entries/{late}")).await.refused(404, "unknown_entry");
    assert_eq!(app.drawn().await, draw);
    app.audit().await;

    let winner = app.get(&format!("/entries/{}", order[0])).await;
    let winner = winner["buyer"].as_str().unwrap();
    app.post(&format!("/buyers/{winner}/erase"), json!({})).await.expect(200);
    assert_eq!(app.tables_that_name(winner).await, Vec::<String>::new());
    app.supply("nine", 1).await;
    app.send(act(&app.offer_of(&order[2]).await, "confirm")).await.expect(200);
    assert_eq!(app.prune().await.entries, 0);
    app.age().await;

    assert_eq!(app.prune_dry().await.entries, 3);
    assert_eq!(app.prune().await.entries, 3);
    app.get("/sales/drop/draw").await.refused(410, "pruned");
    app.supply("nine", 1).await;
    app.offer_of(&app.enter("later", "nine").await).await;
    app.finish().await;
}

#[tokio::test]
async fn a_draw_stays_whole_until_its_last_entrant_can_go() {
    draw_is_whole_or_gone(false).await;
}

#[tokio::test]
async fn so_does_a_draw_with_a_public_value() {
    draw_is_whole_or_gone(true).await;
}

#[tokio::test]
async fn entrants_stay_while_their_draw_is_to_come_unless_the_sale_is_cancelled() {
    let app = TestApp::start().await;
    app.open_sale(raffle(), &["nine"], 1).await;
    app.send(leave(&app.enter("ann", "nine").await)).await.expect(200);
    app.age().await;

    assert_eq!(app.prune().await.entries, 0);
    app.send(cancel_sale("drop")).await.expect(200);
    assert_eq!(app.prune().await.entries, 1);
    app.finish().await;
}

#[tokio::test]
async fn a_buyer_who_waits_is_counted_alike_by_the_list_and_by_a_limit_that_comes_back() {
    let app = TestApp::start().await;
    app.open_sale(queue(), &["hat", "sock"], 0).await;
    app.change_sale(json!({"per_buyer_limit": 1})).await;
    app.enter("ann", "hat").await;
    app.supply("sock", 2).await;
    app.order(buy("sock").with("buyer", "ann")).await;
    app.change_sale(json!({"per_buyer_limit": null})).await;
    app.age().await;

    assert_eq!(app.prune().await.orders, 1);

    app.change_sale(json!({"per_buyer_limit": 1})).await;
    assert_eq!(count(&app, "SELECT total FROM places").await, 1);
    app.send(buy("sock").with("buyer", "ann")).await.refused(409, "buyer_limit_reached");
    app.finish().await;
}
