//! Orders.

use std::{
    collections::{BTreeMap, HashSet},
    sync::Arc,
};

use super::{
    Error, Store,
    statement::{SqlFile, Statement},
};
use crate::domain::{
    AllocationName, Amendment, Buyer, Digest, EntryId, Event, Item, Order, OrderId, Reference,
    SaleName, Sku, Status, Time, Version, Writes,
};

const SQL: SqlFile = SqlFile(include_str!("orders.sql"));

/// A page ends early past this many lines, so that large carts cannot make it huge.
pub(super) const PAGE_LINES: usize = 20_000;

/// The table's columns, in their order. One that an order has no use for is NULL, which takes no room.
#[derive(sqlx::Type)]
#[sqlx(type_name = "orders")]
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
    version: Option<Version>,
    presale: Option<bool>,
    allocation: Option<AllocationName>,
    entry_id: Option<EntryId>,
    lapsed_at: Option<Time>,
    counts_as: Option<Vec<i32>>,
    amended_at: Option<Time>,
    first_skus: Option<Vec<Sku>>,
    first_quantities: Option<Vec<i32>>,
    in_payment: Option<bool>,
    exchanged: Option<bool>,
    past_buyers: Option<Vec<Option<Buyer>>>,
    erased: Option<bool>,
    era: Option<i32>,
}

impl OrderRow {
    fn of_new(order: &Order, era: i32) -> OrderRow {
        OrderRow {
            era: Some(era).filter(|era| *era != 0),
            ..OrderRow::with_lines(order, &order.items)
        }
    }

    /// Only an amendment changes the lines, and a wide order's are dear to write again.
    pub fn of_changed(order: &Order) -> OrderRow {
        OrderRow::with_lines(order, if order.amendment.is_some() { &order.items } else { &[] })
    }

    fn with_lines(order: &Order, lines: &[Item]) -> OrderRow {
        let amendment = order.amendment.as_deref();
        let first_lines = || amendment.map(|amendment| amendment.first_lines.iter());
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
            skus: lines.iter().map(|line| line.sku.clone()).collect(),
            quantities: lines.iter().map(|line| line.quantity as i32).collect(),
            returned: unless_all(0, &order.items, |line| line.returned as i32),
            sales: unless_all(None, lines, |line| line.sale.clone()),
            version: Some(order.version).filter(|version| *version != Version::NONE),
            presale: order.presale.then_some(true),
            allocation: order.allocation.clone(),
            entry_id: order.entry_id,
            lapsed_at: order.lapsed_at,
            counts_as: unless_all(1, lines, |line| line.counts_as as i32),
            amended_at: amendment.map(|amendment| amendment.last_at),
            first_skus: first_lines().map(|lines| lines.map(|(sku, _)| sku.clone()).collect()),
            first_quantities: first_lines()
                .map(|lines| lines.map(|(_, quantity)| *quantity as i32).collect()),
            in_payment: order.in_payment.then_some(true),
            exchanged: order.was_exchanged().then_some(true),
            past_buyers: Some(order.past_buyers.clone()).filter(|buyers| !buyers.is_empty()),
            erased: order.erased.then_some(true),
            era: None,
        }
    }
}

fn unless_all<T: PartialEq>(usual: T, lines: &[Item], field: fn(&Item) -> T) -> Option<Vec<T>> {
    let column = || lines.iter().map(field);
    column().any(|value| value != usual).then(|| column().collect())
}

impl From<OrderRow> for Order {
    fn from(row: OrderRow) -> Order {
        let mut returned = row.returned.into_iter().flatten();
        let mut sales = row.sales.into_iter().flatten();
        let mut counts_as = row.counts_as.into_iter().flatten();
        let items = row.skus.into_iter().zip(row.quantities).map(|(sku, quantity)| Item {
            sku,
            quantity: quantity.into(),
            returned: returned.next().unwrap_or(0).into(),
            sale: sales.next().flatten(),
            counts_as: counts_as.next().unwrap_or(1).into(),
        });
        let first_quantities = row.first_quantities.into_iter().flatten().map(i64::from);
        let first_lines = row.first_skus.into_iter().flatten().zip(first_quantities).collect();
        let is_exchange = row.exchanged.unwrap_or(false);
        // Earlier releases stored no `lapsed_at` while an order was still expired.
        let expired_at = row.expires_at.filter(|_| row.status == Status::Expired);
        Order {
            items: items.collect(),
            id: row.id,
            status: row.status,
            buyer: row.buyer,
            erased: row.erased.unwrap_or(false),
            reference: row.reference,
            created_at: row.created_at,
            confirmed_at: row.confirmed_at,
            expires_at: row.expires_at,
            lapsed_at: row.lapsed_at.or(expired_at),
            presale: row.presale.unwrap_or(false),
            allocation: row.allocation,
            entry_id: row.entry_id,
            amendment: row
                .amended_at
                .map(|last_at| Amendment { last_at, is_exchange, first_lines }.into()),
            past_buyers: row.past_buyers.unwrap_or_default(),
            key: row.key,
            hold_seconds: row.hold_seconds,
            reacquired: row.reacquired,
            in_payment: row.in_payment.unwrap_or(false),
            version: row.version.unwrap_or(Version::NONE),
        }
    }
}

#[derive(sqlx::Type)]
#[sqlx(type_name = "order_index")]
struct IndexRow {
    kind: String,
    name: String,
    last_id: Option<OrderId>,
    ids: Vec<OrderId>,
}

/// `orders` are sorted by id, and so is each row's list.
fn index<'a>(orders: impl IntoIterator<Item = &'a Arc<Order>>) -> impl Iterator<Item = IndexRow> {
    let mut lists = BTreeMap::<(&str, &str), Vec<OrderId>>::new();
    for order in orders {
        for item in &order.items {
            let sale = item.sale.as_deref().map(|sale| ("sale", sale));
            for list in sale.into_iter().chain([("sku", &*item.sku)]) {
                let ids = lists.entry(list).or_default();
                if ids.last() != Some(&order.id) {
                    ids.push(order.id);
                }
            }
        }
    }
    lists.into_iter().map(|((kind, name), ids)| IndexRow {
        kind: kind.into(),
        name: name.into(),
        last_id: ids.last().copied(),
        ids,
    })
}

pub(super) fn bind_writes(commit: Statement, writes: &Writes, era: i32) -> Statement {
    let amendments = writes
        .events
        .iter()
        .filter(|it| matches!(it, Event::OrderAmended { .. } | Event::OrderExchanged { .. }));
    let amended_ids: HashSet<_> =
        amendments.filter_map(Event::order).map(|order| order.order_id).collect();
    let amended = writes.changed_orders.iter().filter(|order| amended_ids.contains(&order.id));
    commit
        .bind_rows(
            "changed_orders",
            writes.changed_orders.iter().map(|it| OrderRow::of_changed(it)),
        )
        .bind_rows("amended_index", index(amended))
        .bind_rows("new_orders", writes.new_orders.iter().map(|it| OrderRow::of_new(it, era)))
        .bind_rows("order_index", index(&writes.new_orders))
}

impl Store {
    pub async fn order(&self, id: OrderId) -> Result<Option<Order>, Error> {
        let query = SQL.statement("one").bind("id", id).prepared::<(OrderRow,)>();
        Ok(self.keyed.optional(query).await?.map(|(row,)| row.into()))
    }
}
