//! The idempotency keys of all but purchases.

use std::collections::HashMap;

use super::{
    Error, Store,
    statement::{SqlFile, Statement},
};
use crate::domain::{Digest, OrderId, Owner, Sku, Writes};

const SQL: SqlFile = SqlFile(include_str!("receipts.sql"));

#[derive(sqlx::Type)]
#[sqlx(type_name = "receipts")]
pub(super) struct ReceiptRow {
    pub key: Digest,
    pub fingerprint: Digest,
    sku: Option<Sku>,
    order_id: Option<OrderId>,
}

pub(super) fn bind_writes(commit: Statement, writes: &Writes) -> Statement {
    let rows = writes.receipts.iter().map(|&(key, fingerprint)| {
        let (sku, order_id) = match writes.receipt_owners.get(&key) {
            Some(Owner::Sku(sku)) => (Some(sku.clone()), None),
            Some(Owner::Order(id)) => (None, Some(*id)),
            None => (None, None),
        };
        ReceiptRow { key, fingerprint, sku, order_id }
    });
    commit.bind_rows("receipts", rows)
}

impl Store {
    /// The fingerprint of each of these keys that has been used.
    pub async fn receipts(&self, keys: &[Digest]) -> Result<HashMap<Digest, Digest>, Error> {
        let query = SQL.statement("named").bind("keys", keys).once();
        self.keyed.all(query).await.map(HashMap::from_iter)
    }
}
