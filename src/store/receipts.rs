//! The idempotency keys of all but purchases.

use std::collections::HashMap;

use super::{
    Error, Store,
    statement::{SqlFile, Statement},
};
use crate::domain::{Digest, Sku, Writes};

const SQL: SqlFile = SqlFile(include_str!("receipts.sql"));

#[derive(sqlx::Type)]
#[sqlx(type_name = "receipts")]
pub(super) struct ReceiptRow {
    pub key: Digest,
    pub fingerprint: Digest,
    sku: Option<Sku>,
}

pub(super) fn bind_writes(commit: Statement, writes: &Writes) -> Statement {
    let rows = writes.receipts.iter().map(|&(key, fingerprint)| ReceiptRow {
        key,
        fingerprint,
        sku: writes.deliveries.get(&key).cloned(),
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
