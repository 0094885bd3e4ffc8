//! The store's SQL functions, which `migrate` installs whenever the database has others.

use std::sync::LazyLock;

use sha2::{Digest, Sha256};
use sqlx::{AssertSqlSafe, PgConnection};

use super::statement::SqlFile;

const SQL: SqlFile = SqlFile(include_str!("routines.sql"));

/// A function in plain SQL must come after those that it calls.
const FILES: &[SqlFile] = &[
    SqlFile(include_str!("clock.sql")),
    SqlFile(include_str!("writer/commit.sql")),
    SqlFile(include_str!("sales.sql")),
    SqlFile(include_str!("stock.sql")),
    SqlFile(include_str!("allocations.sql")),
    SqlFile(include_str!("skus.sql")),
    SqlFile(include_str!("orders.sql")),
    SqlFile(include_str!("holds.sql")),
    SqlFile(include_str!("buyers.sql")),
    SqlFile(include_str!("sale_counts.sql")),
    SqlFile(include_str!("sellouts.sql")),
    SqlFile(include_str!("spellings.sql")),
    SqlFile(include_str!("adjustments.sql")),
    SqlFile(include_str!("receipts.sql")),
    SqlFile(include_str!("places.sql")),
    SqlFile(include_str!("entries.sql")),
    SqlFile(include_str!("deletion.sql")),
    SqlFile(include_str!("events.sql")),
    SqlFile(include_str!("report.sql")),
    SqlFile(include_str!("prune.sql")),
];

fn source() -> String {
    Vec::from_iter(FILES.iter().map(SqlFile::functions)).join("\n")
}

/// Of the functions and the migrations. An instance writes only while the database has this one.
pub(super) fn digest() -> &'static str {
    static DIGEST: LazyLock<String> = LazyLock::new(|| {
        let mut hash = Sha256::new_with_prefix(source());
        sqlx::migrate!().iter().for_each(|migration| hash.update(&migration.checksum));
        format!("{:x}", hash.finalize())
    });
    &DIGEST
}

pub(super) async fn are_installed(connection: &mut PgConnection) -> sqlx::Result<bool> {
    let query = SQL.statement("are_installed").bind("digest", digest()).once();
    query.fetch_one(connection).await.map(|(are,)| are)
}

pub(super) async fn uninstall(transaction: &mut PgConnection) -> sqlx::Result<()> {
    run_each(SQL.statement("drop_each").once().fetch_all(&mut *transaction).await?, transaction)
        .await
}

/// Also takes back what default privileges have granted on the functions and on `new_tables`.
pub(super) async fn install(
    transaction: &mut PgConnection,
    new_tables: &[&str],
) -> sqlx::Result<()> {
    sqlx::raw_sql(AssertSqlSafe(source())).execute(&mut *transaction).await?;
    let record = SQL.statement("record").bind("digest", digest()).once::<()>();
    record.fetch_all(&mut *transaction).await?;
    let revoke = SQL.statement("revoke_table_defaults").bind("tables", new_tables).once();
    run_each(revoke.fetch_all(&mut *transaction).await?, transaction).await?;
    let grant = SQL.statement("grant_functions").once();
    run_each(grant.fetch_all(&mut *transaction).await?, transaction).await
}

async fn run_each(commands: Vec<(String,)>, transaction: &mut PgConnection) -> sqlx::Result<()> {
    let script = Vec::from_iter(commands.into_iter().map(|(command,)| command)).join(";");
    sqlx::raw_sql(AssertSqlSafe(script)).execute(transaction).await.map(drop)
}
