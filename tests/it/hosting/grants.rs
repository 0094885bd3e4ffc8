//! Who may use the tables and the functions.

use super::{refusal, sells};
use crate::{
    service::{rig::*, upgrade::dumps::run},
    support::*,
};

/// As on Supabase, whose `anon` answers anybody on the web.
async fn with_default_grants_to(role: &str) -> TestApp {
    let app = TestApp::builder().instances(0).start().await;
    sql(&app, &format!("CREATE ROLE {role}")).await.unwrap();
    for kind in ["TABLES", "SEQUENCES", "FUNCTIONS"] {
        let grant =
            format!("ALTER DEFAULT PRIVILEGES IN SCHEMA public GRANT ALL ON {kind} TO {role}");
        sql(&app, &grant).await.unwrap();
    }
    sql(&app, "CREATE TABLE posts (); CREATE FUNCTION hello() RETURNS int RETURN 1").await.unwrap();
    app
}

async fn open_to(app: &TestApp, role: &str) -> Vec<String> {
    let open = "
        SELECT relname::text FROM pg_class WHERE relnamespace = 'public'::regnamespace AND CASE relkind
            WHEN 'r' THEN has_table_privilege($1, oid, 'SELECT, INSERT, UPDATE, DELETE, TRUNCATE')
            WHEN 'S' THEN has_sequence_privilege($1, oid, 'USAGE, SELECT, UPDATE') END
        UNION SELECT proname::text FROM pg_proc
        WHERE pronamespace = 'public'::regnamespace AND has_function_privilege($1, oid, 'EXECUTE')
        ORDER BY 1";
    sqlx::query_scalar(open).bind(role).fetch_all(app.db()).await.unwrap()
}

#[tokio::test]
async fn default_grants_reach_nothing_of_ours_and_all_else_as_before() {
    let app = with_default_grants_to("anon").await;

    run(&mut app.command(&["migrate"])).await;

    assert_eq!(open_to(&app, "anon").await, ["hello", "posts"]);
}

#[tokio::test]
async fn an_upgrade_takes_default_grants_back_and_keeps_those_made_on_purpose() {
    let app = with_default_grants_to("web").await;
    sqlx::migrate!().run_to(12, app.db()).await.unwrap();
    sql(&app, "CREATE ROLE finance; GRANT SELECT ON orders TO finance").await.unwrap();
    assert!(open_to(&app, "web").await.contains(&"orders".into()));

    run(&mut app.command(&["migrate"])).await;

    assert_eq!(open_to(&app, "web").await, ["hello", "posts"]);

    // The next release has other functions.
    sql(&app, "GRANT ALL ON skus TO web; UPDATE installation SET routines_digest = ''")
        .await
        .unwrap();
    run(&mut app.command(&["migrate"])).await;

    assert_eq!(open_to(&app, "web").await, ["hello", "posts", "skus"]);
    let as_finance =
        "BEGIN; SET LOCAL ROLE finance; SELECT order_eras(), count(*) FROM orders; COMMIT";
    sql(&app, as_finance).await.unwrap();
}

#[tokio::test]
async fn a_role_that_may_only_change_rows_serves_once_another_has_migrated() {
    let app = TestApp::builder().instances(0).start().await;
    sql(&app, "CREATE ROLE rows_only LOGIN").await.unwrap();
    let url = app.database_url().replace("postgres@", "rows_only@");
    let as_role = [("DATABASE_URL", url.as_str()), ("FLASHSTOCK_LOCK", "postgres")];
    let said = refusal(&app, &as_role).await;
    assert!(said.contains("run `flashstock migrate`"), "{said}");

    run(&mut app.command(&["migrate"])).await;
    sql(&app, "GRANT SELECT, INSERT, UPDATE, DELETE ON ALL TABLES IN SCHEMA public TO rows_only")
        .await
        .unwrap();
    let said = refusal(&app, &as_role).await;
    sql(&app, said.split_once("run: ").expect(&said).1).await.unwrap();

    sells(&Served::start(&app, &as_role).await.client).await;
}
