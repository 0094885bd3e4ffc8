//! Finding the holds whose time is up.

use super::{Error, Store};
use crate::domain::{OrderId, Time};

#[derive(sqlx::FromRow)]
pub struct Overdue {
    pub id: OrderId,
    pub expires_at: Time,
}

impl Store {
    /// The first `count` that lapsed later than `after`, and any that lapsed together with the last.
    pub async fn overdue_after(&self, after: Time, count: usize) -> Result<Vec<Overdue>, Error> {
        let query = sqlx::query_as("SELECT * FROM overdue_after($1, $2)");
        self.jobs.all(query.bind(after).bind(count as i64)).await
    }

    /// The one that lapsed first, and then the `count` that lapsed last.
    pub async fn overdue_ends(&self, count: usize) -> Result<Vec<Overdue>, Error> {
        let query = sqlx::query_as("SELECT * FROM overdue_ends($1) ORDER BY expires_at");
        self.jobs.all(query.bind(count as i64)).await
    }
}
