//! What a list costs those who are not on it, counted in work and not in time.

use flashstock::internals::local::Proxy;

use super::*;
use crate::{
    servers,
    service::rig::{COMMIT, LONG_LEASE, count, rows_read, sql},
};

const MANY: usize = 200;
/// Changes if a sale's row is written. A pause stirs a list, which cannot come to rest until it runs again.
const VERSIONS: &str = "SELECT bit_xor(version) FROM sales WHERE NOT paused";
const WITH_A_STEP_TO_COME: &str = "SELECT count(*) FROM sales WHERE due_at IS NOT NULL";

impl TestApp {
    async fn until_no_step_is_to_come(&self) {
        until("no step is to come", async || count(self, WITH_A_STEP_TO_COME).await == 0).await;
    }

    async fn create_all(&self, requests: impl IntoIterator<Item = Request>) {
        let answers = self.race(requests).await;
        answers.expect(&[("201", answers.len())]);
    }
}

#[tokio::test]
async fn a_purchase_pays_nothing_for_the_other_skus_that_a_list_waits_for() {
    let mut app = TestApp::start().await;
    app.open_sale(with(queue(), "max_offers", json!(1)), &["sock"], 10).await;
    let skus = Vec::from_iter((0..MANY).map(|n| format!("hat-{n}")));
    let sold_out = |sku: &String| post("/skus", json!({"sku": sku, "stock": 0, "sale": "drop"}));
    app.create_all(skus.iter().map(sold_out)).await;
    app.create_all(skus.iter().map(|sku| join(sku, sku))).await;
    app.until_no_step_is_to_come().await;
    let searched = ["places", "entered_skus"];

    let versions = count(&app, VERSIONS).await;
    let before = rows_read(&mut app, &searched).await;
    app.order(buy("sock")).await;
    assert_eq!(rows_read(&mut app, &searched).await, before);
    assert_eq!(count(&app, VERSIONS).await, versions);

    // The second fits, and must wait for the first one's offer to end, so the list cannot rest.
    app.supply("hat-0", 1).await;
    app.until_shown("/totals", "/offered", json!(1)).await;
    app.supply("hat-1", 1).await;
    let before = rows_read(&mut app, &searched).await;
    app.order(buy("sock")).await;
    let read = rows_read(&mut app, &searched).await - before;
    assert!(read < 20, "{read} rows were read");
    app.send(buy("hat-1")).await.refused(409, "waitlist_first");
    app.finish().await;
}

#[tokio::test]
async fn entries_whose_buyers_are_at_their_limit_are_passed_over_together() {
    let mut app = TestApp::start().await;
    app.open_sale(queue(), &["hat", "sock"], 0).await;
    app.change_sale(json!({"per_buyer_limit": 1})).await;
    app.supply("sock", MANY as i64).await;
    let entries = app.enter_many(MANY, "hat").await;
    let socks = app.race((0..MANY).map(|n| buy("sock").with("buyer", format!("hat-{n}")))).await;
    socks.expect(&[("201", MANY)]);
    app.until_no_step_is_to_come().await;
    let searched = ["places", "buyer_totals"];
    // Or else the first search meets the index entries of the places as they were.
    sql(&app, "VACUUM (INDEX_CLEANUP ON) places").await.unwrap();
    let before = rows_read(&mut app, &searched).await;

    app.supply("hat", 2).await;
    app.order(buy("hat").with("buyer", "passer-by")).await;
    app.until_no_step_is_to_come().await;

    let read = rows_read(&mut app, &searched).await - before;
    assert!(read < MANY as i64 / 2, "{read} rows were read");
    app.send(act(&socks[7].id(), "returns")).await.expect(200);
    app.offer_of(&entries[7]).await;
    app.finish().await;
}

#[tokio::test]
async fn lists_that_open_together_keep_to_the_jobs_share_of_the_queue() {
    const QUEUE: u32 = 1024;
    let url = servers::database().await;
    let (proxy, detour) = Proxy::before(&url).unwrap();
    let app = TestApp::builder().database_url(&url).settings(move |_, settings| {
        settings.database_url = detour.clone();
        settings.lock_lease = LONG_LEASE;
        settings.queue_others = QUEUE;
    });
    let app = app.start().await;
    let sales = Vec::from_iter((0..30).map(|n| format!("drop-{n}")));
    app.create_all(sales.iter().map(|it| post("/sales", raffle()).with("sale", it))).await;
    let prize = |sale: &String| post("/skus", json!({"sku": sale, "stock": 1, "sale": sale}));
    app.create_all(sales.iter().map(prize)).await;
    let entry =
        |sale: &String| post(&format!("/sales/{sale}/entries"), json!({"buyer": 1, "sku": sale}));
    app.create_all(sales.iter().map(entry)).await;
    let mut first_step = proxy.hold_request(COMMIT);

    sql(&app, "UPDATE sales SET starts_at = now(), due_at = now()").await.unwrap();

    first_step.reached().await;
    let queued = app.get("/readyz").await["queued"].as_u64().unwrap();
    assert!((1..=u64::from(QUEUE / 4)).contains(&queued), "{queued} places are taken");
    first_step.release();
    app.until_shown("/totals", "/offered", json!(sales.len())).await;
    app.finish().await;
}

#[tokio::test]
async fn an_idle_list_has_no_step_to_come_and_a_purchase_of_its_part_leaves_it_alone() {
    let app = TestApp::start().await;
    app.create_sku("floor", 5).await;
    let waits_for_value = with(queue(), "wait_for_value", json!(true));
    for (sale, rules, change) in [
        ("running", queue(), json!({})),
        ("paused", queue(), json!({"paused": true})),
        ("ended", queue(), json!({"ends_at": from_now(-3600)})),
        ("undrawn", waits_for_value, json!({"ends_at": from_now(-3600)})),
    ] {
        app.send(post("/sales", rules).with("sale", sale)).await.expect(201);
        let table = json!({"sku": sale, "sale": sale, "uses": lines(&[("floor", 10)])});
        app.create_sku_with(table).await;
        let entry = json!({"buyer": "ann", "sku": sale});
        app.post(&format!("/sales/{sale}/entries"), entry).await.expect(201);
        app.patch(&format!("/sales/{sale}"), change).await.expect(200);
    }
    // The first purchase has the part forget the ended sales, which stirs the rest once.
    app.order(buy("floor")).await;

    app.until_no_step_is_to_come().await;
    let versions = count(&app, VERSIONS).await;
    app.order(buy("floor")).await;

    assert_eq!(count(&app, VERSIONS).await, versions);
    assert_eq!(count(&app, WITH_A_STEP_TO_COME).await, 0);
    app.supply("floor", 7).await;
    app.until_shown("/totals?sale=running", "/offered", json!(1)).await;
    app.finish().await;
}
