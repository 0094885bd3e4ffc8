//! Every textbook strategy, in the order that one usually meets them.

use futures_util::future::BoxFuture;

use super::{
    cache,
    item::{Item, Storage},
    request::{GaveUp, Request},
    stock,
    tracer::{Intent, Told},
};
use crate::domain::Sku;

/// The name under which the real service takes part.
pub const FLASHSTOCK: &str = "flashstock";
pub const FLASHSTOCK_SUMMARY: &str = "The real service: a lock and a fenced commit per batch";
pub const REDLOCK: &str = "redlock";
pub const REDLOCK_NODES: usize = 5;

type Handler = fn(&Request) -> BoxFuture<'_, anyhow::Result<Told>>;

macro_rules! boxed {
    ($handler:path) => {
        |request| Box::pin($handler(request))
    };
}

pub struct Strategy {
    pub name: &'static str,
    pub summary: &'static str,
    storage: Storage,
    buy: Handler,
    look: Handler,
}

impl Strategy {
    pub fn named(name: &str) -> Option<&'static Self> {
        STOCK.iter().chain(CACHE).find(|strategy| strategy.name == name)
    }

    pub fn item(&self, sku: &Sku) -> Item {
        Item { sku: sku.clone(), name: format!("{}:{sku}", self.name), storage: self.storage }
    }

    pub async fn run(&self, intent: Intent, request: &Request) -> anyhow::Result<Told> {
        let handler = match intent {
            Intent::Buy => self.buy,
            Intent::Look => self.look,
        };
        match handler(request).await {
            Err(error) if error.is::<GaveUp>() => Ok(Told::Busy),
            result => result,
        }
    }

    const fn new(name: &'static str, summary: &'static str, buy: Handler) -> Self {
        Self { name, summary, storage: Storage::Checked, buy, look: boxed!(stock::look) }
    }

    const fn cached(name: &'static str, summary: &'static str, buy: Handler) -> Self {
        Self::new(name, summary, buy).reading(boxed!(cache::look))
    }

    const fn on(self, storage: Storage) -> Self {
        Self { storage, ..self }
    }

    const fn reading(self, look: Handler) -> Self {
        Self { look, ..self }
    }
}

pub static STOCK: &[Strategy] = &[
    Strategy::new(
        "read-subtract-write",
        "Read the stock, subtract, write it back",
        boxed!(stock::read_subtract_write::buy),
    ),
    Strategy::new(
        "redis-get-set",
        "The same in Redis, with GET and SET",
        boxed!(stock::redis_get_set::buy),
    )
    .on(Storage::Redis),
    Strategy::new(
        "decrement",
        "Check, then a relative decrement, on a table with no CHECK",
        boxed!(stock::decrement::buy),
    )
    .on(Storage::Unchecked),
    Strategy::new(
        "decrement-checked",
        "Check, then a relative decrement, under CHECK (stock >= 0)",
        boxed!(stock::decrement_checked::buy),
    ),
    Strategy::new("mutex", "A mutex inside the process", boxed!(stock::mutex::buy)),
    Strategy::new("setnx", "SETNX with no expiry", boxed!(stock::setnx::buy)),
    Strategy::new("setnx-expire", "SETNX, then EXPIRE", boxed!(stock::setnx_expire::buy)),
    Strategy::new("blind-del", "SET NX PX, released by DEL", boxed!(stock::blind_del::buy)),
    Strategy::new(
        "get-then-del",
        "An owner token, released by GET and then DEL",
        boxed!(stock::get_then_del::buy),
    ),
    Strategy::new(
        "atomic-release",
        "An owner token, released by one script; no watchdog",
        boxed!(stock::atomic_release::buy),
    ),
    Strategy::new("try-once", "Try the lock once and never wait", boxed!(stock::try_once::buy)),
    Strategy::new(
        "watchdog",
        "The service's lock and watchdog, without the fence",
        boxed!(stock::watchdog::buy),
    ),
    Strategy::new(
        REDLOCK,
        "The service's Redlock, without the fence",
        boxed!(stock::watchdog::buy),
    ),
    Strategy::new(
        "fenced-lock",
        "The service's lock and a fence, taken once per order",
        boxed!(stock::fenced_lock::buy),
    ),
];

pub static CACHE: &[Strategy] = &[
    Strategy::cached(
        "update-on-write",
        "The writer sets the entry",
        boxed!(cache::update_on_write::buy),
    ),
    Strategy::cached(
        "delete-on-write",
        "The writer deletes the entry",
        boxed!(cache::delete_on_write::buy),
    ),
    Strategy::cached(
        "double-delete",
        "The writer deletes the entry, and again after a delay",
        boxed!(cache::double_delete::buy),
    ),
    Strategy::cached(
        "key-queue",
        "Fills and writes of a key queue up inside the process",
        boxed!(cache::key_queue::buy),
    )
    .reading(boxed!(cache::key_queue::look)),
    Strategy::cached(
        "locked-fill",
        "Fills and writes of a key take a distributed lock",
        boxed!(cache::locked_fill::buy),
    )
    .reading(boxed!(cache::locked_fill::look)),
];
