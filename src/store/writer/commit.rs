//! Writing a plan in one fenced call.

use std::{collections::BTreeMap, sync::Arc};

use super::Writer;
use crate::{
    domain::{Order, OrderId, SaleUse, Time, Writes},
    store::{
        Error,
        rows::{IndexRow, OrderRow, ReceiptRow, SaleRow, SkuRow, StockRow},
    },
};

const COMMIT: &str =
    "SELECT commit_batch($1, $2, $3, $4, $5, $6, $7, $8, $9, $10, $11, $12, $13, $14, $15, $16)";

impl Writer {
    pub async fn commit(&mut self, loaded_at: Time, writes: &Writes) -> Result<(), Error> {
        let sales = |read: bool| {
            let chosen = writes.sales.iter().filter(|(.., used)| (*used == SaleUse::Read) == read);
            Vec::from_iter(chosen.map(|(name, sale, _)| SaleRow::new(name, *sale)))
        };
        let orders =
            |list: &[Arc<Order>]| Vec::from_iter(list.iter().map(|o| OrderRow::from(&**o)));
        let receipt = |&(key, fingerprint)| ReceiptRow { key, fingerprint };
        let events = || writes.events.iter();
        let query = sqlx::query_as(COMMIT)
            .bind("flashstock:commit")
            .bind(loaded_at)
            .bind(self.lease.as_millis() as i64)
            .bind(writes.sales.iter().any(|(.., used)| *used == SaleUse::Changed))
            .bind(sales(true))
            .bind(sales(false))
            .bind(Vec::from_iter(writes.products.iter().map(SkuRow::new)))
            .bind(Vec::from_iter(writes.segments.iter().map(StockRow::new)))
            .bind(orders(&writes.new_orders))
            .bind(orders(&writes.changed_orders))
            .bind(index(&writes.new_orders))
            .bind(&writes.ledger)
            .bind(Vec::from_iter(writes.receipts.iter().map(receipt)))
            .bind(Vec::from_iter(events().map(|event| event.kind)))
            .bind(Vec::from_iter(events().map(|event| event.order)))
            .bind(Vec::from_iter(events().map(|event| event.details.as_ref())));
        let committed = self.connection.fetch::<((),)>(query).await;
        self.note(&committed);
        committed.map(drop)
    }
}

/// `orders` are sorted by id, and so is each row's list.
fn index(orders: &[Arc<Order>]) -> Vec<IndexRow> {
    let mut lists = BTreeMap::<(&str, &str), Vec<OrderId>>::new();
    for order in orders {
        for item in &order.items {
            let sale = item.sale.as_deref().map(|sale| ("sale", sale));
            for entry in sale.into_iter().chain([("sku", &*item.sku)]) {
                let ids = lists.entry(entry).or_default();
                if ids.last() != Some(&order.id) {
                    ids.push(order.id);
                }
            }
        }
    }
    let row = |((kind, name), ids): ((&str, &str), _)| IndexRow {
        kind: kind.into(),
        name: name.into(),
        ids,
    };
    lists.into_iter().map(row).collect()
}
