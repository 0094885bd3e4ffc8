//! The composite types of `migrations/0002_write_path.sql`.

use crate::domain::{
    Buyer, Counts, Digest, Item, Order, OrderId, Product, Reference, Rules, Sale, SaleName,
    Segment, Sku, Status, Time,
};

#[derive(sqlx::Type)]
#[sqlx(type_name = "sale_row")]
pub(super) struct SaleRow {
    sale: SaleName,
    per_buyer_limit: Option<i64>,
    starts_at: Option<Time>,
    ends_at: Option<Time>,
    paused: bool,
    version: i64,
}

impl SaleRow {
    pub fn new(sale: &SaleName, Sale { rules, version }: Sale) -> SaleRow {
        let Rules { per_buyer_limit, starts_at, ends_at, paused } = rules;
        SaleRow { sale: sale.clone(), per_buyer_limit, starts_at, ends_at, paused, version }
    }

    pub fn split(self) -> (SaleName, Sale) {
        let SaleRow { sale, per_buyer_limit, starts_at, ends_at, paused, version } = self;
        (sale, Sale { rules: Rules { per_buyer_limit, starts_at, ends_at, paused }, version })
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
    version: i64,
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
#[sqlx(type_name = "order_row")]
pub(super) struct OrderRow {
    id: OrderId,
    created_at: Time,
    confirmed_at: Option<Time>,
    expires_at: Option<Time>,
    status: Status,
    hold_seconds: Option<i32>,
    key: Option<Digest>,
    reacquired: bool,
    buyer: Option<Buyer>,
    reference: Option<Reference>,
    skus: Vec<Sku>,
    quantities: Vec<i32>,
    returned: Option<Vec<i32>>,
    sales: Option<Vec<Option<SaleName>>>,
}

impl From<&Order> for OrderRow {
    fn from(order: &Order) -> OrderRow {
        let items = || order.items.iter();
        let has_returns = items().any(|item| item.returned > 0);
        let has_sales = items().any(|item| item.sale.is_some());
        OrderRow {
            id: order.id,
            created_at: order.created_at,
            confirmed_at: order.confirmed_at,
            expires_at: order.expires_at,
            status: order.status,
            hold_seconds: order.hold_seconds,
            key: order.key,
            reacquired: order.reacquired,
            buyer: order.buyer.clone(),
            reference: order.reference.clone(),
            skus: items().map(|item| item.sku.clone()).collect(),
            quantities: items().map(|item| item.quantity as i32).collect(),
            returned: has_returns.then(|| items().map(|item| item.returned as i32).collect()),
            sales: has_sales.then(|| items().map(|item| item.sale.clone()).collect()),
        }
    }
}

impl From<OrderRow> for Order {
    fn from(row: OrderRow) -> Order {
        let mut returned = row.returned.into_iter().flatten();
        let mut sales = row.sales.into_iter().flatten();
        let items = row.skus.into_iter().zip(row.quantities).map(|(sku, quantity)| Item {
            sku,
            quantity: quantity.into(),
            returned: returned.next().unwrap_or(0).into(),
            sale: sales.next().flatten(),
        });
        Order {
            items: items.collect(),
            id: row.id,
            status: row.status,
            buyer: row.buyer,
            reference: row.reference,
            created_at: row.created_at,
            confirmed_at: row.confirmed_at,
            expires_at: row.expires_at,
            key: row.key,
            hold_seconds: row.hold_seconds,
            reacquired: row.reacquired,
        }
    }
}

#[derive(sqlx::Type)]
#[sqlx(type_name = "order_index_row")]
pub(super) struct IndexRow {
    pub kind: String,
    pub name: String,
    pub ids: Vec<OrderId>,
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
