//! The composite types in which orders travel, as `migrations/` declares them.

use crate::domain::{
    Buyer, Digest, Item, Order, OrderId, Reference, SaleName, Sku, Status, Time, Version,
};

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
            returned: returned(order),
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
            version: Version::NONE,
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
#[sqlx(type_name = "versioned_order_row")]
pub(super) struct VersionedOrderRow {
    fields: OrderRow,
    version: Version,
}

impl From<VersionedOrderRow> for Order {
    fn from(row: VersionedOrderRow) -> Order {
        Order { version: row.version, ..row.fields.into() }
    }
}

#[derive(sqlx::Type)]
#[sqlx(type_name = "order_width_row")]
pub(super) struct OrderWidthRow {
    pub id: OrderId,
    pub lines: i32,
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
}

impl From<&Order> for OrderChangeRow {
    fn from(order: &Order) -> OrderChangeRow {
        let Order { id, version, status, confirmed_at, expires_at, reacquired, .. } = *order;
        let returned = returned(order);
        OrderChangeRow { id, version, status, confirmed_at, expires_at, reacquired, returned }
    }
}

fn returned(order: &Order) -> Option<Vec<i32>> {
    let returned = || order.items.iter().map(|item| item.returned as i32);
    returned().any(|units| units > 0).then(|| returned().collect())
}
