//! A limit check costs the same whatever the buyer has bought before.

use serde_json::json;
use sqlx::{Connection, PgConnection};

use super::rig::hold;
use crate::support::*;

const HISTORY: &str = "
    INSERT INTO orders (id, created_at, confirmed_at, status, buyer, skus, quantities, sales)
    SELECT gen_random_uuid(), now(), now(), 'confirmed', 'guest', '{sneaker}', '{1}', '{drop}'
    FROM generate_series(1, 20000);
    UPDATE stock SET stock = stock - 20000, sold = 20000;
    INSERT INTO buyer_totals VALUES ('drop', 'guest', 20000);
    INSERT INTO sale_counts VALUES ('drop', 'sneaker', 0, 0, 20000, now(), now());
    INSERT INTO sale_timeline VALUES ('drop', date_trunc('second', now()), 0, 20000, 0);
    ANALYZE orders";

/// Stops the instance, since a backend has surely reported its reads only when it has ended.
async fn orders_read(app: &mut TestApp, psql: &mut PgConnection) -> i64 {
    app.stop(0).await;
    let mut ask = async |query| sqlx::query_scalar(query).fetch_one(&mut *psql).await.unwrap();
    let clients = "SELECT count(*) FROM pg_stat_activity
                   WHERE datname = current_database() AND backend_type = 'client backend'";
    until("its backends have ended", async || ask(clients).await == 1_i64).await;
    ask("SELECT seq_tup_read + idx_tup_fetch FROM pg_stat_user_tables WHERE relname = 'orders'")
        .await
}

#[tokio::test]
async fn a_buyers_earlier_orders_count_and_are_not_read() {
    let mut app = TestApp::start().await;
    let mut psql = PgConnection::connect(app.database_url()).await.unwrap();
    app.open_sale(json!({"sale": "drop", "per_buyer_limit": 20_001}), &["sneaker"], 30_000).await;
    sqlx::raw_sql(HISTORY).execute(&mut psql).await.unwrap();
    let guest = || hold("sneaker").with("buyer", "guest");

    let id = app.order(guest()).await;
    app.send(guest()).await.refused(409, "buyer_limit_reached");
    app.send(act(&id, "cancel")).await.expect(200);
    app.order(guest()).await;

    let read = orders_read(&mut app, &mut psql).await;
    assert!(read < 100, "{read} orders were read");
    app.restart(0).await;
    app.audit().await;
    assert!(orders_read(&mut app, &mut psql).await >= 20_000, "the count misses the audit's reads");
}
