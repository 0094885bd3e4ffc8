//! Reading the ledger of supply.

use serde::Serialize;

use super::{Error, Store};
use crate::domain::{Actor, Digest, Reason, Sku, Time};

#[derive(Serialize, sqlx::FromRow, utoipa::ToSchema)]
pub struct PastAdjustment {
    #[serde(skip)]
    pub id: i64,
    delta: i64,
    /// What it added to the `shortfall`, or took from it.
    deferred: i64,
    #[schema(required)]
    reason: Option<Reason>,
    /// Null if a unit that came back settled a shortfall, or if the first release stored it.
    #[schema(required)]
    actor: Option<Actor>,
    at: Time,
}

/// Asking for a range of the whole index keeps the planner from walking back through every SKU's ids.
const BEFORE: &str = "
SELECT id, delta, deferred, reason, actor, at FROM adjustments
WHERE sku >= $1 AND (sku, id) < ($1, $2) ORDER BY sku DESC, id DESC LIMIT $3";

impl Store {
    /// For each key that has been used, whether that was with this fingerprint.
    pub async fn receipts_match(
        &self,
        receipts: &[(Digest, Digest)],
    ) -> Result<Vec<Option<bool>>, Error> {
        let sql = "SELECT ARRAY(SELECT (SELECT fingerprint = asked.fingerprint FROM receipts WHERE key = asked.key)
                                FROM unnest($1, $2) asked (key, fingerprint))";
        let (keys, fingerprints): (Vec<_>, Vec<_>) = receipts.iter().copied().unzip();
        let query = sqlx::query_as(sql).bind(keys).bind(fingerprints).persistent(false);
        self.private.one(query).await.map(|(matches,)| matches)
    }

    /// Newest first.
    pub async fn adjustments(
        &self,
        sku: &Sku,
        before: i64,
        limit: usize,
    ) -> Result<Vec<PastAdjustment>, Error> {
        let query = sqlx::query_as(BEFORE).bind(sku).bind(before).bind(limit as i64);
        self.private.all(query.persistent(false)).await
    }
}
