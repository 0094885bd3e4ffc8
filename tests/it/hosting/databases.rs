//! Databases that are shared, restricted or copied.

use sqlx::migrate::Migrator;

use super::{refusal, sells};
use crate::{service::rig::*, support::*};

const TABLES: &str = "SELECT count(*) FROM pg_tables WHERE schemaname = 'public'";

#[tokio::test]
async fn a_database_with_tables_or_a_history_of_its_own_needs_a_schema() {
    for is_history in [false, true] {
        let app = TestApp::builder().instances(0).start().await;
        if is_history {
            Migrator::with_migrations(Vec::new()).run(app.db()).await.unwrap();
        }
        let theirs = match is_history {
            true => "INSERT INTO _sqlx_migrations VALUES (1, 'users', now(), true, 'theirs', 0)",
            false => "CREATE TABLE entries (mine text)",
        };
        sql(&app, theirs).await.unwrap();

        let said = refusal(&app, &[]).await;
        assert!(
            said.contains("`database_schema`") && (is_history || said.contains("entries")),
            "{said}"
        );
        assert_eq!(count(&app, TABLES).await, 1, "it left nothing behind");

        let schema =
            [("FLASHSTOCK_DATABASE_SCHEMA", "Flash \"stock\"; 2"), ("FLASHSTOCK_LOCK", "postgres")];
        sells(&Served::start(&app, &schema).await.client).await;
        assert!(app.command(&["audit"]).envs(schema).output().await.unwrap().status.success());
        assert_eq!(count(&app, TABLES).await, 1);
    }
}

#[tokio::test]
async fn a_sequence_that_was_reset_is_named_with_its_remedy() {
    let app = TestApp::builder().instances(0).start().await;
    let mut served = Served::start(&app, &[]).await;
    served.client.create_sku("sneaker", 5).await;
    sql(&app, "ALTER TABLE events ALTER serial RESTART; ALTER TABLE adjustments ALTER id RESTART")
        .await
        .unwrap();

    let said = refusal(&app, &[]).await;
    assert!(said.contains("events_pkey and adjustments_pkey"), "{said}");
    served.client.send(buy("sneaker")).await.refused(500, "internal");
    served.process.wait_for_output("events_pkey").await.unwrap();

    sql(&app, said.split_once("Run: ").unwrap().1).await.unwrap();
    sells(&Served::start(&app, &[]).await.client).await;
}

#[tokio::test]
async fn a_database_that_a_newer_release_has_migrated_is_refused() {
    let app = TestApp::start().await;
    sql(&app, "INSERT INTO _sqlx_migrations VALUES (999, 'later', now(), true, '', 0)")
        .await
        .unwrap();
    let said = refusal(&app, &[]).await;
    assert!(said.contains("a newer flashstock"), "{said}");
}
