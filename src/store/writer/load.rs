//! Reading, in one snapshot, every row that a batch's commands could touch.

use std::{
    collections::{HashMap, HashSet},
    sync::Arc,
    time::Duration,
};

use super::Writer;
use crate::{
    domain::{Action, Buyer, Command, Digest, Order, OrderId, SaleName, Sku, Snapshot, Time},
    store::{
        Error, Kind,
        connection::Query,
        rows::{OrderRow, ReceiptRow, SaleRow, SkuRow, StockRow, TotalRow},
    },
};

impl Writer {
    pub async fn load(&mut self, commands: &[&Command]) -> Result<Snapshot, Error> {
        let mut scope = Scope::default();
        commands.iter().for_each(|command| scope.add(command));
        let reused = self.connection.is_connected();
        let loaded = match self.connection.fetch(scope.query()).await {
            // The connection may have died while it was idle.
            Err(error) if reused && error.kind == Kind::Unanswered => {
                self.connection.fetch(scope.query()).await
            }
            loaded => loaded,
        };
        loaded.map(|loaded| loaded.into_snapshot(self.lease))
    }
}

#[derive(Default)]
struct Scope<'a> {
    order_ids: Vec<OrderId>,
    order_keys: Vec<Digest>,
    receipt_keys: Vec<Digest>,
    skus: HashSet<&'a Sku>,
    sales: Vec<&'a SaleName>,
    buyers: Vec<&'a Buyer>,
    /// What each of `buyers` asks for.
    buyer_skus: Vec<&'a Sku>,
    rules_may_change: bool,
}

impl<'a> Scope<'a> {
    fn add(&mut self, command: &'a Command) {
        match command {
            Command::Buy(purchase) => {
                self.order_keys.extend(purchase.key);
                for (sku, _) in purchase.cart.lines() {
                    self.skus.insert(sku);
                    if let Some(buyer) = &purchase.buyer {
                        self.buyers.push(buyer);
                        self.buyer_skus.push(sku);
                    }
                }
            }
            Command::Order(id, action) => {
                self.order_ids.push(*id);
                if let Action::Return { key, .. } = action {
                    self.receipt_keys.extend(*key);
                }
            }
            Command::CreateSku { sku, sale, .. } => {
                self.skus.insert(sku);
                self.sales.extend(sale);
                self.rules_may_change |= sale.is_some();
            }
            Command::UpdateSku { sku, sale, .. } => {
                self.skus.insert(sku);
                self.sales.extend(sale.iter().flatten());
                self.rules_may_change |= sale.is_some();
            }
            Command::Adjust(adjustment) => {
                self.skus.insert(&adjustment.sku);
                self.receipt_keys.extend(adjustment.key);
            }
            Command::CreateSale(sale, _) | Command::UpdateSale(sale, _) => {
                self.sales.push(sale);
                self.rules_may_change = true;
            }
        }
    }

    fn query(&self) -> Query<'_, Loaded> {
        sqlx::query_as("SELECT * FROM load_batch($1, $2, $3, $4, $5, $6, $7, $8, $9)")
            .bind("flashstock:load")
            .bind(&self.order_ids)
            .bind(&self.order_keys)
            .bind(&self.receipt_keys)
            .bind(Vec::from_iter(self.skus.iter().copied()))
            .bind(&self.sales)
            .bind(&self.buyers)
            .bind(&self.buyer_skus)
            .bind(self.rules_may_change)
    }
}

#[derive(sqlx::FromRow)]
struct Loaded {
    loaded_at: Time,
    sale_rows: Vec<SaleRow>,
    sku_rows: Vec<SkuRow>,
    /// In the order of their segments, which have no gaps.
    stock_rows: Vec<StockRow>,
    order_rows: Vec<OrderRow>,
    receipt_rows: Vec<ReceiptRow>,
    total_rows: Vec<TotalRow>,
}

impl Loaded {
    fn into_snapshot(self, lease: Duration) -> Snapshot {
        let mut products: HashMap<_, _> = self.sku_rows.into_iter().map(SkuRow::split).collect();
        for (sku, segment) in self.stock_rows.into_iter().map(StockRow::split) {
            products.entry(sku).and_modify(|product| product.rows.push(segment));
        }
        let orders = self.order_rows.into_iter().map(Order::from);
        Snapshot {
            now: self.loaded_at,
            lease_micros: lease.as_micros() as i64,
            seed: rand::random(),
            products,
            sales: self.sale_rows.into_iter().map(SaleRow::split).collect(),
            orders: orders.map(|order| (order.id, Arc::new(order))).collect(),
            receipts: self.receipt_rows.into_iter().map(|r| (r.key, r.fingerprint)).collect(),
            totals: self.total_rows.into_iter().map(|t| ((t.sale, t.buyer), t.units)).collect(),
        }
    }
}
