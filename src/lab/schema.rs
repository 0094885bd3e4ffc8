//! The lab's place in Postgres. Each of its connections has one schema of the lab's as its whole
//! search path, so the service's own tables are out of its reach.

use anyhow::Context;
use sqlx::{AssertSqlSafe, Connection, PgConnection, PgPool};
use url::Url;

pub const TEXTBOOK: &str = "flashstock_lab";

/// Instances that start together take turns.
const TAKE_TURN: &str = "SELECT pg_advisory_xact_lock(hashtext('flashstock_lab'))";

pub fn confine(database_url: &str, schema: &str) -> anyhow::Result<String> {
    let mut url = Url::parse(database_url).context("bad `database_url`")?;
    // The last setting of a name wins, so this overrides a search path that the URL already has.
    url.query_pairs_mut().append_pair("options", &format!("-c search_path={schema}"));
    Ok(url.into())
}

pub async fn create_textbook(db: &PgPool) -> anyhow::Result<()> {
    let tables =
        concat!(include_str!("schema.sql"), include_str!("../../migrations/0003_leases.sql"));
    create(&mut *db.acquire().await?, TEXTBOOK, tables).await
}

/// An empty schema, for the service's migrations to fill. Returns the URL confined to it.
pub async fn create_empty(database_url: &str, schema: &str) -> anyhow::Result<String> {
    let url = confine(database_url, schema)?;
    let mut db = PgConnection::connect(&url).await.context("the lab cannot reach Postgres")?;
    create(&mut db, schema, "").await?;
    db.close().await?;
    Ok(url)
}

async fn create(db: &mut PgConnection, schema: &str, tables: &str) -> anyhow::Result<()> {
    let mut tx = db.begin().await?;
    sqlx::query(TAKE_TURN).execute(&mut *tx).await?;
    let exists = sqlx::query_scalar("SELECT EXISTS (SELECT FROM pg_namespace WHERE nspname = $1)");
    if !exists.bind(schema).fetch_one(&mut *tx).await? {
        let sql = AssertSqlSafe(format!("CREATE SCHEMA {schema}; {tables}"));
        sqlx::raw_sql(sql).execute(&mut *tx).await?;
    }
    // A connection pooler may drop the option without a word.
    let current = sqlx::query_scalar("SELECT current_schemas(false) = ARRAY[$1::name]");
    let confined: bool = current.bind(schema).fetch_one(&mut *tx).await?;
    anyhow::ensure!(confined, "the connection ignores search_path, which the lab needs");
    Ok(tx.commit().await?)
}
