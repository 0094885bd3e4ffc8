//! Reading the ledger of supply.

use std::collections::HashMap;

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
    /// The fingerprint of each of these keys that has been used.
    pub async fn receipts(&self, keys: &[Digest]) -> Result<HashMap<Digest, Digest>, Error> {
        let sql = "SELECT key, fingerprint FROM receipts WHERE key = ANY ($1)";
        let query = sqlx::query_as(sql).bind(keys).persistent(false);
        self.private.all(query).await.map(HashMap::from_iter)
    }

    /// The units that have ever been taken off each SKU's supply, at once or as a shortfall.
    pub async fn written_off(&self, skus: &[Sku]) -> Result<HashMap<Sku, i64>, Error> {
        let sql = "SELECT sku, sum(deferred - delta)::bigint FROM adjustments
                   WHERE sku = ANY ($1) AND delta < deferred GROUP BY sku";
        let query = sqlx::query_as(sql).bind(skus).persistent(false);
        self.private.all(query).await.map(HashMap::from_iter)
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
