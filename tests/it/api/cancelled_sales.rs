//! Calling a sale off.

use serde_json::json;

use super::steps::*;
use crate::{
    service::rig::{count, stall, start, two_holders},
    support::*,
};

fn join(buyer: &str, sku: &str) -> Request {
    post("/sales/gig/entries", json!({"buyer": buyer, "sku": sku}))
}

fn reacquire(id: &str) -> Request {
    act(id, "confirm").with("reacquire", true)
}

#[tokio::test]
async fn its_holds_and_entries_end_and_its_confirmed_orders_stay() {
    let app = TestApp::builder().keys().start().await;
    let rules = json!({"sale": "gig", "waitlist": {"offer_seconds": 600}});
    app.open_sale(rules, &["seat"], 9).await;
    app.create_sku_with(json!({"sku": "box", "stock": 1, "sale": "gig"})).await;
    app.create_sku("shirt", 9).await;
    app.send(allocate("press", &[("seat", 2)])).await.expect(201);
    let paid = app.order(buy("seat").with("quantity", 3)).await;
    let shirt = app.order(buy("shirt")).await;
    let outside = app.order(hold("shirt")).await;
    let mixed = app.order(cart(&[("seat", 1), ("shirt", 2)]).with("hold_seconds", 600)).await;
    let lapsed = app.order(hold("seat")).await;
    app.lapse(&lapsed).await;
    let offered = app.send(join("ann", "box")).await.expect(201).id();
    let waiting = app.send(join("bob", "box")).await.expect(201).id();
    app.until_shown(&format!("/entries/{offered}"), "/status", json!("offered")).await;
    assert_eq!(app.get("/stock/seat").await["state"], "on_sale");
    app.send(cancel_sale("gig").bearer(SHOP_KEY)).await.refused(403, "forbidden");
    app.send(cancel_sale("none")).await.refused(404, "unknown_sale");
    app.send(cancel_sale("gig").with("undo", true)).await.refused(422, "invalid_request");

    assert_eq!(app.send(cancel_sale("gig")).await.expect(200)["cancelled"], true);

    assert_eq!(app.status_of(&mixed).await, "cancelled");
    assert_eq!(app.counts("shirt").await, [7, 1, 1]);
    assert_eq!(app.counts("box").await, [1, 0, 0]);
    for entry in [&offered, &waiting] {
        assert_eq!(app.get(&format!("/entries/{entry}")).await["status"], "closed");
    }
    until("both are told", async || app.events("entry.closed").await.len() == 2).await;
    app.until_shown("/stock/seat", "/state", json!("ended")).await;
    assert_eq!(column(&app.get("/sales?ended=true").await["sales"], "sale"), ["gig"]);

    app.patch("/sales/gig", json!({"cancelled": false})).await.refused(422, "invalid_request");
    app.patch("/sales/gig", json!({"ends_at": from_now(3000)})).await.expect(200);
    for request in [
        buy("seat"),
        buy("seat").key("k"),
        buy("seat").with("allocation", "press"),
        join("bob", "seat"),
        act(&mixed, "confirm"),
        act(&mixed, "extend").with("hold_seconds", 60),
        amend(&mixed, &[("shirt", 1)]),
        amend(&outside, &[("seat", 1)]),
        reacquire(&lapsed),
        exchange(&shirt, &[("seat", 1)]),
        exchange(&paid, &[("box", 1)]),
    ] {
        assert_eq!(app.send(request).await.refused(409, "sale_cancelled")["sale"], "gig");
    }
    for request in [
        cancel_sale("gig"),
        act(&paid, "confirm"),
        act(&outside, "confirm"),
        act(&paid, "returns").with("items", lines(&[("seat", 1)])),
        transfer(&paid, "cat"),
        exchange(&paid, &[("seat", 1), ("shirt", 1)]),
    ] {
        app.send(request).await.expect(200);
    }
    assert_eq!(app.events("sale.cancelled").await.len(), 1);
    assert_eq!(app.events("order.cancelled").await.len(), 2);

    // A raffle that is yet to open.
    let list = json!({"offer_seconds": 600, "wait_for_value": true});
    let raffle = json!({"sale": "raffle", "starts_at": from_now(3000), "waitlist": list});
    app.open_sale(raffle, &["cap", "hat"], 1).await;
    let entry = json!({"buyer": "ann", "choices": lines(&[("cap", 1), ("hat", 1)])});
    app.post("/sales/raffle/entries", entry).await.expect(201);
    app.send(cancel_sale("raffle")).await.expect(200);
    until("its entry is told", async || app.events("entry.closed").await.len() == 3).await;
    app.finish().await;
}

#[tokio::test]
async fn nothing_is_confirmed_after_it_among_confirms_reacquires_and_offers_or_after_a_crash() {
    let (mut app, proxy) = two_holders().await;
    let rules = json!({"sale": "gig", "waitlist": {"offer_seconds": 600, "max_offers": 3}});
    app.open_sale(rules, &["seat", "box"], 50).await;
    let holds = Vec::from_iter(app.stampede(40, hold("seat")).await.ids());
    for id in &holds[..10] {
        app.run_out(id).await;
    }
    app.race((0..20).map(|buyer| join(&format!("fan {buyer}"), "box"))).await;
    until("three have offers", async || app.events("entry.offered").await.len() == 3).await;
    until("ten have lapsed", async || app.events("order.expired").await.len() == 10).await;
    let offers = column(&json!(app.events("entry.offered").await), "order_id");
    let orders = Vec::from_iter(holds.iter().chain(&offers));

    // One confirm was decided while the sale was on, and its commit arrives when it is off.
    let (gate, stale) = stall(&proxy, &app, act(&holds[39], "confirm")).await;
    // The rows stay locked, so that the holds outlive the cancellation and the instance that took it.
    let locked = "SELECT FROM orders WHERE id = ANY ($1::uuid[]) FOR UPDATE";
    let mut psql = app.db().begin().await.unwrap();
    sqlx::query(locked).bind(&holds[30..39]).execute(&mut *psql).await.unwrap();
    let rivals = holds[..30].iter().chain(&offers);
    let rivals = Vec::from_iter(rivals.map(|id| start(app.at(1), reacquire(id))));
    let client = app.at(1).clone();
    let cancelling = tokio::spawn(async move { client.try_send(cancel_sale("gig")).await });
    let is_off = "SELECT count(*) FROM sales WHERE cancelled";
    until("it is off", async || count(&app, is_off).await == 1).await;
    gate.release();
    stale.await.unwrap().refused(409, "sale_cancelled");
    let mut confirmed = 0;
    for rival in rivals {
        match rival.await.unwrap() {
            answer if answer.status == 200 => confirmed += 1,
            answer => _ = answer.refused(409, "sale_cancelled"),
        }
    }
    app.kill(1).await;
    assert!(cancelling.await.unwrap().is_err(), "it was answered with holds still open");
    psql.rollback().await.unwrap();

    let late = app.race(orders.iter().map(|id| reacquire(id))).await;

    late.expect(&[("200", confirmed), ("409 sale_cancelled", orders.len() - confirmed)]);
    let open = "SELECT (SELECT count(*) FROM orders WHERE status = 'held')
                     + (SELECT count(*) FROM entries WHERE status IN ('waiting', 'offered'))";
    until("it is wound down", async || count(&app, open).await == 0).await;
    let kinds = column(&json!(app.feed().await), "type");
    let mut since = kinds.iter().skip_while(|kind| *kind != "sale.cancelled").skip(1);
    assert!(since.all(|kind| kind == "order.cancelled" || kind == "entry.closed"), "{kinds:?}");
    app.finish().await;
}
