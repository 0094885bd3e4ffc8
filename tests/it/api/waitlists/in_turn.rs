//! Who is next.

use super::*;

#[tokio::test]
async fn those_who_wait_are_listed_in_their_turn_but_not_before_the_draw() {
    listed_in_turn(false).await;
}

#[tokio::test]
async fn so_are_those_of_a_draw_with_a_public_value() {
    listed_in_turn(true).await;
}

async fn listed_in_turn(wait_for_value: bool) {
    let app = TestApp::start().await;
    app.open_sale(with(raffle(), "wait_for_value", json!(wait_for_value)), &["hat"], 1).await;
    let early = app.enter_many(7, "hat").await;
    let in_turn = async || {
        let pages = app.pages("/sales/drop/entries?in_turn=true&limit=2").await;
        Vec::from_iter(pages.iter().flat_map(|page| column(&page["entries"], "id")))
    };
    assert_eq!(in_turn().await, Vec::<String>::new());

    app.open_now().await;
    if wait_for_value {
        app.post("/sales/drop/draw", json!({"public_value": "7"})).await.expect(200);
    }
    let mut expected = in_drawn_order(&app.drawn().await, &early);
    for buyer in ["ann", "bob", "cy"] {
        expected.push(app.enter(buyer, "hat").await);
    }
    app.offer_of(&expected.remove(0)).await;
    app.send(leave(&expected.remove(2))).await.expect(200);

    assert_eq!(in_turn().await, expected);
    let of_buyer = app.get("/sales/drop/entries?in_turn=true&buyer=ann").await;
    of_buyer.refused(422, "invalid_request").names("in_turn");
    app.finish().await;
}
