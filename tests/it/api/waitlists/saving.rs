//! Units that are saved for the first entry that they are too few for.

use super::*;
use crate::service::rig::sql;

fn saving_list() -> Value {
    with(queue(), "save_seconds", json!(600))
}

impl TestApp {
    async fn enter_for(&self, buyer: &str, sku: &str, quantity: i64) -> String {
        self.send(join(buyer, sku).with("quantity", quantity)).await.expect(201).id()
    }

    /// Waits until there have been that many, and gives the last.
    async fn save_number(&self, number: usize) -> Value {
        until("it is saved", async || self.events("entry.saving").await.len() >= number).await;
        let mut saves = self.events("entry.saving").await;
        assert_eq!(saves.len(), number, "{saves:?}");
        saves.pop().unwrap()
    }

    /// Stands in for the wait.
    async fn run_out_saves(&self) {
        let older =
            "UPDATE sales SET version = version + 1, due_at = now(), waitlist_state.saves = ARRAY(
            SELECT (sku, rank, since - interval '600 s', is_over)::waitlist_save
            FROM unnest((waitlist_state).saves))";
        sql(self, older).await.unwrap();
    }
}

#[tokio::test]
async fn seats_that_come_back_one_at_a_time_serve_the_couples_or_go_on_sale_in_time() {
    let app = TestApp::pair().await;
    app.open_sale(saving_list(), &["seat"], 7).await;
    let sold = app.stampede(7, buy("seat")).await.ids();
    let mut couples = Vec::new();
    for number in 0..5 {
        couples.push(app.enter_for(&format!("couple {number}"), "seat", 2).await);
    }

    for id in &sold {
        let mut requests = vec![buy("seat"); 9];
        requests[4] = act(id, "returns");
        assert_eq!(app.race(requests).await.created(), 0);
        assert_eq!(app.stampede(2, buy("seat")).await.created(), 0);
    }

    app.offer_of(&couples[2]).await;
    assert_eq!(app.entries_that_are("offered").await, couples[..3]);
    let is_saved = async || {
        app.events("entry.saving").await.pop().is_some_and(|it| it["entry_id"] == couples[3])
    };
    until("the seventh is saved", is_saved).await;
    app.stampede(4, buy("seat")).await.expect(&[("409 waitlist_first", 4)]);

    app.change_sale(json!({"waitlist": {"offer_seconds": 600, "save_seconds": 1}})).await;
    app.until_shown("/stock/seat?fresh=true", "/waitlist_first", json!(false)).await;
    app.stampede(4, buy("seat")).await.expect(&[("201", 1), ("409 insufficient_stock", 3)]);
    assert_eq!(app.entries_that_are("waiting").await, couples[3..]);
    app.finish().await;
}

#[tokio::test]
async fn those_behind_wait_until_the_time_is_up_and_a_new_save_needs_a_new_cause() {
    let app = TestApp::start().await;
    app.open_sale(saving_list(), &["seat", "box"], 9).await;
    app.order(cart(&[("seat", 9), ("box", 9)])).await;
    // More than there ever were.
    app.enter_for("coach", "seat", 50).await;
    let four = app.enter_for("four", "seat", 4).await;
    let three = app.enter_for("three", "seat", 3).await;
    let single = app.enter("single", "seat").await;
    let flexible = app.send(choose("flexible", &[("seat", 1), ("box", 1)])).await.id();

    app.supply("seat", 2).await;

    let save = app.save_number(1).await;
    assert_eq!(json!([save["entry_id"], save["saved_sku"]]), json!([four, "seat"]));
    assert_eq!((moment(&save["saved_until"]) - moment(&save["at"])).whole_seconds(), 600);
    app.supply("box", 1).await;
    app.offer_of(&flexible).await;
    assert_eq!(app.counts("seat").await[0], 2);

    app.run_out_saves().await;
    app.offer_of(&single).await;
    app.order(buy("seat")).await;

    // The stock has been 0.
    app.supply("seat", 1).await;
    app.send(buy("seat")).await.refused(409, "waitlist_first");
    assert_eq!(app.save_number(2).await["entry_id"], four);

    // Another entry is first.
    app.send(leave(&four)).await.expect(200);
    app.send(buy("seat")).await.refused(409, "waitlist_first");
    assert_eq!(app.save_number(3).await["entry_id"], three);
    app.send(leave(&three)).await.expect(200);
    app.order(buy("seat")).await;
    app.finish().await;
}

#[tokio::test]
async fn a_shared_part_is_saved_from_orders_outside_the_sale() {
    let app = TestApp::start().await;
    app.open_gig(4, 9).await;
    app.create_sale(saving_list()).await;
    app.patch("/skus/family", json!({"sale": "drop"})).await.expect(200);
    let sold = app.stampede(4, buy("standard")).await.ids();
    let family = app.enter("family", "family").await;

    for (back, id) in (1..).zip(&sold) {
        app.send(act(id, "returns")).await.expect(200);
        assert_eq!(app.send(buy("standard")).await.status, 409);
        if back == 2 {
            assert_eq!(app.save_number(1).await["saved_sku"], "floor");
            app.until_shown("/stock/standard", "/waitlist_first", json!(true)).await;
        }
    }

    app.offer_of(&family).await;
    app.finish().await;
}
