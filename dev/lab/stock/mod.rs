//! A file per way of taking stock. All but `decrement_checked` and `fenced_lock` are wrong on
//! purpose. The calls on `request.tracer` feed the timeline, and are where an experiment can stall.

pub mod atomic_release;
pub mod blind_del;
pub mod decrement;
pub mod decrement_checked;
pub mod fenced_lock;
pub mod get_then_del;
pub mod mutex;
pub mod read_subtract_write;
pub mod redis_get_set;
pub mod setnx;
pub mod setnx_expire;
pub mod try_once;
pub mod watchdog;

use anyhow::Context;

use super::{Request, Told};

/// These have no cache, so a reader is shown the count where the strategy keeps it.
pub async fn look(request: &Request) -> anyhow::Result<Told> {
    let books = request.shop.books(&request.item).await?;
    Ok(Told::Shown(books.context("the SKU is gone")?.stock))
}
