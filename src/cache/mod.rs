//! The stock cache: cache-aside in Redis, with a delayed double delete and a deadline on fills.
//!
//! A writer deletes an entry after its commit, and again one delay later. A reader that misses notes
//! Redis's clock, and its fill is refused once one delay has passed since. So a fill that read the
//! old value lands before the second delete or not at all. The cache never authorises a sale.

mod copies;
mod entries;
mod shelf;

use std::{
    sync::{Arc, Mutex, MutexGuard, PoisonError},
    time::Duration,
};

use serde::{Deserialize, Serialize};
use tokio::time::sleep;
use tokio_util::task::TaskTracker;

use self::{
    entries::Entries,
    shelf::{Cached, Shelf},
};
use crate::{
    domain::{Outdated, Rules, SaleName, Sku},
    redis_link::RedisLink,
    settings::Settings,
    store::{self, Shelved, Store},
};

pub const MAX_PAGE_SKUS: usize = 2000;

#[derive(Clone, Debug)]
pub enum Error {
    /// Too many different entries are being fetched at once.
    Overloaded,
    Store(store::Error),
}

/// All that a product page shows of a sale.
#[derive(Serialize, Deserialize)]
pub struct Page {
    pub rules: Rules,
    pub skus: Vec<Shelved>,
    pub truncated: bool,
}

impl Cached for Shelved {
    const SHELF: &str = "stock";

    async fn read(store: &Store, sku: &str) -> Result<Option<Self>, store::Error> {
        store.public_stock(sku).await
    }
}

impl Cached for Rules {
    const SHELF: &str = "rules";

    async fn read(store: &Store, sale: &str) -> Result<Option<Self>, store::Error> {
        store.public_rules(sale).await
    }
}

impl Cached for Page {
    const SHELF: &str = "page";

    async fn read(store: &Store, sale: &str) -> Result<Option<Self>, store::Error> {
        let Some(rules) = store.public_rules(sale).await? else { return Ok(None) };
        let mut skus = store.public_page(sale, MAX_PAGE_SKUS + 1).await?;
        let truncated = skus.len() > MAX_PAGE_SKUS;
        skus.truncate(MAX_PAGE_SKUS);
        Ok(Some(Page { rules, skus, truncated }))
    }
}

pub struct Cache {
    entries: Arc<Entries>,
    stock: Arc<Shelf<Shelved>>,
    rules: Arc<Shelf<Rules>>,
    pages: Arc<Shelf<Page>>,
    delay: Duration,
    second_deletes: TaskTracker,
}

impl Cache {
    pub fn new(
        settings: &Settings,
        prefix: &str,
        redis: Option<RedisLink>,
        store: &Arc<Store>,
    ) -> Cache {
        let entries = Arc::new(Entries::new(settings, prefix, redis));
        Cache {
            stock: Shelf::new(&entries, store),
            rules: Shelf::new(&entries, store),
            pages: Shelf::new(&entries, store),
            entries,
            delay: settings.cache_delay,
            second_deletes: TaskTracker::new(),
        }
    }

    pub async fn stock(&self, sku: &Sku) -> Result<Option<(Arc<Shelved>, Rules)>, Error> {
        let Some(shelved) = self.stock.get(sku).await? else { return Ok(None) };
        let rules = match &shelved.sale {
            Some(sale) => self.rules.get(sale).await?,
            None => None,
        };
        Ok(Some((shelved, rules.as_deref().copied().unwrap_or_default())))
    }

    pub async fn page(&self, sale: &SaleName) -> Result<Option<Arc<Page>>, Error> {
        self.pages.get(sale).await
    }

    /// `None` if there is no Redis to cache in.
    pub fn is_up(&self) -> Option<bool> {
        self.entries.is_up()
    }

    /// Returns after the first delete. Any number of calls may run at once.
    pub async fn invalidate(&self, outdated: &Outdated) {
        if outdated.is_empty() {
            return;
        }
        let Outdated { skus, rules, pages } = outdated;
        let mut keys = Vec::from_iter(skus.iter().map(|sku| self.stock.forget(sku)));
        keys.extend(rules.iter().map(|sale| self.rules.forget(sale)));
        keys.extend(pages.iter().map(|sale| self.pages.forget(sale)));

        let (entries, second, later) = (self.entries.clone(), keys.clone(), sleep(self.delay));
        self.second_deletes.spawn(async move {
            later.await;
            entries.delete(&second).await;
        });
        self.entries.delete(&keys).await;
        skus.iter().for_each(|sku| self.stock.forget_copy(sku));
        rules.iter().for_each(|sale| self.rules.forget_copy(sale));
        pages.iter().for_each(|sale| self.pages.forget_copy(sale));
    }

    pub async fn finish_deletes(&self) {
        self.second_deletes.close();
        self.second_deletes.wait().await;
    }
}

fn locked<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
