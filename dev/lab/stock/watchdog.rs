//! The service's own lock, on one Redis or as Redlock, renewed for as long as the work runs. Slow
//! work is now safe. A frozen holder's watchdog freezes with it, and Redis can forget a lock; the
//! write goes through all the same, because Postgres knows nothing of the lock.

use super::read_subtract_write;
use crate::lab::{Request, Told};

pub async fn buy(request: &Request) -> anyhow::Result<Told> {
    request.under_lock(read_subtract_write::buy(request)).await
}
