//! Nobody jumps the list.

use futures_util::future::join_all;
use tokio_util::sync::CancellationToken;

use super::*;

/// Buys from both instances until `work` is done, and is refused every time.
async fn among_a_crowd(app: &TestApp, sku: &str, work: impl Future<Output = ()>) {
    let done = CancellationToken::new();
    let crowd = join_all((0..6).map(async |n| {
        while !done.is_cancelled() {
            let answer = app.at(n % 2).send(buy(sku)).await;
            assert!(
                ["waitlist_first", "insufficient_stock"].contains(&answer.code()),
                "{}",
                answer.text
            );
        }
    }));
    tokio::join!(crowd, async {
        work.await;
        done.cancel();
    });
}

#[tokio::test]
async fn a_unit_that_comes_back_by_any_path_goes_down_the_list() {
    let app = TestApp::pair().await;
    app.create_sale(queue()).await;
    app.create_sku_with(json!({"sku": "floor", "stock": 7, "segments": 3})).await;
    for (sku, sale) in [("seat", json!("drop")), ("guest", Value::Null)] {
        app.create_sku_with(json!({"sku": sku, "sale": sale, "uses": [{"sku": "floor"}]})).await;
    }
    let [lapsing, cancelled] = [app.order(hold("seat")).await, app.order(hold("seat")).await];
    let amended = app.order(hold("seat").with("quantity", 2)).await;
    let [returned, guest] = [app.order(buy("seat")).await, app.order(hold("guest")).await];
    app.send(allocate("press", &[("floor", 1)])).await.expect(201);
    let mut entries = Vec::new();
    for buyer in 0..8 {
        entries.push(app.enter(&buyer.to_string(), "seat").await);
    }

    let give_back = async {
        app.run_out(&lapsing).await;
        app.offer_of(&entries[0]).await;
        let paths = [
            act(&cancelled, "cancel"),
            amend(&amended, &[("seat", 1)]),
            act(&returned, "returns"),
            act(&guest, "cancel"),
            adjust("floor", json!({"delta": 1})),
            post("/allocations/press/release", json!({})),
        ];
        for (request, next) in paths.into_iter().zip(&entries[1..]) {
            app.at(1).send(request).await.expect(200);
            app.offer_of(next).await;
        }
    };
    among_a_crowd(&app, "seat", among_a_crowd(&app, "guest", give_back)).await;

    assert_eq!(app.entries_that_are("waiting").await, entries[7..]);
    app.finish().await;
}

#[tokio::test]
async fn no_purchase_amendment_or_reacquire_takes_what_an_entry_fits() {
    let app = TestApp::start().await;
    app.open_sale(with(queue(), "max_offers", json!(1)), &["nine", "ten"], 9).await;
    let (held, lapsed) = (app.order(hold("ten")).await, app.order(hold("nine")).await);
    app.lapse(&lapsed).await;
    app.send(allocate("press", &[("nine", 1)])).await.expect(201);
    app.offer_of(&app.enter("ann", "nine").await).await;
    let bob = app.enter("bob", "nine").await;

    let reacquire = act(&lapsed, "confirm").with("reacquire", true);
    for jump in [
        buy("nine").key("k"),
        buy("nine").with("presale", true),
        cart(&[("ten", 1), ("nine", 1)]),
        amend(&held, &[("nine", 1)]),
        reacquire.clone(),
    ] {
        let refusal = app.send(jump).await;
        assert_eq!(
            refusal.refused(409, "waitlist_first").fields(&["sale", "sku"]),
            json!(["drop", "nine"])
        );
    }
    let batch =
        app.post("/orders/batch", json!({"orders": [{"sku": "nine"}, {"sku": "ten"}]})).await;
    let results = &batch["results"];
    assert_eq!(
        json!([results[0]["problem"]["code"], results[1]["status"]]),
        json!(["waitlist_first", 201])
    );
    app.order(buy("nine").with("allocation", "press")).await;
    app.change_sale(json!({"paused": true})).await;
    app.send(reacquire.clone()).await.refused(409, "waitlist_first");

    app.patch(&format!("/entries/{bob}"), json!({"quantity": 8})).await.expect(200);
    app.send(reacquire).await.expect(200);
    app.finish().await;
}

#[tokio::test]
async fn an_order_from_outside_the_sale_may_have_what_the_list_cannot_take() {
    for (entries, kept_for_the_list) in [(60, 50), (5, 4)] {
        let app = TestApp::start().await;
        app.create_sale(with(queue(), "max_offers", json!(1))).await;
        app.create_sku("floor", 521).await;
        let vip = json!({"sku": "vip", "stock": 51, "uses": [{"sku": "floor"}], "sale": "drop"});
        app.create_sku_with(vip).await;
        app.enter_many(entries, "vip").await;
        until("an offer is out", async || app.entries_that_are("offered").await.len() == 1).await;

        app.order(buy("floor").with("quantity", 500 - kept_for_the_list)).await;
        let answers = app.stampede(30, buy("floor")).await;

        answers.expect(&[("201", 20), ("409 waitlist_first", 10)]);
        app.send(buy("vip")).await.refused(409, "waitlist_first");
        assert_eq!(app.counts("floor").await[0], kept_for_the_list);
        app.finish().await;
    }
}

#[tokio::test]
async fn presale_orders_come_before_the_list() {
    let app = TestApp::start().await;
    app.open_sale(raffle(), &["nine"], 2).await;
    app.change_sale(json!({"presale_starts_at": from_now(-5)})).await;
    let ann = app.enter("ann", "nine").await;

    app.order(buy("nine").with("presale", true)).await;
    app.open_now().await;

    app.offer_of(&ann).await;
    assert_eq!(app.counts("nine").await, [0, 1, 1]);
    app.finish().await;
}

#[tokio::test]
async fn a_crowd_at_the_opening_gets_nothing_that_the_entrants_want() {
    let app = TestApp::pair().await;
    app.open_sale(raffle(), &["nine"], 300).await;
    let ids = app.enter_many(320, "nine").await;
    app.change_sale(json!({"paused": true, "starts_at": from_now(-1)})).await;
    let order = in_drawn_order(&app.drawn().await, &ids);

    app.change_sale(json!({"paused": false})).await;
    among_a_crowd(&app, "nine", async { drop(app.offer_of(&order[299]).await) }).await;

    let [mut offered, mut first] = [app.entries_that_are("offered").await, order[..300].to_vec()];
    offered.sort();
    first.sort();
    assert_eq!(offered, first);
    app.finish().await;
}
