//! A switchover that leaves the old primary up, and read-only.

use flashstock::internals::local::{Postgres, Proxy};
use sqlx::{Executor, PgPool};

use super::sells;
use crate::{servers::scratch, starters::Replication, support::*};

#[tokio::test]
async fn readiness_fails_while_no_order_can_commit_and_every_pool_follows() {
    let folder = scratch();
    let old = Postgres::start(&folder.path().join("old"), &[]).await.unwrap();
    let (address, url) = Proxy::before(&old.url()).unwrap();
    let app = TestApp::builder().database_url(&url).start().await;
    sells(&app).await;
    let new = old.standby(&folder.path().join("new")).await.unwrap();

    let admin = PgPool::connect(&old.url()).await.unwrap();
    admin.execute("ALTER SYSTEM SET default_transaction_read_only = on").await.unwrap();
    admin.execute("SELECT pg_reload_conf()").await.unwrap();
    until("it is not ready", async || app.get("/readyz").await.status == 503).await;
    let audit = app.command(&["audit"]).output().await.unwrap();
    assert!(audit.status.success(), "an audit needs no writes");

    old.wait_for_standby().await.unwrap();
    new.promote().await.unwrap();
    address.retarget(new.addr());
    until("it is ready", async || app.get("/readyz").await.status == 200).await;
    sells(&app).await;
    app.finish().await;
}
