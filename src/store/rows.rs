//! The composite types in which rows other than orders travel, as `migrations/` declares them.

use crate::domain::{
    Buyer, Counts, Digest, Holder, OrderId, Product, Rules, Sale, SaleName, Segment, Sku, Time,
    Version,
};

#[derive(sqlx::Type)]
#[sqlx(type_name = "sale_row")]
pub(super) struct SaleRow {
    sale: SaleName,
    per_buyer_limit: Option<i64>,
    starts_at: Option<Time>,
    ends_at: Option<Time>,
    paused: bool,
    version: Version,
}

impl SaleRow {
    pub fn new(sale: &SaleName, &Sale { rules, version, .. }: &Sale) -> SaleRow {
        let Rules { per_buyer_limit, starts_at, ends_at, paused } = rules;
        SaleRow { sale: sale.clone(), per_buyer_limit, starts_at, ends_at, paused, version }
    }
}

#[derive(sqlx::Type)]
#[sqlx(type_name = "sealed_sale_row")]
pub(super) struct SealedSaleRow {
    sale: SaleRow,
    sealed_at: Option<Time>,
}

impl SealedSaleRow {
    pub fn new(name: &SaleName, sale: &Sale) -> SealedSaleRow {
        SealedSaleRow { sale: SaleRow::new(name, sale), sealed_at: sale.sealed_at }
    }

    pub fn split(self) -> (SaleName, Sale) {
        let SaleRow { sale, per_buyer_limit, starts_at, ends_at, paused, version } = self.sale;
        let rules = Rules { per_buyer_limit, starts_at, ends_at, paused };
        (sale, Sale { rules, version, sealed_at: self.sealed_at })
    }
}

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

    /// The product comes without its stock rows.
    pub fn split(self) -> (Sku, Product) {
        let SkuRow { sku, sale, segments, supplied } = self;
        (sku, Product { sale, supplied, segments: segments as u8, rows: Vec::new() })
    }
}

#[derive(sqlx::Type)]
#[sqlx(type_name = "stock_row")]
pub(super) struct StockRow {
    sku: Sku,
    segment: i16,
    stock: i64,
    held: i64,
    sold: i64,
    version: Version,
}

impl StockRow {
    pub fn new((sku, segment, row): &(Sku, u8, Segment)) -> StockRow {
        let Segment { counts: Counts { stock, held, sold }, version } = *row;
        StockRow { sku: sku.clone(), segment: (*segment).into(), stock, held, sold, version }
    }

    pub fn split(self) -> (Sku, Segment) {
        let StockRow { sku, stock, held, sold, version, .. } = self;
        (sku, Segment { counts: Counts { stock, held, sold }, version })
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

/// Has either a SKU or a buyer.
#[derive(sqlx::Type)]
#[sqlx(type_name = "lapsed_row")]
pub(super) struct LapsedRow {
    sku: Option<Sku>,
    buyer: Option<Buyer>,
    ids: Vec<OrderId>,
}

impl LapsedRow {
    pub fn split(self) -> Option<(Holder, Vec<OrderId>)> {
        Some((self.sku.map(Holder::Sku).or(self.buyer.map(Holder::Buyer))?, self.ids))
    }
}
