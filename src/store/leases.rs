//! Lease rows. Each call is one statement that locks its rows in key order, so none deadlock.

use std::{sync::Arc, time::Duration};

use uuid::Uuid;

use super::{Database, Error, Store, pool::Pool};
use crate::domain::{Grant, LockKey};

/// Answers with one flag per key, in key order, NULL if refused. A small answer fits the socket's
/// buffer, so a frozen client cannot keep the statement, and its row locks, from finishing.
const TAKE: &str = r#"
WITH asked AS (
    INSERT INTO leases AS lease (key, owner, expires_at)
    SELECT key, $1, now() + make_interval(secs => $3)
    FROM unnest($2::text[]) AS key
    ORDER BY key COLLATE "C"
    ON CONFLICT (key) DO UPDATE SET (owner, expires_at, line) = (
        SELECT CASE WHEN granted THEN $1 ELSE lease.owner END,
               CASE WHEN granted THEN excluded.expires_at ELSE lease.expires_at END,
               CASE WHEN granted THEN array_remove(waiting, mine)
                    WHEN mine = ANY (waiting) THEN waiting
                    ELSE waiting || mine END
        FROM (SELECT ($1, now() + make_interval(secs => $4))::lease_place AS mine) AS m,
        LATERAL (SELECT ARRAY(
            SELECT CASE WHEN place.owner = $1 THEN mine ELSE place END
            FROM unnest(lease.line) AS place
            WHERE place.until > now()
        ) AS waiting OFFSET 0) AS w,
        LATERAL (SELECT CASE WHEN lease.expires_at > now() THEN lease.owner = $1
                             ELSE coalesce((waiting[1]).owner = $1, true) END AS granted) AS g
    )
    RETURNING key, CASE WHEN owner = $1 AND expires_at > now() THEN line <> '{}' END AS others_wait
)
SELECT coalesce(array_agg(others_wait ORDER BY key), '{}') FROM asked"#;

const RELEASE: &str = "
UPDATE leases SET
    expires_at = CASE WHEN owner = $1 THEN '-infinity' ELSE expires_at END,
    line = ARRAY(SELECT place FROM unnest(line) AS place WHERE place.owner <> $1)
WHERE key = ANY (ARRAY(SELECT key FROM leases WHERE key = ANY ($2) ORDER BY key FOR UPDATE))";

const PRUNE: &str = "
DELETE FROM leases WHERE key = ANY (ARRAY(
    SELECT key FROM leases
    WHERE expires_at < now() AND NOT EXISTS (SELECT FROM unnest(line) WHERE until > now())
    LIMIT 50000 FOR UPDATE SKIP LOCKED))";

impl Store {
    pub fn leases(&self) -> Leases {
        Leases { pool: self.leases.clone() }
    }

    /// An order for a SKU that does not exist leaves a row too, so the table would grow for ever.
    pub async fn prune_leases(&self) -> Result<(), Error> {
        self.jobs.all::<()>(sqlx::query_as(PRUNE)).await.map(drop)
    }
}

#[derive(Clone)]
pub struct Leases {
    pool: Arc<Pool>,
}

impl Leases {
    pub fn new(database: &Database) -> Self {
        Self { pool: Pool::for_leases(database) }
    }

    /// Where `owner` is refused, it stays among the waiters for `place`.
    pub(crate) async fn take(
        &self,
        owner: Uuid,
        keys: &[LockKey],
        lease: Duration,
        place: Duration,
    ) -> Result<Vec<Grant>, Error> {
        let names = names(keys);
        let query = sqlx::query_as(TAKE).bind(owner).bind(&names);
        let query = query.bind(lease.as_secs_f64()).bind(place.as_secs_f64());
        let (flags,): (Vec<Option<bool>>,) =
            self.pool.unlogged(query).await?.pop().ok_or(sqlx::Error::RowNotFound)?;

        // Keys do not sort as their names do.
        let mut by_name: Vec<usize> = (0..keys.len()).collect();
        by_name.sort_by_key(|&index| &names[index]);
        let mut held = vec![Grant::Refused; keys.len()];
        for (index, flag) in by_name.into_iter().zip(flags) {
            held[index] = Grant::new(flag.is_some(), flag == Some(true));
        }
        Ok(held)
    }

    pub(crate) async fn release(&self, owner: Uuid, keys: &[LockKey]) -> Result<(), Error> {
        self.pool
            .unlogged::<()>(sqlx::query_as(RELEASE).bind(owner).bind(names(keys)))
            .await
            .map(drop)
    }
}

fn names(keys: &[LockKey]) -> Vec<String> {
    keys.iter().map(LockKey::to_string).collect()
}
