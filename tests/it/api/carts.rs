//! A cart is all or nothing.

use serde_json::json;

use super::steps::*;
use crate::support::*;

#[tokio::test]
async fn lines_of_one_sku_are_added_up_before_they_are_checked() {
    let app = TestApp::start().await;
    app.create_sku("scarce", 5).await;
    app.open_sale(json!({"sale": "drop", "per_buyer_limit": 5}), &["limited"], 100).await;

    app.send(cart(&[("scarce", 3), ("scarce", 3)])).await.refused(409, "insufficient_stock");
    let over_the_limit = cart(&[("limited", 3), ("limited", 3)]).with("buyer", "ann");
    app.send(over_the_limit).await.refused(409, "buyer_limit_reached");
    assert_eq!(app.counts("scarce").await, [5, 0, 0]);
    assert_eq!(app.counts("limited").await, [100, 0, 0]);

    let placed = app.send(cart(&[("scarce", 2), ("scarce", 3)])).await;
    assert_eq!(
        placed.expect(201)["items"],
        json!([{"sku": "scarce", "quantity": 5, "returned": 0}])
    );
    app.finish().await;
}

#[tokio::test]
async fn one_bad_line_takes_nothing_and_is_named() {
    let app = TestApp::start().await;
    app.create_sku("plenty", 10).await;
    app.create_sku("scarce", 1).await;

    let short = app.send(cart(&[("plenty", 1), ("scarce", 2)])).await;
    assert_eq!(short.refused(409, "insufficient_stock")["sku"], "scarce");
    let unknown = app.send(cart(&[("plenty", 1), ("typo", 1)])).await;
    unknown.refused(404, "unknown_sku").names("typo");

    assert_eq!(app.counts("plenty").await, [10, 0, 0]);
    assert_eq!(app.get("/orders").await["orders"], json!([]));
    app.finish().await;
}

#[tokio::test]
async fn carts_in_opposite_orders_do_not_deadlock() {
    let app = TestApp::pair().await;
    app.create_sku("a", 300).await;
    app.create_sku("b", 350).await;

    // Alternating, so that one instance gets every [a, b] and the other every [b, a].
    let both = [cart(&[("a", 1), ("b", 1)]), cart(&[("b", 1), ("a", 1)])];
    let answers = app.race(both.into_iter().cycle().take(400)).await;

    answers.expect(&[("201", 300), ("409 insufficient_stock", 100)]);
    assert_eq!(app.counts("a").await, [0, 0, 300]);
    assert_eq!(app.counts("b").await, [50, 0, 300]);
    app.finish().await;
}

#[tokio::test]
async fn a_wide_cart_gets_its_turn_while_another_instance_keeps_its_skus_busy() {
    let app = TestApp::pair().await;
    let skus = ["a", "b", "c", "d", "e", "f"];
    for sku in skus {
        app.create_sku(sku, 1_000_000).await;
    }
    let crowd = futures_util::future::join_all(skus.repeat(3).into_iter().map(async |sku| {
        loop {
            app.at(0).order(buy(sku)).await;
        }
    }));
    let carts = async {
        until("the crowd is buying", async || app.counts("f").await[2] > 0).await;
        for _ in 0..5 {
            app.at(1).order(cart(&skus.map(|sku| (sku, 1)))).await;
        }
    };

    tokio::select! {
        _ = crowd => unreachable!("the crowd never leaves"),
        () = carts => {}
    }
    app.finish().await;
}

#[tokio::test]
async fn a_held_cart_gives_every_line_back() {
    let app = TestApp::start().await;
    app.create_sku("a", 5).await;
    app.create_sku("b", 5).await;
    let held = cart(&[("a", 1), ("b", 3)]).with("hold_seconds", 600);

    let cancelled = app.order(held.clone()).await;
    assert_eq!([app.counts("a").await, app.counts("b").await], [[4, 1, 0], [2, 3, 0]]);
    app.send(act(&cancelled, "cancel")).await.expect(200);
    app.lapse(&app.order(held).await).await;

    assert_eq!([app.counts("a").await, app.counts("b").await], [[5, 0, 0], [5, 0, 0]]);
    app.finish().await;
}
