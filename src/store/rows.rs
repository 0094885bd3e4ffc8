//! The composite types in which rows other than orders and sales travel, as `migrations/` declares them.

use crate::domain::{
    Allocation, AllocationItem, AllocationName, Buyer, Counts, Digest, OrderId, Part, Product,
    Resource, SaleName, Segment, Sku, SkuTerms, Time, Version,
};

#[derive(sqlx::Type)]
#[sqlx(type_name = "sku_row")]
pub(super) struct SkuRow {
    sku: Sku,
    sale: Option<SaleName>,
    segments: i16,
    supplied: i64,
}

impl SkuRow {
    pub fn new((sku, product): &(Sku, Product)) -> SkuRow {
        let Product { sale, supplied, segments, .. } = product;
        SkuRow {
            sku: sku.clone(),
            sale: sale.clone(),
            segments: (*segments).into(),
            supplied: *supplied,
        }
    }

    /// The product comes without its terms and its stock rows.
    pub fn split(self) -> (Sku, Product) {
        let SkuRow { sku, sale, segments, supplied } = self;
        let (terms, rows) = Default::default();
        (sku, Product { sale, terms, supplied, segments: segments as u8, rows })
    }
}

#[derive(sqlx::Type)]
#[sqlx(type_name = "terms_row")]
pub(super) struct TermsRow {
    sku: Sku,
    parts: Vec<Sku>,
    quantities: Vec<i32>,
    capped: bool,
    counts_as: i32,
    archived: bool,
    shown_in: Vec<SaleName>,
}

impl TermsRow {
    /// `None` for a plain SKU.
    pub fn new((sku, Product { terms, .. }): &(Sku, Product)) -> Option<TermsRow> {
        let (parts, quantities) =
            terms.uses.iter().map(|part| (part.sku.clone(), part.quantity as i32)).unzip();
        (!terms.is_plain()).then(|| TermsRow {
            sku: sku.clone(),
            parts,
            quantities,
            capped: terms.capped,
            counts_as: terms.counts_as as i32,
            archived: terms.archived,
            shown_in: terms.shown_in.clone(),
        })
    }

    pub fn split(self) -> (Sku, SkuTerms) {
        let TermsRow { sku, parts, quantities, capped, counts_as, archived, shown_in } = self;
        let part = |(sku, quantity): (Sku, i32)| Part { sku, quantity: quantity.into() };
        let uses = parts.into_iter().zip(quantities).map(part).collect();
        (sku, SkuTerms { uses, capped, counts_as: counts_as.into(), archived, shown_in })
    }
}

#[derive(sqlx::Type)]
#[sqlx(type_name = "allocation_row")]
pub(super) struct AllocationRow {
    allocation: AllocationName,
    created_at: Time,
    released_at: Option<Time>,
    version: Version,
    skus: Vec<Sku>,
    quantities: Vec<i64>,
    remaining: Vec<i64>,
}

impl From<&Allocation> for AllocationRow {
    fn from(whole: &Allocation) -> AllocationRow {
        let Allocation { allocation, items, created_at, released_at, version } = whole.clone();
        let (skus, (quantities, remaining)) =
            items.into_iter().map(|item| (item.sku, (item.quantity, item.remaining))).unzip();
        AllocationRow { allocation, created_at, released_at, version, skus, quantities, remaining }
    }
}

impl From<AllocationRow> for Allocation {
    fn from(row: AllocationRow) -> Allocation {
        let AllocationRow { allocation, created_at, released_at, version, .. } = row;
        let item = |((sku, quantity), remaining)| AllocationItem { sku, quantity, remaining };
        let items = row.skus.into_iter().zip(row.quantities).zip(row.remaining).map(item).collect();
        Allocation { allocation, items, created_at, released_at, version }
    }
}

#[derive(sqlx::Type)]
#[sqlx(type_name = "stock_record")]
pub(super) struct StockRow {
    sku: Sku,
    segment: i16,
    stock: i64,
    held: i64,
    sold: i64,
    allocated: i64,
    shortfall: i64,
    version: Version,
}

impl StockRow {
    pub fn new((sku, segment, row): &(Sku, u8, Segment)) -> StockRow {
        let Segment { counts: Counts { stock, held, sold, allocated, shortfall }, version } = *row;
        StockRow {
            sku: sku.clone(),
            segment: (*segment).into(),
            stock,
            held,
            sold,
            allocated,
            shortfall,
            version,
        }
    }
}

/// Stock rows in the order of their segments, which have no gaps.
#[derive(sqlx::Type)]
#[sqlx(type_name = "stock_columns")]
pub(super) struct StockColumns {
    skus: Vec<Sku>,
    stock: Vec<i64>,
    held: Vec<i64>,
    sold: Vec<i64>,
    allocated: Vec<i64>,
    shortfall: Vec<i64>,
    versions: Vec<Version>,
}

impl StockColumns {
    pub fn rows(self) -> impl Iterator<Item = (Sku, Segment)> {
        let StockColumns { skus, stock, held, sold, allocated, shortfall, versions } = self;
        skus.into_iter().enumerate().map(move |(n, sku)| {
            let counts = Counts {
                stock: stock[n],
                held: held[n],
                sold: sold[n],
                allocated: allocated[n],
                shortfall: shortfall[n],
            };
            (sku, Segment { counts, version: versions[n] })
        })
    }
}

#[derive(sqlx::Type)]
#[sqlx(type_name = "receipt_row")]
pub(super) struct ReceiptRow {
    pub key: Digest,
    pub fingerprint: Digest,
}

#[derive(sqlx::Type)]
#[sqlx(type_name = "total_row")]
pub(super) struct TotalRow {
    pub sale: SaleName,
    pub buyer: Buyer,
    pub units: i64,
}

/// Has either a SKU, or a sale and a buyer.
#[derive(sqlx::Type)]
#[sqlx(type_name = "lapsed_row")]
pub(super) struct LapsedRow {
    sku: Option<Sku>,
    sale: Option<SaleName>,
    buyer: Option<Buyer>,
    ids: Vec<OrderId>,
}

impl LapsedRow {
    pub fn split(self) -> Option<(Resource, Vec<OrderId>)> {
        let limit = || Some(Resource::Limit(self.sale?, self.buyer?));
        Some((self.sku.map(Resource::Units).or_else(limit)?, self.ids))
    }
}
