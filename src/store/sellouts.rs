//! When SKUs ran out.

use super::statement::Statement;
use crate::domain::Writes;

pub(super) fn bind_writes(commit: Statement, writes: &Writes) -> Statement {
    commit
        .bind_rows("fallen_skus", writes.stock_falls.iter().map(|(sku, _)| sku))
        .bind_rows("fallen_below", writes.stock_falls.iter().map(|(_, below)| *below))
}
