//! Writing a plan in one fenced statement.

use std::{collections::BTreeMap, sync::Arc};

use super::{Writer, unless_empty};
use crate::{
    domain::{Event, Order, OrderId, SaleUse, Version, Writes},
    store::{
        Error, events,
        order_rows::{IndexRow, OrderChangeRow, OrderRow},
        rows::{ReceiptRow, SaleRow, SealedSaleRow, SkuRow, StockRow},
    },
};

/// Postgres calls these from left to right, so every commit locks the tables in one order.
/// `$1` is a label, `$2` the time of the load and `$3` the new version.
const COMMIT: &str = "
SELECT check_sales($4, $5), check_lease($2, $6), check_predecessor($7, $8, $9),
       write_sales($10, $3), write_skus($11), insert_stock($12, $3), update_stock($13, $3),
       update_orders($14, $3), insert_orders($15, $16), insert_adjustments($17, $2),
       insert_receipts($18), insert_events($19, $20, $21, $2)";

impl Writer {
    pub async fn commit(&mut self, writes: &Writes) -> Result<(), Error> {
        let sales = |read: bool| {
            writes.sales.iter().filter(move |(.., used)| (*used == SaleUse::Read) == read)
        };
        let rules_change = writes.changed_sales().next().is_some();
        let sales_read =
            Vec::from_iter(sales(true).map(|(name, sale, _)| SaleRow::new(name, sale)));
        let stock = |new: bool| {
            let rows = writes.segments.iter();
            rows.filter(move |(.., row)| (row.version == Version::NONE) == new).map(StockRow::new)
        };
        let predecessor = writes.predecessor.as_ref();
        let receipt = |&(key, fingerprint)| ReceiptRow { key, fingerprint };
        let all_events = || writes.events.iter();
        let query = sqlx::query_as(COMMIT)
            .bind("flashstock:commit")
            .bind(writes.loaded_at)
            .bind(writes.version)
            .bind((rules_change || !sales_read.is_empty()).then_some(sales_read))
            .bind(rules_change)
            .bind(self.lease.as_millis() as i64)
            .bind(predecessor.map(|witness| &witness.sku))
            .bind(predecessor.map(|witness| i16::from(witness.segment)))
            .bind(predecessor.map(|witness| witness.version))
            .bind(unless_empty(sales(false).map(|(name, sale, _)| SealedSaleRow::new(name, sale))))
            .bind(unless_empty(writes.products.iter().map(SkuRow::new)))
            .bind(unless_empty(stock(true)))
            .bind(unless_empty(stock(false)))
            .bind(unless_empty(writes.changed_orders.iter().map(|o| OrderChangeRow::from(&**o))))
            .bind(unless_empty(writes.new_orders.iter().map(|o| OrderRow::from(&**o))))
            .bind(index(&writes.new_orders))
            .bind(unless_empty(writes.ledger.iter().cloned()))
            .bind(unless_empty(writes.receipts.iter().map(receipt)))
            .bind(unless_empty(all_events().map(Event::kind)))
            .bind(Vec::from_iter(all_events().map(|event| Some(event.order()?.order_id))))
            .bind(Vec::from_iter(all_events().map(events::details)));
        self.connection.fetch::<()>(query).await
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
