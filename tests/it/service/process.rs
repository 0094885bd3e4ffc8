//! Starting up, and what the logs say and never say.

use flashstock::internals::local::{Postgres, free_port};
use futures_util::future::join_all;
use serde_json::Value;

use super::rig::*;
use crate::{servers, support::*};

#[tokio::test]
async fn several_may_migrate_an_empty_database_at_once() {
    let app = TestApp::builder().instances(0).start().await;

    let runs = join_all((0..4).map(|_| app.command(&["migrate"]).output())).await;

    for run in runs.into_iter().map(Result::unwrap) {
        assert!(run.status.success(), "{}", String::from_utf8_lossy(&run.stderr));
    }
    assert_eq!(count(&app, "SELECT count(*) FROM installation").await, 1);
}

#[tokio::test]
async fn the_first_order_finds_its_connection_prepared() {
    let app = TestApp::builder().instances(0).start().await;

    let _served = Served::start(&app, &[]).await;

    let prepared = "SELECT count(*) FROM pg_stat_activity
                    WHERE datname = current_database() AND state = 'idle' AND query LIKE '%check_lease(%'";
    until("three have made a commit", async || count(&app, prepared).await == 3).await;
    assert_eq!(count(&app, "SELECT count(*) FROM events").await, 0);
}

#[tokio::test]
async fn it_warns_when_postgres_does_not_keep_its_commits() {
    let folder = servers::scratch();
    let lax = Postgres::start(&folder.path().join("postgres"), &["fsync=off"]).await.unwrap();
    let app = TestApp::builder().instances(0).database_url(&lax.url()).start().await;

    let log = Served::start(&app, &[]).await.process.output();

    assert!(log.contains("fsync = off"), "{log}");
}

#[tokio::test]
async fn a_commit_waits_for_the_disk_even_if_the_databases_default_is_not_to() {
    let stopped = TestApp::builder().instances(0).start().await;
    let lax = "DO $$ BEGIN
        EXECUTE format('ALTER DATABASE %I SET synchronous_commit = off', current_database());
    END $$";
    sql(&stopped, lax).await.unwrap();
    let app = TestApp::builder().database_url(stopped.database_url()).start().await;
    app.create_sku("hat", 1).await;
    let spy = "ALTER TABLE orders ADD CHECK (current_setting('synchronous_commit') = 'on')";
    sql(&app, spy).await.unwrap();

    app.order(buy("hat")).await;

    app.finish().await;
}

#[tokio::test]
async fn it_warns_when_postgres_does_not_wait_for_its_standby() {
    let folder = servers::scratch();
    let lax = ["synchronous_commit=local", "synchronous_standby_names=standby"];
    let postgres = Postgres::start(&folder.path().join("postgres"), &lax).await.unwrap();
    let app = TestApp::builder().instances(0).database_url(&postgres.url()).start().await;

    let log = Served::start(&app, &[]).await.process.output();

    assert!(log.contains("synchronous_commit = local"), "{log}");
}

#[tokio::test]
async fn json_logs_carry_the_request_id_and_no_key() {
    let app = TestApp::builder().instances(0).start().await;
    let variables = [
        ("FLASHSTOCK_LOG", "debug"),
        ("FLASHSTOCK_LOG_FORMAT", "json"),
        ("FLASHSTOCK_ADMIN_KEYS", "hush-old, hush-new"),
    ];
    let mut served = Served::start(&app, &variables).await;

    let request = buy("hat").header("x-request-id", "trace-\"17\"");
    served.client.with_bearer("hush-wrong").send(buy("hat")).await.expect(401);
    served.client.with_bearer("hush-new").send(request).await.expect(404);

    served.process.wait_for_output("unknown_sku").await.unwrap();
    let log = served.process.output();
    let lines =
        Vec::from_iter(log.lines().map(|line| serde_json::from_str::<Value>(line).unwrap()));
    let line = lines.iter().find(|line| line["request_id"] == "trace-\"17\"").unwrap();
    assert_eq!((&line["route"], &line["code"]), (&"/orders".into(), &"unknown_sku".into()));
    assert!(!log.contains("hush"), "{log}");
}

#[tokio::test]
async fn a_database_that_cannot_be_reached_is_named_without_its_password() {
    let app = TestApp::builder().instances(0).start().await;
    let nobody = format!("127.0.0.1:{}", free_port().unwrap());
    for (url, cause) in [
        (format!("postgres://shop:hush@{nobody}/stock"), nobody.as_str()),
        ("postgres://shop:hush@127.0.0.1:port/stock".into(), "DATABASE_URL is not valid"),
        ("shop:hush@127.0.0.1/stock".into(), "must have the form"),
        (String::new(), "set DATABASE_URL"),
    ] {
        for command in [&["serve", "--listen", "127.0.0.1:0"][..], &["migrate"], &["audit"]] {
            let output = app.command(command).env("DATABASE_URL", &url).output().await.unwrap();
            let said = String::from_utf8(output.stderr).unwrap();
            assert!(
                !output.status.success() && said.contains(cause) && !said.contains("hush"),
                "{said}"
            );
        }
    }
}
