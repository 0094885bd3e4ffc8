//! The contract's table: each action on an order in each state.

use serde_json::json;
use time::Duration;

use super::steps::*;
use crate::support::*;

/// An action's outcome (the order's new status, or the refusal) and the stock, held and sold after.
type Cell = (Result<&'static str, &'static str>, [i64; 3]);

const HELD: [i64; 3] = [8, 2, 0];
const SOLD: [i64; 3] = [8, 0, 2];
const BACK: [i64; 3] = [10, 0, 0];

/// The cells are for an order that is held, confirmed, cancelled and expired. A hold that is
/// overdue but not yet swept must behave as an expired one.
async fn check_row(action: fn(&str) -> Request, [held, confirmed, cancelled, expired]: [Cell; 4]) {
    let app = TestApp::pair().await;
    for (state, (outcome, counts)) in [
        ("held", held),
        ("confirmed", confirmed),
        ("cancelled", cancelled),
        ("expired", expired),
        ("overdue", expired),
    ] {
        app.create_sku(state, 10).await;
        let id = app.order(hold(state).with("quantity", 2)).await;
        match state {
            "confirmed" => _ = app.send(act(&id, "confirm")).await.expect(200),
            "cancelled" => _ = app.send(act(&id, "cancel")).await.expect(200),
            "expired" => app.lapse(&id).await,
            "overdue" => app.run_out(&id).await,
            _ => {}
        }
        // Notices come twice, and the second changes nothing.
        for instance in [1, 0] {
            let answer = app.at(instance).send(action(&id)).await;
            match outcome {
                Ok(status) => assert_eq!(answer.expect(200)["status"], status, "when {state}"),
                Err(code) => _ = answer.refused(409, code),
            }
            assert_eq!(app.counts(state).await, counts, "when {state}");
        }
    }
    let nobodys = uuid::Uuid::new_v4().to_string();
    app.send(action(&nobodys)).await.refused(404, "unknown_order");
    app.finish().await;
}

#[tokio::test]
async fn confirm() {
    let paid = (Ok("confirmed"), SOLD);
    let cells = [paid, paid, (Err("order_cancelled"), BACK), (Err("hold_expired"), BACK)];
    check_row(|id| act(id, "confirm"), cells).await;
}

#[tokio::test]
async fn confirm_with_reacquire() {
    let paid = (Ok("confirmed"), SOLD);
    let cells = [paid, paid, (Err("order_cancelled"), BACK), paid];
    check_row(|id| act(id, "confirm").with("reacquire", true), cells).await;
}

#[tokio::test]
async fn cancel() {
    let cancelled = (Ok("cancelled"), BACK);
    let cells = [cancelled, (Err("order_confirmed"), SOLD), cancelled, cancelled];
    check_row(|id| act(id, "cancel"), cells).await;
}

#[tokio::test]
async fn cancel_that_is_not_final() {
    let cancelled = (Ok("cancelled"), BACK);
    let cells = [cancelled, (Err("order_confirmed"), SOLD), cancelled, (Ok("expired"), BACK)];
    check_row(|id| act(id, "cancel").with("final", false), cells).await;
}

#[tokio::test]
async fn confirm_of_other_lines_than_the_order_has() {
    let changed = Err("order_changed");
    let cells = [(changed, HELD), (changed, SOLD), (Err("order_cancelled"), BACK), (changed, BACK)];
    let confirm = |id: &str| act(id, "confirm").with("items", lines(&[("held", 1)]));
    let paid =
        |id: &str| act(id, "confirm").with("items", lines(&[("held", 1)])).with("reacquire", true);
    check_row(paid, cells).await;
    check_row(confirm, [cells[0], cells[1], cells[2], (Err("hold_expired"), BACK)]).await;
}

#[tokio::test]
async fn a_hold_that_was_amended_after_its_payment_began_is_not_confirmed() {
    let app = TestApp::start().await;
    app.open_gig(10, 5).await;
    let id = app.order(cart(&[("early", 1), ("standard", 2)]).with("hold_seconds", 600)).await;
    let paid = || {
        act(&id, "confirm").with("items", lines(&[("standard", 1), ("early", 1), ("standard", 1)]))
    };

    app.send(amend(&id, &[("family", 1), ("standard", 2)])).await.expect(200);
    app.send(paid()).await.refused(409, "order_changed");
    assert_eq!(app.status_of(&id).await, "held");

    app.send(amend(&id, &[("early", 1), ("standard", 2)])).await.expect(200);
    assert_eq!(app.send(paid()).await.expect(200)["status"], "confirmed");
    app.send(act(&id, "returns")).await.expect(200);
    app.send(paid()).await.expect(200);
    app.finish().await;
}

#[tokio::test]
async fn extend() {
    let cells = [
        (Ok("held"), HELD),
        (Err("order_confirmed"), SOLD),
        (Err("order_cancelled"), BACK),
        (Err("hold_expired"), BACK),
    ];
    check_row(|id| act(id, "extend").with("hold_seconds", 900), cells).await;
}

#[tokio::test]
async fn returns() {
    let refused = Err("order_not_confirmed");
    let cells = [(refused, HELD), (Ok("confirmed"), BACK), (refused, BACK), (refused, BACK)];
    check_row(|id| act(id, "returns"), cells).await;
}

#[tokio::test]
async fn an_extension_runs_from_now_never_shortens_and_stops_at_a_day() {
    let app = TestApp::start().await;
    app.create_sku("sneaker", 1).await;
    let placed = app.send(hold("sneaker")).await;
    let length = |order: &Answer| moment(&order["expires_at"]) - moment(&order["created_at"]);
    let extend = async |seconds: u32| {
        app.send(act(&placed.id(), "extend").with("hold_seconds", seconds)).await
    };
    assert_eq!(length(&placed), Duration::seconds(600));

    assert_eq!(length(extend(5).await.expect(200)), Duration::seconds(600));
    extend(5).await.expect(200);
    let history = app.get(&format!("/orders/{}/events", placed.id())).await;
    assert_eq!(history["events"].as_array().unwrap().len(), 2, "only the first is recorded");
    let longer = length(extend(900).await.expect(200));
    assert!(longer > Duration::seconds(900) && longer < Duration::seconds(1500), "{longer}");
    extend(86_400).await.refused(422, "invalid_request").names("hold_seconds");
    app.finish().await;
}

#[tokio::test]
async fn a_repeated_confirm_leaves_the_order_as_it_was() {
    let app = TestApp::pair().await;
    app.create_sku("sneaker", ROUNDS).await;
    for round in 1..=ROUNDS {
        let id = app.order(hold("sneaker")).await;

        let answers = app.stampede(20, act(&id, "confirm")).await;

        assert!(answers.expect(&[("200", 20)]).iter().all(|answer| answer.body == answers[0].body));
        assert!(moment(&answers[0]["confirmed_at"]) > moment(&answers[0]["created_at"]));
        assert_eq!(answers[0]["expires_at"], json!(null));
        assert_eq!(app.counts("sneaker").await, [ROUNDS - round, 0, round]);
    }
    assert_eq!(app.events("order.confirmed").await.len(), ROUNDS as usize);
    app.finish().await;
}

#[tokio::test]
async fn a_hold_cancelled_from_twenty_connections_gives_its_units_back_once() {
    let app = TestApp::pair().await;
    app.create_sku("sneaker", 100).await;
    // With other units held, a second release would break no constraint.
    app.order(hold("sneaker").with("quantity", 80)).await;
    for _ in 0..ROUNDS {
        let id = app.order(hold("sneaker").with("quantity", 2)).await;

        app.stampede(20, act(&id, "cancel")).await.expect(&[("200", 20)]);

        assert_eq!(app.counts("sneaker").await, [20, 80, 0]);
    }
    assert_eq!(app.events("order.cancelled").await.len(), ROUNDS as usize);
    app.finish().await;
}

#[tokio::test]
async fn a_confirm_raced_against_a_cancel_has_one_winner() {
    let app = TestApp::pair().await;
    app.create_sku("sneaker", 50).await;
    let ids = app.stampede(50, hold("sneaker")).await.ids();

    let answers = app.race(ids.iter().flat_map(|id| [act(id, "confirm"), act(id, "cancel")])).await;

    for (id, both) in ids.iter().zip(answers.chunks(2)) {
        let expected = match app.status_of(id).await.as_str() {
            "confirmed" => [(200, ""), (409, "order_confirmed")],
            _ => [(409, "order_cancelled"), (200, "")],
        };
        assert_eq!([&both[0], &both[1]].map(|answer| (answer.status, answer.code())), expected);
    }
    app.finish().await;
}
