//! A migration that is cut off can be run again.

use super::dumps::{restore, run};
use crate::{service::rig::*, support::*};

#[tokio::test]
async fn a_count_of_earlier_totals_that_is_cut_off_can_be_run_again() {
    let app = restore(1).await;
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

    run(&mut app.command(&["migrate"])).await;

    assert_eq!(count(&app, units).await, 6002);
    run(&mut app.command(&["audit"])).await;
}

#[tokio::test]
async fn a_build_of_the_buyers_index_that_is_cut_off_leaves_nothing_behind() {
    let app = restore(1).await;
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
        "SELECT count(*) FROM pg_indexes WHERE tablename = 'orders' AND indexdef ~ ' buyer'";
    assert_eq!(count(&app, on_buyers).await, 1);
}

#[tokio::test]
async fn a_count_of_the_sales_that_is_cut_off_leaves_the_earlier_format_whole() {
    let app = restore(2).await;
    let last_table = left_open(&app, "SELECT FROM leases").await;

    let cut_off = "SELECT count(pg_terminate_backend(pid)) FROM pg_stat_activity
                   WHERE datname = current_database() AND wait_event = 'relation'";
    let cutting = until("it waits for its last table", async || count(&app, cut_off).await == 1);
    let (first_run, ()) = tokio::join!(app.command(&["migrate"]).output(), cutting);
    assert!(!first_run.unwrap().status.success());
    last_table.rollback().await.unwrap();
    assert_eq!(count(&app, "SELECT max(version) FROM _sqlx_migrations").await, 12);
    assert!(count(&app, "SELECT count(*) FROM sku_terms").await > 0);

    run(&mut app.command(&["migrate"])).await;

    assert!(count(&app, "SELECT sum(sold)::bigint FROM sale_counts").await > 0);
    run(&mut app.command(&["audit"])).await;
}
