//! The counts of SKUs' segments.

use super::statement::Statement;
use crate::domain::{Counts, Segment, Sku, Version, Writes};

/// The table's columns, in their order.
#[derive(sqlx::Type)]
#[sqlx(type_name = "stock")]
struct StockRow {
    sku: Sku,
    segment: i16,
    stock: i64,
    held: i64,
    sold: i64,
    version: Version,
    allocated: i64,
    shortfall: i64,
}

impl StockRow {
    fn new((sku, segment, row): &(Sku, u8, Segment)) -> StockRow {
        StockRow {
            sku: sku.clone(),
            segment: (*segment).into(),
            stock: row.counts.stock,
            held: row.counts.held,
            sold: row.counts.sold,
            version: row.version,
            allocated: row.counts.allocated,
            shortfall: row.counts.shortfall,
        }
    }
}

/// What `read_stock` gives: rows in the order of their segments, which have no gaps.
#[derive(sqlx::FromRow)]
pub(super) struct StockColumns {
    stock_skus: Option<Vec<Sku>>,
    stock: Option<Vec<i64>>,
    held: Option<Vec<i64>>,
    sold: Option<Vec<i64>>,
    allocated: Option<Vec<i64>>,
    shortfall: Option<Vec<i64>>,
    versions: Option<Vec<Version>>,
}

impl StockColumns {
    pub fn rows(&self) -> impl Iterator<Item = (&Sku, Segment)> {
        (0..).map_while(|place| self.row(place))
    }

    fn row(&self, place: usize) -> Option<(&Sku, Segment)> {
        let count = |column: &Option<Vec<i64>>| column.as_ref()?.get(place).copied();
        let counts = Counts {
            stock: count(&self.stock)?,
            held: count(&self.held)?,
            sold: count(&self.sold)?,
            allocated: count(&self.allocated)?,
            shortfall: count(&self.shortfall)?,
        };
        let version = *self.versions.as_ref()?.get(place)?;
        Some((self.stock_skus.as_ref()?.get(place)?, Segment { counts, version }))
    }
}

pub(super) fn bind_writes(commit: Statement, writes: &Writes) -> Statement {
    let rows = || writes.segments.iter();
    let new = rows().filter(|(.., row)| row.version == Version::NONE);
    let changed = rows().filter(|(.., row)| row.version != Version::NONE);
    commit
        .bind_rows("new_stock", new.map(StockRow::new))
        .bind_rows("changed_stock", changed.map(StockRow::new))
}
