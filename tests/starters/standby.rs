//! Synchronous replication and failover between private Postgres servers.

use std::path::Path;

use anyhow::ensure;
use flashstock::internals::local::{Postgres, until};
use sqlx::{Connection, Executor, PgConnection, PgPool};

pub trait Replication {
    /// Starts a copy of this server in `folder`, and returns once every commit waits for it.
    async fn standby(&self, folder: &Path) -> anyhow::Result<Postgres>;
    /// Returns once the synchronous standby has all that this server has committed.
    async fn wait_for_standby(&self) -> anyhow::Result<()>;
    /// Makes this standby a primary, with no standby of its own yet.
    async fn promote(&self) -> anyhow::Result<()>;
}

impl Replication for Postgres {
    async fn standby(&self, folder: &Path) -> anyhow::Result<Postgres> {
        let source = ["--dbname", &self.url(), "--write-recovery-conf", "--checkpoint=fast"];
        let args = [&source[..], &["--no-sync", "--no-manifest"]].concat();
        Self::make_data_folder(folder, "pg_basebackup", &args).await?;
        let settings: Vec<_> = self.settings.iter().map(String::as_str).collect();
        let standby = Self::start(folder, &settings).await?;

        let mut primary = PgConnection::connect(&self.url()).await?;
        primary.execute("ALTER SYSTEM SET synchronous_standby_names = '*'").await?;
        primary.execute("SELECT pg_reload_conf()").await?;
        self.wait_for_standby().await?;
        Ok(standby)
    }

    async fn wait_for_standby(&self) -> anyhow::Result<()> {
        let primary = PgPool::connect(&self.url()).await?;
        let now = sqlx::query_scalar("SELECT pg_current_wal_flush_lsn()::text");
        let now: String = now.fetch_one(&primary).await?;
        let in_step = "SELECT FROM pg_stat_replication WHERE sync_state = 'sync'
            AND state = 'streaming' AND flush_lsn >= $1::pg_lsn";
        until("the standby has caught up", || async {
            Ok(sqlx::query(in_step).bind(&now).fetch_optional(&primary).await?.is_some())
        })
        .await
    }

    async fn promote(&self) -> anyhow::Result<()> {
        let mut connection = PgConnection::connect(&self.url()).await?;
        connection.execute("ALTER SYSTEM RESET synchronous_standby_names").await?;
        connection.execute("SELECT pg_reload_conf()").await?;
        let promoted: bool =
            sqlx::query_scalar("SELECT pg_promote()").fetch_one(&mut connection).await?;
        ensure!(promoted, "the standby was not promoted within a minute");
        Ok(())
    }
}
