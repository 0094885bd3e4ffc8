//! Reading a waitlist's entries.

use super::{Error, Store, pools::FILL};
use crate::domain::{Buyer, Entry, EntryId, EntryStatus, Rank, SaleName, Sku, Time};

pub struct EntryFilter<'a> {
    pub sale: &'a SaleName,
    /// As they are stored. Empty for any.
    pub statuses: &'a [EntryStatus],
    pub buyer: Option<&'a Buyer>,
    /// An entry's `number`.
    pub after: i64,
}

/// What the status route needs of an entry.
#[derive(Clone, sqlx::FromRow)]
pub struct Polled {
    pub id: EntryId,
    pub status: EntryStatus,
    pub sale: SaleName,
    pub sku: Sku,
    pub rank: Rank,
    /// That of an open offer.
    pub expires_at: Option<Time>,
    /// Its list's count of changes, as it was read.
    pub changes: i64,
}

/// A part for each index: by buyer; all or the waiting; and by any other status.
const PAGE: &str = "
SELECT entry_as_row(e) FROM (
    (SELECT e FROM entries e WHERE buyer = $3 AND sale = $1 AND number + 0 > $4
         AND ($2 = '{}' OR status = ANY ($2)))
    UNION ALL
    (SELECT e FROM entries e WHERE $3 IS NULL AND sale = $1 AND number > 0 AND number > $4
         AND ($2 = '{}' OR 'waiting' = ANY ($2) AND (SELECT (waitlist_state).waiting > 0 FROM sales WHERE sale = $1))
         AND ($2 = '{}' OR status = 'waiting') ORDER BY number LIMIT $5)
    UNION ALL
    SELECT e FROM unnest($2) asked, LATERAL (
        SELECT e FROM entries e WHERE $3 IS NULL AND sale = $1 AND status <> 'waiting' AND status = asked
            AND number > $4 ORDER BY number LIMIT $5) others
) found ORDER BY (e).number LIMIT $5";

const POLLED: &str = "
SELECT id, status, sale, sku, rank,
       CASE status WHEN 'offered' THEN (SELECT expires_at FROM orders WHERE id = order_id) END AS expires_at,
       (SELECT (waitlist_state).changes FROM sales WHERE sale = e.sale) AS changes
FROM unnest($1) asked, LATERAL (SELECT * FROM entries WHERE id = asked OFFSET 0) e";

impl Store {
    pub async fn entry(&self, id: EntryId) -> Result<Option<Entry>, Error> {
        let query = sqlx::query_as("SELECT entry_as_row(e) FROM entries e WHERE id = $1").bind(id);
        Ok(self.private.optional(query).await?.map(|(entry,)| entry))
    }

    /// In the order of their arrival, which tells nothing of the draw.
    pub async fn entries(
        &self,
        filter: EntryFilter<'_>,
        limit: usize,
    ) -> Result<Vec<Entry>, Error> {
        let EntryFilter { sale, statuses, buyer, after } = filter;
        let query = sqlx::query_as(PAGE).bind(sale).bind(statuses).bind(buyer).bind(after);
        let may_scan = buyer.is_none() && statuses.contains(&EntryStatus::Waiting);
        let pool = if may_scan { &self.scans } else { &self.private };
        let rows = pool.all(query.bind(limit as i64).persistent(false)).await?;
        Ok(rows.into_iter().map(|(entry,)| entry).collect())
    }

    pub async fn polled_entries(&self, ids: &[EntryId]) -> Result<Vec<Polled>, Error> {
        self.public.all(sqlx::query_as(POLLED).bind(ids).bind(FILL).persistent(false)).await
    }

    /// The entries that have changed since the list's count of changes was `after`, and that count now.
    pub async fn changed_entries(
        &self,
        sale: &SaleName,
        after: i64,
        limit: usize,
    ) -> Result<(Vec<EntryId>, i64), Error> {
        let query = sqlx::query_as(
            "SELECT ARRAY(SELECT id FROM entries WHERE sale = $1 AND changed > $2 ORDER BY changed LIMIT $3),
                    (waitlist_state).changes
             FROM sales WHERE sale = $1",
        );
        self.public.one(query.bind(sale).bind(after).bind(limit as i64).persistent(false)).await
    }
}
