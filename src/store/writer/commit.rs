//! Writing a plan in one fenced statement, which calls a function of migrations 0006, 0011 or 0012 for
//! each table. `load_batch` and `commit_batch` of 0002 serve only the first release, during an upgrade.

use std::{
    collections::{BTreeMap, HashSet},
    sync::Arc,
};

use super::{Writer, unless_empty};
use crate::{
    domain::{Entry, Event, Order, OrderId, Version, Writes},
    store::{
        Error, event_rows,
        order_rows::{IndexRow, OrderChangeRow, OrderRow},
        rows::{AllocationRow, ReceiptRow, SkuRow, StockRow, TermsRow},
        sale_rows::SaleRow,
    },
};

/// Postgres calls these from left to right, so every commit locks the tables in one order.
/// `$1` is a label, `$2` the time of the load and `$3` the new version.
const COMMIT: &str = "
SELECT check_sales($4, $5), check_lease($2, $6), check_predecessor($7, $8, $9),
       write_sales($10, $3), write_allocations($11, $3), write_skus($12, $13),
       insert_stock($14, $3), update_stock($15, $3), update_orders($16, $3), index_amended($17),
       insert_orders($18, $19), insert_adjustments($20, $2), insert_receipts($21),
       update_entries($25), insert_entries($26), insert_sellouts($27, $28, $2),
       insert_events($22, $23, $24, $2)";

impl Writer {
    pub async fn commit(&mut self, writes: &Writes) -> Result<(), Error> {
        let sales = |written: bool| {
            let rows = writes.sales.iter();
            rows.filter(move |(.., used)| used.writes_row() == written).map(SaleRow::new)
        };
        let rules_change = writes.changed_sales().next().is_some();
        let sales_read = Vec::from_iter(sales(false));
        let stock = |new: bool| {
            let rows = writes.segments.iter();
            rows.filter(move |(.., row)| (row.version == Version::NONE) == new).map(StockRow::new)
        };
        let predecessor = writes.predecessor.as_ref();
        let receipt = |&(key, fingerprint)| ReceiptRow { key, fingerprint };
        let ever_amended = writes.changed_orders.iter().filter(|order| order.amendment.is_some());
        let ever_amended = HashSet::from_iter(ever_amended.map(|order| order.id));
        let all_events = || writes.events.iter();
        let details =
            |(place, event)| event_rows::details(event, writes.actors.get(&place), &ever_amended);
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
            .bind(unless_empty(sales(true)))
            .bind(unless_empty(writes.allocations.iter().map(AllocationRow::from)))
            .bind(unless_empty(writes.products.iter().map(SkuRow::new)))
            .bind(Vec::from_iter(writes.products.iter().filter_map(TermsRow::new)))
            .bind(unless_empty(stock(true)))
            .bind(unless_empty(stock(false)))
            .bind(unless_empty(writes.changed_orders.iter().map(|o| OrderChangeRow::from(&**o))))
            .bind(index(amended(writes)))
            .bind(unless_empty(writes.new_orders.iter().map(|order| OrderRow::of_new(order))))
            .bind(index(&writes.new_orders))
            .bind(unless_empty(writes.ledger.iter().cloned()))
            .bind(unless_empty(writes.receipts.iter().map(receipt)))
            .bind(unless_empty(all_events().map(Event::kind)))
            .bind(Vec::from_iter(all_events().map(|event| Some(event.order()?.order_id))))
            .bind(Vec::from_iter(all_events().enumerate().map(details)))
            .bind(unless_empty(writes.changed_entries.iter().map(|it| Entry::clone(it))))
            .bind(unless_empty(writes.new_entries.iter().map(|it| Entry::clone(it))))
            .bind(unless_empty(writes.sellouts.iter().map(|(sale, _)| sale)))
            .bind(unless_empty(writes.sellouts.iter().map(|(_, sku)| sku)));
        self.connection.fetch::<()>(query).await
    }
}

fn amended(writes: &Writes) -> impl Iterator<Item = &Arc<Order>> {
    let amendments = writes.events.iter().filter(|it| matches!(it, Event::OrderAmended { .. }));
    let ids: HashSet<_> = amendments.filter_map(Event::order).map(|it| it.order_id).collect();
    writes.changed_orders.iter().filter(move |order| ids.contains(&order.id))
}

/// `orders` are sorted by id, and so is each row's list.
fn index<'a>(orders: impl IntoIterator<Item = &'a Arc<Order>>) -> Option<Vec<IndexRow>> {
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
    unless_empty(lists.into_iter().map(row))
}
