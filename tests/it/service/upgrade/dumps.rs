//! What a release stored opens in every later one. `tests/releases/` has a dump from each.

use std::{
    fs,
    path::{Path, PathBuf},
};

use flashstock::internals::local::Postgres;
use serde_json::json;
use tokio::process::Command;

use crate::{servers, service::rig::*, support::*};

fn releases() -> PathBuf {
    [env!("CARGO_MANIFEST_DIR"), "tests", "releases"].iter().collect()
}

fn cart() -> Request {
    let items = json!([{"sku": "运动鞋 42", "quantity": 3}, {"sku": "007"}]);
    order(json!({"items": items, "buyer": "ann", "reference": "cart-1"})).key("ann's cart")
}

fn partial_return(id: &str) -> Request {
    act(id, "returns").with("items", json!([{"sku": "运动鞋 42"}])).key("ann's return")
}

fn restock() -> Request {
    post("/skus/007/adjustments", json!({"delta": 5, "reason": "delivery"})).key("delivery 1")
}

async fn run(command: &mut Command) -> Vec<u8> {
    let output = command.output().await.unwrap();
    assert!(output.status.success(), "{output:?}");
    output.stdout
}

/// Not yet migrated, so with no instance.
async fn restore(dump: &Path) -> TestApp {
    let url = servers::database().await;
    let mut psql = Command::new(Postgres::program("psql").unwrap());
    run(psql.args(["-X", "-v", "ON_ERROR_STOP=1", "-d", &url, "-f"]).arg(dump)).await;
    TestApp::builder().instances(0).database_url(&url).start().await
}

#[tokio::test]
async fn every_releases_dump_migrates_balances_and_remembers_its_keys() {
    let dumps = Vec::from_iter(fs::read_dir(releases()).unwrap().map(|file| file.unwrap().path()));
    assert!(!dumps.is_empty());
    for dump in dumps {
        let stopped = restore(&dump).await;
        run(&mut stopped.command(&["migrate"])).await;
        run(&mut stopped.command(&["audit"])).await;
        assert_eq!(count(&stopped, "SELECT count(DISTINCT status) FROM orders").await, 4);

        let anns_total = "SELECT units FROM buyer_totals WHERE (sale, buyer) = ('drop', 'ann')";
        assert_eq!(count(&stopped, anns_total).await, 2);

        let app = TestApp::builder().database_url(stopped.database_url()).start().await;
        until("the old hold has lapsed", async || app.counts("007").await == [13, 0, 2]).await;
        let replayed = async |request| {
            let answer = app.send(request).await;
            assert_eq!(answer.header("idempotent-replayed"), Some("true"), "{}", answer.text);
            answer
        };
        let anns = replayed(cart()).await;
        assert_eq!(anns["items"][0], json!({"sku": "运动鞋 42", "quantity": 3, "returned": 1}));
        replayed(partial_return(anns["id"].as_str().unwrap())).await;
        replayed(restock()).await;
        assert_eq!(app.get("/orders?sale=drop").await["orders"], json!([anns.body]));
        assert_eq!(app.get("/events").await["next"], "15");
        let feed = app.get("/events").await["events"].clone();
        assert_eq!(feed[4]["items"][0], json!({"sku": "运动鞋 42", "quantity": 3}));

        let history = app.get(&format!("/orders/{}/events", anns.id())).await;
        assert_eq!(history["events"], json!([feed[4], feed[5]]));
        let ledger = app.get("/skus/007/adjustments").await["adjustments"].clone();
        assert_eq!(
            json!([ledger[0]["reason"], ledger[0]["actor"], ledger[1]["delta"]]),
            json!(["delivery", null, 10])
        );
        assert_eq!(app.get("/sales/drop/report").await["skus"][0]["sold"], 2);

        let again = || buy("运动鞋 42").with("buyer", "ann");
        app.order(again()).await;
        app.send(again()).await.refused(409, "buyer_limit_reached");
        assert_eq!(app.counts("运动鞋 42").await, [17, 0, 3]);
        app.post("/buyers/ann/erase", json!({})).await.expect(200);
        assert!(!app.get("/events").await.text.contains("ann"));
        app.finish().await;
    }
}

#[tokio::test]
async fn a_stored_hold_can_be_amended_and_its_events_stay_as_they_were() {
    let stopped = restore(&releases().join("0.1.0.sql")).await;
    let revive =
        "UPDATE orders SET created_at = now(), expires_at = now() + '1 hour' WHERE status = 'held'";
    sql(&stopped, revive).await.unwrap();
    let app = TestApp::builder().database_url(stopped.database_url()).start().await;
    let (hold, feed) = (app.get("/orders?status=held").await, app.get("/events").await);
    let amend = act(hold["orders"][0]["id"].as_str().unwrap(), "amend");

    app.send(amend.with("items", json!([{"sku": "007", "quantity": 4}]))).await.expect(200);

    assert_eq!(
        app.get(&format!("/events?limit={}", feed["next"].as_str().unwrap())).await.body,
        feed.body
    );
    app.finish().await;
}

#[tokio::test]
async fn a_count_of_earlier_totals_that_is_cut_off_can_be_run_again() {
    let app = restore(&releases().join("0.1.0.sql")).await;
    let buyers = "
        INSERT INTO orders (id, created_at, confirmed_at, status, buyer, skus, quantities, sales)
        SELECT gen_random_uuid(), now(), now(), 'confirmed', 'b' || n, '{007}', '{1}', '{drop}'
        FROM generate_series(10001, 16000) n;
        INSERT INTO adjustments (sku, delta, at) VALUES ('007', 6000, now());
        UPDATE skus SET supplied = supplied + 6000 WHERE sku = '007';
        UPDATE stock SET sold = sold + 6000 WHERE sku = '007'";
    sql(&app, buyers).await.unwrap();
    sqlx::migrate!().run_to(4, app.db()).await.unwrap();
    let last_buyer = left_open(&app, "INSERT INTO buyer_totals VALUES ('drop', 'b16000', 0)").await;

    let cut_off = "SELECT count(pg_terminate_backend(pid)) FROM pg_stat_activity
                   WHERE datname = current_database() AND wait_event = 'transactionid'";
    let cutting = until("it waits in its last part", async || count(&app, cut_off).await == 1);
    let (first_run, ()) = tokio::join!(app.command(&["migrate"]).output(), cutting);
    assert!(!first_run.unwrap().status.success());
    last_buyer.rollback().await.unwrap();
    let units = "SELECT coalesce(sum(units), 0)::bigint FROM buyer_totals";
    assert!((1..6002).contains(&count(&app, units).await));
    // An old instance sells on: one buyer has been counted, and the other not yet.
    let returns = "UPDATE orders SET returned = '{1}' WHERE buyer IN ('b10001', 'b16000');
                   UPDATE stock SET stock = stock + 2, sold = sold - 2 WHERE sku = '007'";
    sql(&app, returns).await.unwrap();

    run(&mut app.command(&["migrate"])).await;

    assert_eq!(count(&app, units).await, 6000);
    run(&mut app.command(&["audit"])).await;
}

#[tokio::test]
async fn a_build_of_the_buyers_index_that_is_cut_off_leaves_nothing_behind() {
    let app = restore(&releases().join("0.1.0.sql")).await;
    sqlx::migrate!().run_to(6, app.db()).await.unwrap();
    let writer = left_open(&app, "UPDATE orders SET reacquired = reacquired").await;

    let cut_off = "SELECT count(pg_terminate_backend(pid)) FROM pg_stat_activity
                   WHERE datname = current_database() AND wait_event = 'virtualxid'";
    let cutting = until("it waits for the writer", async || count(&app, cut_off).await == 1);
    let (first_run, ()) = tokio::join!(app.command(&["migrate"]).output(), cutting);
    assert!(!first_run.unwrap().status.success());
    writer.rollback().await.unwrap();
    let unfinished = "SELECT count(*) FROM pg_index WHERE NOT indisvalid";
    assert_eq!(count(&app, unfinished).await, 1);

    run(&mut app.command(&["migrate"])).await;

    assert_eq!(count(&app, unfinished).await, 0);
    let on_buyers =
        "SELECT count(*) FROM pg_indexes WHERE tablename = 'orders' AND indexdef ~ 'buyer'";
    assert_eq!(count(&app, on_buyers).await, 1);
}

#[tokio::test]
#[ignore = "writes this version's dump; run it once for each release"]
async fn record_this_release() {
    let app = TestApp::start().await;
    app.create_sale(
        json!({"sale": "drop", "per_buyer_limit": 3, "starts_at": "2020-01-01T09:00:00Z"}),
    )
    .await;
    app.create_sku_with(json!({"sku": "运动鞋 42", "stock": 20, "sale": "drop", "segments": 3}))
        .await;
    app.create_sku("007", 10).await;
    app.send(restock()).await.expect(200);
    app.send(partial_return(&app.order(cart()).await)).await.expect(200);
    let hold = async |seconds| app.order(buy("007").with("hold_seconds", seconds)).await;
    app.send(act(&hold(600).await, "cancel")).await.expect(200);
    let (paid_late, _abandoned) = (hold(1).await, hold(1).await);
    until("the holds have lapsed", async || app.counts("007").await[1] == 0).await;
    app.send(act(&paid_late, "confirm").with("reacquire", true)).await.expect(200);
    hold(5).await;
    let url = app.database_url().to_owned();
    app.finish().await;

    let mut pg_dump = Command::new(Postgres::program("pg_dump").unwrap());
    let dump = String::from_utf8(run(pg_dump.args(["--no-owner", "-d", &url])).await).unwrap();
    // Older clients do not know these two commands.
    let known =
        dump.lines().filter(|l| !l.starts_with("\\restrict") && !l.starts_with("\\unrestrict"));
    let file = releases().join(concat!(env!("CARGO_PKG_VERSION"), ".sql"));
    assert!(!file.exists(), "a release's dump is never rewritten");
    fs::write(file, Vec::from_iter(known).join("\n")).unwrap();
}
