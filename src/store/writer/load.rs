//! Reading a scope, in one snapshot.

use std::collections::HashMap;

use super::{Writer, unless_empty};
use crate::{
    domain::{Entry, Found, Resource, Scope, Snapshot, Time},
    store::{
        Error,
        connection::Query,
        order_rows::{OrderRow, OrderWidthRow},
        rows::{AllocationRow, LapsedRow, ReceiptRow, SkuRow, StockColumns, TermsRow, TotalRow},
        sale_rows::{PickRow, PickedRow, SaleRow},
    },
};

/// The clock is read after the snapshot is taken, so nothing that is loaded is newer than it.
/// `$1` is unused: it lets a proxy or a log of parameters tell the statements apart.
const LOAD: &str = "
SELECT at, skus, terms, stock, read_allocations($14) AS allocations,
       read_sales(sales_to_read($3 || sale_names, skus, terms)) AS sales,
       (found).orders, (found).too_wide, read_receipts($7) AS receipts,
       read_totals($8, $9) || totals AS totals, entry_rows AS entries, picked,
       any_lapsed(at), read_lapsed($10, $11, $12, at, $13) AS lapsed
FROM (SELECT clock_timestamp() AS at, e.*, read_skus($2 || sku_names) AS skus,
             read_terms($2 || sku_names) AS terms, read_stock($2 || sku_names) AS stock,
             read_orders($4 || ids_of_keys($6), $5) AS found
      FROM read_entries($15, $16, $17, $18) e) first";

impl Writer {
    pub async fn load(&mut self, scope: Scope) -> Result<Snapshot, Error> {
        let loaded = self.read(|| query(&scope)).await?;
        let (now, found) = (loaded.at, loaded.found(&scope));
        Ok(Snapshot::new(scope, now, found))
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
    let any_entries = scope.entry_ids.len() + scope.live_entries.len() + scope.picks.len() > 0;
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
        .bind(any_entries.then_some(&scope.entry_ids))
        .bind(Vec::from_iter(scope.live_entries.iter().map(|(sale, _)| sale)))
        .bind(Vec::from_iter(scope.live_entries.iter().map(|(_, buyer)| buyer)))
        .bind(Vec::from_iter(scope.picks.iter().map(PickRow::new)))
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
    entries: Option<Vec<Entry>>,
    /// One for each of the scope's picks.
    picked: Option<Vec<PickedRow>>,
    any_lapsed: bool,
    lapsed: Option<Vec<LapsedRow>>,
}

impl Loaded {
    fn found(self, scope: &Scope) -> Found {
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
            entries: all(self.entries).collect(),
            picks: scope.picks.iter().cloned().zip(all(self.picked).map(|row| row.ids)).collect(),
            lapsed: all(self.lapsed).filter_map(LapsedRow::split).collect(),
            any_lapsed: self.any_lapsed,
        }
    }
}

fn all<T>(rows: Option<Vec<T>>) -> impl Iterator<Item = T> {
    rows.into_iter().flatten()
}
