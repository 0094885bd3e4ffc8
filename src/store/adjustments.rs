//! Reading the ledger of supply.

use serde::Serialize;

use super::{Error, Store};
use crate::domain::{Actor, Reason, Sku, Time};

#[derive(Serialize, sqlx::FromRow, utoipa::ToSchema)]
pub struct PastAdjustment {
    #[serde(skip)]
    pub id: i64,
    delta: i64,
    #[schema(required)]
    reason: Option<Reason>,
    /// Null if it was stored by a release that kept none.
    #[schema(required)]
    actor: Option<Actor>,
    at: Time,
}

/// Asking for a range of the whole index keeps the planner from walking back through every SKU's ids.
const BEFORE: &str = "
SELECT id, delta, reason, actor, at FROM adjustments
WHERE sku >= $1 AND (sku, id) < ($1, $2) ORDER BY sku DESC, id DESC LIMIT $3";

impl Store {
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
