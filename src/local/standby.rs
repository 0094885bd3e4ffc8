//! Synchronous replication and failover between private Postgres servers.

use std::path::Path;

use anyhow::{Context, ensure};
use sqlx::{Connection, Executor, PgConnection};

use super::{
    Postgres, account,
    postgres::fill,
    process::{PATIENCE, POLL},
};

impl Postgres {
    /// Starts a copy of this server in `folder`, and returns once every commit waits for it.
    pub async fn standby(&self, folder: &Path) -> anyhow::Result<Postgres> {
        let mut backup = account::command(Self::program("pg_basebackup")?)?;
        backup.args(["--dbname", &self.url(), "--write-recovery-conf", "--checkpoint=fast"]);
        backup.args(["--no-sync", "--no-manifest"]);
        fill(folder, backup).await?;
        let settings: Vec<_> = self.settings.iter().map(String::as_str).collect();
        let standby = Self::start(folder, &settings).await?;

        let mut primary = PgConnection::connect(&self.url()).await?;
        primary.execute("ALTER SYSTEM SET synchronous_standby_names = '*'").await?;
        primary.execute("SELECT pg_reload_conf()").await?;
        self.wait_for_standby().await?;
        Ok(standby)
    }

    /// Returns once the synchronous standby has all that this server has committed.
    pub async fn wait_for_standby(&self) -> anyhow::Result<()> {
        let mut primary = PgConnection::connect(&self.url()).await?;
        let in_step = "SELECT FROM pg_stat_replication WHERE sync_state = 'sync'
            AND state = 'streaming' AND flush_lsn >= $1::pg_lsn";
        let wait = async {
            let now = sqlx::query_scalar("SELECT pg_current_wal_flush_lsn()::text");
            let now: String = now.fetch_one(&mut primary).await?;
            while sqlx::query(in_step).bind(&now).fetch_optional(&mut primary).await?.is_none() {
                tokio::time::sleep(POLL).await;
            }
            Ok(())
        };
        tokio::time::timeout(PATIENCE, wait).await.context("the standby never caught up")?
    }

    /// Makes this standby a primary, with no standby of its own yet.
    pub async fn promote(&self) -> anyhow::Result<()> {
        let mut connection = PgConnection::connect(&self.url()).await?;
        connection.execute("ALTER SYSTEM RESET synchronous_standby_names").await?;
        connection.execute("SELECT pg_reload_conf()").await?;
        let promoted: bool =
            sqlx::query_scalar("SELECT pg_promote()").fetch_one(&mut connection).await?;
        ensure!(promoted, "the standby was not promoted within a minute");
        Ok(())
    }
}
