//! The functions are those of the release that migrated last, and no other release's instance writes.

use sqlx::{Connection, PgConnection};

use super::dumps::{FORMATS, restore, run};
use crate::{service::rig::*, support::*};

#[tokio::test]
async fn an_instance_of_a_released_format_can_neither_commit_nor_take_a_lease() {
    // A call that each of that release's commits makes.
    let commits = [
        "SELECT commit_batch(NULL, now(), 60000, false, '{}', '{}', '{}', '{}', '{}', '{}', '{}', '{}', '{}',
                             '{}', '{}', '{}')",
        "SELECT check_predecessor(NULL, NULL, NULL)",
    ];
    for (format, commit) in FORMATS.into_iter().zip(commits) {
        let app = restore(format).await;
        let mut forgotten = PgConnection::connect(app.database_url()).await.unwrap();
        let writes = [commit, "UPDATE leases SET line = '{}'"];
        for write in writes {
            sqlx::query(write).execute(&mut forgotten).await.unwrap();
        }

        run(&mut app.command(&["migrate"])).await;

        for write in writes {
            let error = sqlx::query(write).execute(&mut forgotten).await.unwrap_err();
            assert!(error.to_string().contains("does not exist"), "{error}");
        }
    }
}

#[tokio::test]
async fn a_commit_in_flight_does_not_land_after_a_later_release_has_migrated() {
    let (app, proxy) = two_holders().await;
    app.create_sku("hat", 9).await;
    let (commit, purchase) = stall(&proxy, &app, buy("hat")).await;

    sql(&app, "UPDATE installation SET routines_digest = 'a later release'").await.unwrap();
    commit.release();

    purchase.await.unwrap().refused(503, "unavailable");
    until("it is not ready", async || app.at(1).get("/readyz").await.status == 503).await;
    assert_eq!(count(&app, "SELECT count(*) FROM orders").await, 0);
}

#[tokio::test]
async fn a_start_installs_its_functions_in_place_of_others_or_of_missing_ones() {
    let mut app = TestApp::start().await;
    app.create_sku("hat", 9).await;
    let another_release = "
        CREATE FUNCTION theirs() RETURNS int RETURN 1;
        CREATE OR REPLACE FUNCTION read_skus(names text[]) RETURNS skus[] RETURN NULL::skus[];
        UPDATE installation SET routines_digest = 'another', routines = routines || '{theirs()}'";
    for change in [another_release, "DROP FUNCTION update_stock"] {
        app.stop(0).await;
        sql(&app, change).await.unwrap();

        app.restart(0).await;

        app.order(buy("hat")).await;
    }
    assert_eq!(count(&app, "SELECT count(*) FROM pg_proc WHERE proname = 'theirs'").await, 0);
    app.finish().await;
}
