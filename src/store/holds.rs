//! Finding holds: those whose time is up, and those of a cancelled sale.

use super::{Error, Store, floor::Look, statement::SqlFile};
use crate::domain::{Buyer, OrderId, Resource, SaleName, Sku, Time};

const SQL: SqlFile = SqlFile(include_str!("holds.sql"));

/// An element of what `read_lapsed` gives.
#[derive(serde::Deserialize)]
#[serde(untagged)]
pub(super) enum LapsedHolds {
    OfSku { sku: Sku, ids: Vec<OrderId> },
    OfBuyer { sale: SaleName, buyer: Buyer, ids: Vec<OrderId> },
}

impl LapsedHolds {
    pub fn named(self) -> (Resource, Vec<OrderId>) {
        match self {
            LapsedHolds::OfSku { sku, ids } => (Resource::Units(sku), ids),
            LapsedHolds::OfBuyer { sale, buyer, ids } => (Resource::Limit(sale, buyer), ids),
        }
    }
}

#[derive(sqlx::FromRow)]
pub struct Overdue {
    pub id: OrderId,
    pub expires_at: Time,
}

impl Store {
    /// Some of the open holds with a line in one of `sales`.
    pub async fn holds_in(&self, sales: &[SaleName], most: usize) -> Result<Vec<OrderId>, Error> {
        let page = SQL.statement("holds_in").bind("sales", sales).bind("limit", most as i64);
        Ok(self.jobs.column(page.prepared()).await?.collect())
    }

    /// The first `count` that lapsed later than `after`, and any that lapsed together with the last.
    pub async fn overdue_after(&self, after: Time, count: usize) -> Result<Vec<Overdue>, Error> {
        let page = SQL.statement("overdue_after").bind("after", after).bind("count", count as i64);
        self.jobs.all(page.prepared()).await
    }

    /// When the oldest overdue hold lapsed.
    pub async fn first_overdue(&self) -> Result<Option<Time>, Error> {
        let floor = self.database.lapsed_floor.for_next_look();
        let query = SQL.statement("first_overdue").bind("floor", floor).prepared();
        let look: Look = self.jobs.one(query).await?;
        self.database.lapsed_floor.follow(floor, &look);
        Ok(look.expired_at)
    }

    /// Those that lapsed last.
    pub async fn last_overdue(&self, count: usize) -> Result<Vec<OrderId>, Error> {
        let page = SQL.statement("last_overdue").bind("floor", self.database.lapsed_floor.at());
        Ok(self.jobs.column(page.bind("count", count as i64).prepared()).await?.collect())
    }
}
