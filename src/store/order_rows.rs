//! The composite types in which orders travel, as `migrations/` declares them. A column that an
//! order has no use for is NULL, which takes no room.

use crate::domain::{
    AllocationName, Amendment, Buyer, Digest, EntryId, Item, Order, OrderId, Reference, SaleName,
    Sku, Status, Time, TooWide, Version,
};

#[derive(sqlx::Type)]
#[sqlx(type_name = "order_record")]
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
    counts_as: Option<Vec<i32>>,
    amended_at: Option<Time>,
    first_skus: Option<Vec<Sku>>,
    first_quantities: Option<Vec<i32>>,
    entry_id: Option<EntryId>,
}

impl OrderRow {
    pub fn of_new(order: &Order) -> OrderRow {
        OrderRow {
            id: order.id,
            created_at: order.created_at,
            confirmed_at: order.confirmed_at,
            expires_at: order.expires_at,
            status: order.status,
            hold_seconds: order.hold_seconds,
            key: order.key,
            reacquired: false,
            buyer: order.buyer.clone(),
            reference: order.reference.clone(),
            skus: skus(order),
            quantities: quantities(order),
            returned: None,
            sales: sales(order),
            version: None,
            presale: order.presale.then_some(true),
            allocation: order.allocation.clone(),
            counts_as: counts_as(order),
            amended_at: None,
            first_skus: None,
            first_quantities: None,
            entry_id: order.entry_id,
        }
    }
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
        Order {
            items: items.collect(),
            id: row.id,
            status: row.status,
            buyer: row.buyer,
            reference: row.reference,
            created_at: row.created_at,
            confirmed_at: row.confirmed_at,
            expires_at: row.expires_at,
            presale: row.presale.unwrap_or(false),
            allocation: row.allocation,
            entry_id: row.entry_id,
            amendment: row.amended_at.map(|last_at| Amendment { last_at, first_lines }.into()),
            key: row.key,
            hold_seconds: row.hold_seconds,
            reacquired: row.reacquired,
            version: row.version.unwrap_or(Version::NONE),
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
#[sqlx(type_name = "order_width_row")]
pub(super) struct OrderWidthRow {
    id: OrderId,
    key: Option<Digest>,
    lines: i32,
}

impl From<OrderWidthRow> for TooWide {
    fn from(OrderWidthRow { id, key, lines }: OrderWidthRow) -> TooWide {
        TooWide { id, key, lines: lines as usize }
    }
}

#[derive(sqlx::Type)]
#[sqlx(type_name = "order_change_row")]
pub(super) struct OrderChangeRow {
    id: OrderId,
    version: Version,
    status: Status,
    confirmed_at: Option<Time>,
    expires_at: Option<Time>,
    reacquired: bool,
    returned: Option<Vec<i32>>,
    amended_at: Option<Time>,
    skus: Option<Vec<Sku>>,
    quantities: Option<Vec<i32>>,
    sales: Option<Vec<Option<SaleName>>>,
    counts_as: Option<Vec<i32>>,
}

impl From<&Order> for OrderChangeRow {
    fn from(order: &Order) -> OrderChangeRow {
        let amended = Some(order).filter(|order| order.amendment.is_some());
        OrderChangeRow {
            id: order.id,
            version: order.version,
            status: order.status,
            confirmed_at: order.confirmed_at,
            expires_at: order.expires_at,
            reacquired: order.reacquired,
            returned: unless_all(0, order, |item| item.returned as i32),
            amended_at: order.amendment.as_ref().map(|amendment| amendment.last_at),
            skus: amended.map(skus),
            quantities: amended.map(quantities),
            sales: amended.and_then(sales),
            counts_as: amended.and_then(counts_as),
        }
    }
}

fn skus(order: &Order) -> Vec<Sku> {
    order.items.iter().map(|item| item.sku.clone()).collect()
}

fn quantities(order: &Order) -> Vec<i32> {
    order.items.iter().map(|item| item.quantity as i32).collect()
}

fn sales(order: &Order) -> Option<Vec<Option<SaleName>>> {
    unless_all(None, order, |item| item.sale.clone())
}

fn counts_as(order: &Order) -> Option<Vec<i32>> {
    unless_all(1, order, |item| item.counts_as as i32)
}

fn unless_all<T: PartialEq>(usual: T, order: &Order, field: fn(&Item) -> T) -> Option<Vec<T>> {
    let column = || order.items.iter().map(field);
    column().any(|value| value != usual).then(|| column().collect())
}
