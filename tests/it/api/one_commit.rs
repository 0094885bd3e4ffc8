//! Steps that took a shop two calls, each raced over two instances.

use serde_json::json;

use super::steps::*;
use crate::support::*;

#[tokio::test]
async fn sixty_holders_want_the_last_twenty_of_another_size() {
    let app = TestApp::pair().await;
    app.create_sku("42", 60).await;
    app.create_sku("43", 20).await;
    let holds = Vec::from_iter(app.stampede(60, hold("42")).await.ids());

    let answers = app.race(holds.iter().map(|id| amend(id, &[("43", 1)]))).await;

    answers.expect(&[("200", 20), ("409 insufficient_stock", 40)]);
    for (id, answer) in holds.iter().zip(answers.iter()) {
        let (hold, size) = (
            app.get(&format!("/orders/{id}")).await,
            if answer.status == 200 { "43" } else { "42" },
        );
        assert_eq!((&hold["status"], &hold["items"][0]["sku"]), (&json!("held"), &json!(size)));
    }
    assert_eq!([app.counts("42").await, app.counts("43").await], [[20, 40, 0], [0, 20, 0]]);
    app.finish().await;
}

#[tokio::test]
async fn damaged_returns_among_a_crowd_are_never_resold() {
    let app = TestApp::pair().await;
    app.create_sku_with(json!({"sku": "shoe", "stock": 40, "segments": 2})).await;
    let sold = app.stampede(40, buy("shoe")).await.ids();
    let damaged = |id| act(id, "returns").with("restock", false).with("reason", "torn");

    let mixed = sold.iter().flat_map(|id| [vec![damaged(id)], vec![buy("shoe"); 4]].concat());
    app.race(mixed).await.expect(&[("200", 40), ("409 insufficient_stock", 160)]);

    let shoe = app.get("/skus/shoe").await;
    assert_eq!(shoe.fields(&["stock", "sold", "supplied"]), json!([0, 0, 0]));
    let feed = app.get("/events?last=80").await;
    assert_eq!(column(&feed["events"], "type"), ["order.returned", "stock.adjusted"].repeat(40));
    assert_eq!(
        (&feed["events"][1]["delta"], &feed["events"][1]["reason"]),
        (&json!(-1), &json!("torn"))
    );
    app.finish().await;
}

#[tokio::test]
async fn three_ticket_types_and_an_allocation_fill_one_floor_exactly() {
    let app = TestApp::pair().await;
    app.open_gig(120, 10).await;
    app.send(allocate("promoter", &[("floor", 15)])).await.expect(201);
    let guest = |allocation| buy("standard").with("allocation", allocation);
    let mut crowd =
        [buy("early"), buy("family"), buy("standard"), guest("promoter"), buy("standard")]
            .into_iter()
            .cycle()
            .take(300)
            .collect::<Vec<_>>();
    crowd.insert(3, allocate("press", &[("floor", 5)]));

    let answers = app.race(crowd).await;

    assert_eq!(answers.created() + answers.with_status(409), 301);
    let press = if answers[3].status == 201 { 5 } else { 0 };
    assert_eq!(app.counts("floor").await, [0, press, 120 - press]);
    let sold = async |sku| app.counts(sku).await[2];
    let (early, standard, family) =
        (sold("early").await, sold("standard").await, sold("family").await);
    assert!(early <= 10, "{early} early tickets");
    assert_eq!(early + standard + 4 * family + press, 120);
    assert_eq!(
        answers.iter().filter(|it| it.status == 201 && it["allocation"] == "promoter").count(),
        15
    );
    app.finish().await;
}

#[tokio::test]
async fn an_amendment_races_its_own_expiry_confirm_and_cancel() {
    let app = TestApp::pair().await;
    for sku in ["42", "43"] {
        // With segments the rivals need not meet on a lock, which leaves it to the order's version.
        app.create_sku_with(json!({"sku": sku, "stock": 200, "segments": 4})).await;
    }
    app.stampede(40, hold("42")).await;
    for round in 0..3 * ROUNDS as usize {
        let id = app.order(hold("42")).await;
        let mut rivals = [amend(&id, &[("43", 2)]), act(&id, "confirm"), act(&id, "cancel")];
        rivals.rotate_right(round % 3);
        let lapse = async {
            if round % 2 == 0 {
                let sql =
                    "UPDATE orders SET expires_at = now() WHERE id = $1::uuid AND status = 'held'";
                sqlx::query(sql).bind(&id).execute(app.db()).await.unwrap();
            }
        };

        let (answers, ()) = tokio::join!(app.race(rivals), lapse);

        let [amended, confirmed, cancelled] = [0, 1, 2].map(|n| &answers[(n + round) % 3]);
        let end = app.get(&format!("/orders/{id}")).await;
        assert_eq!(end["items"][0]["sku"], if amended.status == 200 { "43" } else { "42" });
        assert_eq!(end["status"] == "confirmed", confirmed.status == 200);
        assert_eq!([confirmed.status, cancelled.status].iter().filter(|it| **it == 200).count(), 1);
    }
    assert_eq!([app.counts("42").await[1], app.counts("43").await[1]], [40, 0]);
    app.finish().await;
}

#[tokio::test]
async fn a_final_cancel_races_a_late_notice_and_one_wins() {
    let app = TestApp::pair().await;
    app.create_sku("shoe", 100).await;
    for round in 0..ROUNDS as usize {
        let id = app.order(hold("shoe")).await;
        app.run_out(&id).await;
        let notice = act(&id, "confirm").with("reacquire", true);
        let mut rivals = [act(&id, "cancel").with("final", true), notice.clone()];
        rivals.rotate_left(round % 2);

        let answers = app.race(rivals).await;

        assert_eq!((answers.with_status(200), answers.with_status(409)), (1, 1));
        let refunded = answers[round % 2].status == 200;
        assert_eq!(app.send(notice).await.code(), if refunded { "order_cancelled" } else { "" });
    }
    app.finish().await;
}

#[tokio::test]
async fn only_a_final_cancel_changes_an_expired_hold_and_it_moves_no_units() {
    let app = TestApp::start().await;
    app.create_sku("shoe", 1).await;
    let id = app.order(hold("shoe")).await;
    app.lapse(&id).await;

    assert_eq!(
        app.send(act(&id, "cancel").with("final", false)).await.expect(200)["status"],
        "expired"
    );
    for _ in 0..2 {
        let cancelled = app.send(act(&id, "cancel")).await;
        assert_eq!(
            cancelled.expect(200).fields(&["status", "expires_at"]),
            json!(["cancelled", null])
        );
    }

    assert_eq!(column(&json!(app.events("order.cancelled").await), "previous_status"), ["expired"]);
    assert_eq!(app.counts("shoe").await, [1, 0, 0]);
    app.finish().await;
}
