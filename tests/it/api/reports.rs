//! What a sale came to.

use serde_json::{Value, json};

use super::steps::*;
use crate::{
    service::rig::{count, left_open, sql},
    support::*,
};

impl TestApp {
    async fn report(&self, sale: &str) -> Answer {
        self.get(&format!("/sales/{sale}/report")).await.expect(200).clone()
    }

    async fn made_at(&self, order: &str) -> Value {
        self.get(&format!("/orders/{order}")).await["created_at"].clone()
    }
}

fn sums(report: &Answer) -> [i64; 3] {
    let steps = report["timeline"].as_array().unwrap();
    ["orders", "refusals", "lapses"]
        .map(|field| steps.iter().map(|step| step[field].as_i64().unwrap()).sum())
}

#[tokio::test]
async fn it_tells_what_sold_when_it_ran_out_and_who_was_turned_away_by_any_instance() {
    let mut app = TestApp::pair().await;
    app.open_sale(json!({"sale": "drop", "per_buyer_limit": 2}), &["nine", "ten"], 3).await;
    app.create_sku("sock", 1).await;
    let by = |buyer: &str, request: Request| request.with("buyer", buyer);
    let (lapsed, paid_late) =
        (app.order(by("ann", hold("ten"))).await, app.order(by("bob", hold("ten"))).await);
    for (id, action) in [
        (&lapsed, act(&lapsed, "cancel").with("final", true)),
        (&paid_late, act(&paid_late, "confirm").with("reacquire", true)),
    ] {
        app.lapse(id).await;
        app.send(action).await.expect(200);
    }
    app.order(by("cy", buy("nine").with("quantity", 2))).await;
    let last = app.order(by("di", buy("nine")).key("di")).await;

    app.stampede(40, by("ed", buy("nine").with("quantity", 2)))
        .await
        .expect(&[("409 insufficient_stock", 40)]);
    app.at(1)
        .send(by("cy", cart(&[("sock", 1), ("ten", 1), ("nine", 1)])))
        .await
        .refused(409, "buyer_limit_reached");
    let batch =
        json!({"orders": [{"sku": "ten"}, {"sku": "sock", "quantity": 2}, {"sku": "made-up"}]});
    assert_eq!(app.post("/orders/batch", batch).await["failed"], 3);
    app.order(by("di", buy("nine")).key("di")).await;
    app.send(act(&last, "returns")).await.expect(200);
    let last = app.order(by("ed", hold("nine"))).await;
    app.stop(1).await;

    let report = app.report("drop").await;
    assert_eq!(
        report["skus"],
        json!([
            {"sku": "nine", "sold": 2, "held": 1, "sold_out_at": app.made_at(&last).await,
             "refused": {"insufficient_stock": 40}, "unmet": 80, "waitlisted": 0},
            {"sku": "ten", "sold": 1, "held": 0, "sold_out_at": null,
             "refused": {"buyer_limit_reached": 1, "buyer_required": 1}, "unmet": 0, "waitlisted": 0},
        ])
    );
    let refused = json!({"insufficient_stock": 40, "buyer_limit_reached": 1, "buyer_required": 1});
    assert_eq!(
        report.fields(&["orders", "sold", "lapses", "refused", "step_seconds"]),
        json!([5, 3, 2, refused, 1])
    );
    assert_eq!(sums(&report), [5, 42, 2]);
    let pages = app.pages("/sales/drop/report?limit=1").await;
    assert_eq!(json!([pages[0]["skus"][0], pages[1]["skus"][0]]), report["skus"]);
    app.get("/sales/other/report").await.refused(404, "unknown_sale");
    app.finish().await;
}

#[tokio::test]
async fn a_sku_that_goes_on_to_another_sale_is_in_both_with_its_own_counts() {
    let app = TestApp::start().await;
    app.open_sale(json!({"sale": "spring"}), &["hat"], 1).await;
    app.create_sale(json!({"sale": "autumn"})).await;
    app.create_sku("sock", 1).await;
    let last = app.order(buy("hat")).await;
    app.patch("/skus/hat", json!({"sale": "autumn"})).await.expect(200);
    app.send(adjust("hat", json!({"delta": 9}))).await.expect(200);
    let amended = app.order(hold("sock")).await;
    app.send(amend(&amended, &[("hat", 4), ("sock", 1)])).await.expect(200);
    app.send(act(&amended, "confirm")).await.expect(200);

    for (sale, sold, sold_out_at) in
        [("spring", 1, app.made_at(&last).await), ("autumn", 4, Value::Null)]
    {
        let hat = json!({"sku": "hat", "sold": sold, "held": 0, "sold_out_at": sold_out_at, "refused": {}, "unmet": 0, "waitlisted": 0});
        assert_eq!(app.report(sale).await.fields(&["orders", "skus"]), json!([1, [hat]]));
    }
    app.finish().await;
}

#[tokio::test]
async fn it_counts_the_units_that_entries_never_got_also_of_a_sku_that_has_left() {
    let app = TestApp::start().await;
    app.open_sale(json!({"sale": "drop", "waitlist": {"offer_seconds": 600}}), &["hat"], 1).await;
    for (buyer, quantity) in [("ann", 2), ("bob", 3)] {
        let entry = json!({"sku": "hat", "buyer": buyer, "quantity": quantity});
        app.post("/sales/drop/entries", entry).await.expect(201);
    }
    let before_the_move = app.report("drop").await;
    app.patch("/skus/hat", json!({"sale": null})).await.expect(200);
    let before_the_end = app.report("drop").await;

    app.patch("/sales/drop", json!({"ends_at": from_now(-1)})).await.expect(200);
    until("it is closed", async || app.events("entry.closed").await.len() == 2).await;

    for report in [before_the_move, before_the_end, app.report("drop").await] {
        assert_eq!(
            json!([report["orders"], report["sold"], report["skus"][0]["waitlisted"]]),
            json!([0, 0, 5])
        );
    }
    app.finish().await;
}

#[tokio::test]
async fn a_hold_that_is_amended_into_another_sale_counts_only_there_as_in_the_lists() {
    let app = TestApp::start().await;
    app.open_sale(json!({"sale": "left"}), &["hat"], 1).await;
    app.open_sale(json!({"sale": "joined"}), &["sock"], 1).await;
    let id = app.order(hold("hat")).await;

    app.send(amend(&id, &[("sock", 1)])).await.expect(200);
    app.lapse(&id).await;
    until("it is swept", async || app.counts("sock").await == [1, 0, 0]).await;

    for (sale, orders) in [("left", 0), ("joined", 1)] {
        let report = app.report(sale).await;
        let listed = app.get(&format!("/orders?sale={sale}")).await;
        assert_eq!(listed["orders"].as_array().unwrap().len() as i64, orders);
        assert_eq!(report.fields(&["orders", "lapses"]), json!([orders, orders]));
        assert_eq!(sums(&report), [orders, 0, orders]);
    }
    app.finish().await;
}

#[tokio::test]
async fn a_long_timeline_has_longer_steps_and_a_part_of_it_finer_ones() {
    let app = TestApp::start().await;
    app.create_sale(json!({"sale": "drop"})).await;
    assert_eq!(
        app.report("drop").await.fields(&["orders", "skus", "timeline"]),
        json!([0, [], []])
    );
    let hours = "INSERT INTO refusals_by_second
                 SELECT 'drop', '2030-01-31 09:00Z'::timestamptz + n * interval '1 s', 2 FROM generate_series(0, 10799) n;
                 INSERT INTO sale_periods
                 SELECT sale, date_bin('10 min', at, 'epoch'), 0, 0, 0, sum(orders) FROM refusals_by_second GROUP BY 1, 2";
    sql(&app, hours).await.unwrap();

    let whole = app.report("drop").await;
    let part =
        app.get("/sales/drop/report?from=2030-01-31T10:00:00Z&to=2030-01-31T10:01:00Z").await;

    assert_eq!((&whole["step_seconds"], sums(&whole)), (&json!(60), [0, 21_600, 0]));
    assert_eq!(
        whole["timeline"][1],
        json!({"at": "2030-01-31T09:01:00Z", "orders": 0, "refusals": 120, "lapses": 0})
    );
    assert_eq!((&part["step_seconds"], sums(&part)), (&json!(1), [0, 120, 0]));
    app.finish().await;
}

#[tokio::test]
async fn refusals_do_not_wait_for_their_counts_which_are_stored_once_they_can_be() {
    let app = TestApp::start().await;
    app.open_sale(json!({"sale": "drop"}), &["hat"], 0).await;
    let psql = left_open(&app, "LOCK refusals_by_sku").await;
    app.stampede(5, buy("hat")).await.expect(&[("409 insufficient_stock", 5)]);
    let cancel = "SELECT count(pg_cancel_backend(pid)) FROM pg_stat_activity
                  WHERE datname = current_database() AND wait_event = 'relation'";
    until("storing them has failed", async || count(&app, cancel).await == 1).await;
    app.stampede(5, buy("hat")).await.expect(&[("409 insufficient_stock", 5)]);

    psql.rollback().await.unwrap();

    assert_eq!(app.report("drop").await["refused"], json!({"insufficient_stock": 10}));
    app.finish().await;
}
