//! While a backup runs, Postgres keeps the index entries of the holds that have ended.

use super::*;

const BACKUP: &str = "SET TRANSACTION ISOLATION LEVEL REPEATABLE READ; SELECT";
const ENDED_HOLDS: &str = "
    INSERT INTO orders (id, created_at, expires_at, status, hold_seconds, skus, quantities)
    SELECT gen_random_uuid(), now() - interval '1 hour', now() - interval '1 min', 'held', 1, '{sock}', '{1}'
    FROM generate_series(1, 6000);
    DELETE FROM orders WHERE skus = '{sock}'";
/// Notes how many entries the last load has passed in its search for lapsed holds.
const COUNT_PASSED: &str = "
    CREATE SEQUENCE passed MINVALUE 0 START 1000000;
    ALTER FUNCTION any_lapsed RENAME TO uncounted;
    CREATE FUNCTION any_lapsed(floor timestamptz, at timestamptz) RETURNS boolean LANGUAGE plpgsql STRICT AS $$
    DECLARE
        earlier bigint := pg_stat_get_xact_tuples_returned('holds_by_expiry'::regclass);
        answer boolean := uncounted(floor, at);
    BEGIN
        PERFORM setval('passed', pg_stat_get_xact_tuples_returned('holds_by_expiry'::regclass) - earlier);
        RETURN answer;
    END $$";

#[tokio::test]
async fn purchases_do_not_pass_them_and_a_hold_that_lands_among_them_is_still_swept() {
    let app = TestApp::start().await;
    app.create_sku("sneaker", 1_000_000).await;
    app.create_sku("hat", 1).await;
    let late = app.order(hold("hat")).await;
    sql(&app, COUNT_PASSED).await.unwrap();
    let backup = left_open(&app, BACKUP).await;
    sql(&app, ENDED_HOLDS).await.unwrap();

    until("a purchase passes none of them", async || {
        app.order(buy("sneaker")).await;
        count(&app, "SELECT last_value FROM passed").await == 0
    })
    .await;
    assert_eq!(count(&app, "SELECT passed FROM first_overdue('epoch')").await, 6000);

    // As if another role's commit had long waited for a standby.
    let lapsed_long_ago =
        format!("UPDATE orders SET expires_at = now() - interval '10 min' WHERE id = '{late}'");
    sql(&app, &lapsed_long_ago).await.unwrap();
    until("it is swept", async || app.counts("hat").await == [1, 0, 0]).await;
    backup.rollback().await.unwrap();
    app.finish().await;
}
