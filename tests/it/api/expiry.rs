//! Holds that nobody pays for come back by themselves.

use std::time::Duration;

use futures_util::future::join_all;

use super::steps::*;
use crate::support::*;

async fn until_nothing_is_held(client: &Client, sku: &str) {
    until("the holds are swept", async || client.counts(sku).await[1] == 0).await;
}

#[tokio::test]
async fn an_unpaid_hold_goes_back_on_sale_and_a_longer_one_stays() {
    let app = TestApp::start().await;
    app.create_sku("sneaker", 3).await;
    let patient = app.order(hold("sneaker")).await;
    let placed = app.send(buy("sneaker").with("quantity", 2).with("hold_seconds", 1)).await;

    until("the cached page shows the units", async || app.cached_stock("sneaker").await == 2).await;

    assert_eq!(app.status_of(&placed.id()).await, "expired");
    assert_eq!(app.status_of(&patient).await, "held");
    let expired = app.events("order.expired").await;
    assert_eq!(expired.len(), 1);
    assert!(moment(&expired[0]["at"]) >= moment(&placed["expires_at"]));
    app.finish().await;
}

#[tokio::test]
async fn a_late_payment_does_not_overbook() {
    let app = TestApp::pair().await;
    app.create_sku("sneaker", 1).await;
    let anns = app.order(hold("sneaker")).await;
    app.lapse(&anns).await;
    app.at(1).order(buy("sneaker")).await;

    app.send(act(&anns, "confirm")).await.refused(409, "hold_expired");
    app.send(act(&anns, "confirm").with("reacquire", true))
        .await
        .refused(409, "insufficient_stock");

    assert_eq!(app.status_of(&anns).await, "expired");
    assert_eq!(app.counts("sneaker").await, [0, 0, 1]);
    app.finish().await;
}

#[tokio::test]
async fn confirms_raced_against_expiry_end_as_their_callers_were_told() {
    let app = TestApp::pair().await;
    app.create_sku("sneaker", 200).await;
    let ids = app.stampede(200, hold("sneaker")).await.expect(&[("201", 200)]).ids();
    // Half a second of expiries, and confirms spread over the same half second. The first hold is
    // overdue and the last is not, so both outcomes occur however slow the machine.
    let spread = "UPDATE orders SET expires_at = now() + (n - 1) * interval '2.5 ms'
                  FROM unnest($1::text[]::uuid[]) WITH ORDINALITY AS spread(id, n)
                  WHERE orders.id = spread.id AND n < 200";
    sqlx::query(spread).bind(Vec::from_iter(ids.clone())).execute(app.db()).await.unwrap();

    let answers = join_all(ids.iter().enumerate().map(async |(n, id)| {
        tokio::time::sleep(Duration::from_millis(n as u64 * 37 % 500)).await;
        app.at(n % 2).send(act(id, "confirm")).await
    }))
    .await;

    let answers = Answers(answers);
    let paid = answers.with_status(200);
    answers.expect(&[("200", paid), ("409 hold_expired", 200 - paid)]);
    assert!((1..200).contains(&paid));
    let confirmed = app.get("/orders?status=confirmed&limit=1000").await;
    assert_eq!(answers.ids(), column(&confirmed["orders"], "id").into_iter().collect());
    assert_eq!(app.counts("sneaker").await, [200 - paid as i64, 0, paid as i64]);
    assert_eq!(app.events("order.expired").await.len(), 200 - paid);
    app.finish().await;
}

#[tokio::test]
async fn a_hold_that_ran_out_while_no_instance_ran_expires_after_the_restart() {
    let mut app = TestApp::start().await;
    app.create_sku("sneaker", 1).await;
    let id = app.order(hold("sneaker")).await;
    app.kill(0).await;
    app.run_out(&id).await;

    app.restart(0).await;

    until_nothing_is_held(&app, "sneaker").await;
    assert_eq!(app.status_of(&id).await, "expired");
    app.finish().await;
}

#[tokio::test]
async fn either_instance_sweeps_when_the_other_has_died() {
    let mut app = TestApp::pair().await;
    app.create_sku("sneaker", 1).await;

    // Whichever was sweeping at first, by the second round the sweeper has died.
    for (dying, surviving) in [(0, 1), (1, 0)] {
        let id = app.at(dying).order(hold("sneaker")).await;
        app.kill(dying).await;
        app.run_out(&id).await;
        until_nothing_is_held(app.at(surviving), "sneaker").await;
        app.restart(dying).await;
    }
    app.finish().await;
}

#[tokio::test]
async fn more_holds_than_fit_a_batch_lapse_together_while_buying_goes_on() {
    let builder = TestApp::builder().instances(2);
    let app = builder.settings(|_, settings| settings.batch_lines = 32).start().await;
    app.create_sku("sneaker", 400).await;
    app.stampede(300, hold("sneaker")).await.expect(&[("201", 300)]);

    sqlx::query("UPDATE orders SET expires_at = now()").execute(app.db()).await.unwrap();
    let (bought, ()) =
        tokio::join!(app.stampede(100, buy("sneaker")), until_nothing_is_held(&app, "sneaker"));

    bought.expect(&[("201", 100)]);
    assert_eq!(app.counts("sneaker").await, [300, 0, 100]);
    assert_eq!(app.events("order.expired").await.len(), 300);
    app.finish().await;
}
