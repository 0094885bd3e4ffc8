//! Reading a scope, in one snapshot.

use std::collections::HashMap;

use super::{Writer, unless_empty};
use crate::{
    domain::{Found, Resource, Scope, Snapshot, Time},
    store::{
        Error,
        connection::Query,
        order_rows::{OrderRow, OrderWidthRow},
        rows::{
            AllocationRow, LapsedRow, ReceiptRow, SaleRow, SkuRow, StockColumns, TermsRow, TotalRow,
        },
    },
};

/// The clock is read after the snapshot is taken, so nothing that is loaded is newer than it.
/// `$1` is unused: it lets a proxy or a log of parameters tell the statements apart.
const LOAD: &str = "
SELECT at, skus, read_terms($2) AS terms, read_stock($2) AS stock, read_allocations($14) AS allocations,
       read_sales(nullif($3 || ARRAY(SELECT sale FROM unnest(skus) WHERE sale IS NOT NULL), '{}')) AS sales,
       (found).orders, (found).too_wide, read_receipts($7) AS receipts, read_totals($8, $9) AS totals,
       any_lapsed(at), read_lapsed($10, $11, $12, at, $13) AS lapsed
FROM (SELECT clock_timestamp() AS at, read_skus($2) AS skus,
             read_orders($4 || ids_of_keys($6), $5) AS found) first";

impl Writer {
    pub async fn load(&mut self, scope: Scope) -> Result<Snapshot, Error> {
        let loaded = self.read(|| query(&scope)).await?;
        Ok(Snapshot::new(scope, loaded.at, loaded.found()))
    }
}

fn query(scope: &Scope) -> Query<'_, Loaded> {
    let (mut lapsed_skus, mut lapsed_limits) = (Vec::new(), Vec::new());
    for resource in &scope.lapsed {
        match resource {
            Resource::Units(sku) => lapsed_skus.push(sku),
            Resource::Limit(sale, buyer) => lapsed_limits.push((sale, buyer)),
        }
    }
    let (lapsed_sales, lapsed_buyers): (Vec<_>, Vec<_>) = lapsed_limits.into_iter().unzip();
    sqlx::query_as(LOAD)
        .bind("flashstock:load")
        .bind(unless_empty(&scope.skus))
        .bind(Vec::from_iter(&scope.sales))
        .bind(unless_empty(&scope.order_ids))
        .bind(scope.max_order_lines as i64)
        .bind(unless_empty(&scope.order_keys))
        .bind(unless_empty(&scope.receipts))
        .bind(unless_empty(scope.totals.iter().map(|(sale, _)| sale)))
        .bind(unless_empty(scope.totals.iter().map(|(_, buyer)| buyer)))
        .bind(lapsed_skus)
        .bind(lapsed_sales)
        .bind(lapsed_buyers)
        .bind((!scope.lapsed.is_empty()).then_some(Scope::MAX_LAPSED as i32))
        .bind(unless_empty(&scope.allocations))
}

#[derive(sqlx::FromRow)]
struct Loaded {
    at: Time,
    skus: Option<Vec<SkuRow>>,
    terms: Option<Vec<TermsRow>>,
    allocations: Option<Vec<AllocationRow>>,
    stock: Option<StockColumns>,
    sales: Option<Vec<SaleRow>>,
    orders: Option<Vec<OrderRow>>,
    too_wide: Option<Vec<OrderWidthRow>>,
    receipts: Option<Vec<ReceiptRow>>,
    totals: Option<Vec<TotalRow>>,
    any_lapsed: bool,
    lapsed: Option<Vec<LapsedRow>>,
}

impl Loaded {
    fn found(self) -> Found {
        let mut products: HashMap<_, _> = all(self.skus).map(SkuRow::split).collect();
        for (sku, terms) in all(self.terms).map(TermsRow::split) {
            products.entry(sku).and_modify(|product| product.terms = terms);
        }
        for (sku, segment) in self.stock.into_iter().flat_map(StockColumns::rows) {
            products.entry(sku).and_modify(|product| product.rows.push(segment));
        }
        Found {
            products: products.into_iter().collect(),
            sales: all(self.sales).map(SaleRow::split).collect(),
            allocations: all(self.allocations).map(Into::into).collect(),
            orders: all(self.orders).map(Into::into).collect(),
            too_wide: all(self.too_wide).map(Into::into).collect(),
            receipts: all(self.receipts).map(|row| (row.key, row.fingerprint)).collect(),
            totals: all(self.totals).map(|row| ((row.sale, row.buyer), row.units)).collect(),
            lapsed: all(self.lapsed).filter_map(LapsedRow::split).collect(),
            any_lapsed: self.any_lapsed,
        }
    }
}

fn all<T>(rows: Option<Vec<T>>) -> impl Iterator<Item = T> {
    rows.into_iter().flatten()
}
