//! What is cached, and how each kind is read from Postgres.

use std::sync::Arc;

use serde::{Deserialize, Serialize, de::DeserializeOwned};
use tokio::sync::oneshot;

use super::page::{MAX_PAGE_SKUS, Page};
use crate::{
    domain::{Claimed, Draw, Rules, SkuCounts},
    store::{self, Polled, Store},
};

#[derive(Clone, Debug)]
pub enum Error {
    /// No room to wait for Postgres, or no turn before the deadline.
    Overloaded,
    Store(store::Error),
}

/// `None` for an unknown name.
pub(super) type Found<V> = Result<Option<Arc<V>>, Error>;
pub(super) type Readers<V> = Vec<oneshot::Sender<Found<V>>>;

pub(super) fn answer<V>(readers: Readers<V>, found: &Found<V>) {
    for reader in readers {
        _ = reader.send(found.clone());
    }
}

/// The names that exist, each with its value.
type Rows<V> = Result<Vec<(String, V)>, store::Error>;

pub(super) trait Queried: Sized + Send + Sync + 'static {
    const NAMES_PER_QUERY: usize = 1024;

    fn read(store: &Store, names: &[String]) -> impl Future<Output = Rows<Self>> + Send;
}

pub(super) trait Cached: Queried + Serialize + DeserializeOwned {
    /// Part of the entry's name in Redis.
    const KIND: &str;
}

impl Cached for SkuCounts {
    const KIND: &str = "stock";
}

impl Queried for SkuCounts {
    async fn read(store: &Store, skus: &[String]) -> Rows<Self> {
        let rows = store.public_stock(skus).await?;
        Ok(rows.into_iter().map(|row| (row.sku.to_string(), row)).collect())
    }
}

impl Cached for Rules {
    const KIND: &str = "rules";
}

impl Queried for Rules {
    async fn read(store: &Store, sales: &[String]) -> Rows<Self> {
        let rows = store.public_sales(sales).await?;
        Ok(rows.into_iter().map(|(name, sale)| (name.to_string(), sale.rules)).collect())
    }
}

impl Cached for Page {
    const KIND: &str = "page";
}

impl Queried for Page {
    /// A small page must not wait for the rows of a large one.
    const NAMES_PER_QUERY: usize = 1;

    async fn read(store: &Store, sales: &[String]) -> Rows<Self> {
        let mut pages = Vec::new();
        for sale in sales {
            let skus = store.public_page(sale, MAX_PAGE_SKUS + 1).await?;
            pages.push((sale.clone(), Page::new(skus)));
        }
        Ok(pages)
    }
}

/// What the public routes need of a waitlist. A new entry changes none of it.
#[derive(Serialize, Deserialize)]
pub struct PublicWaitlist {
    pub rules: Rules,
    pub draw: Draw,
    pub(super) changes: i64,
    pub(super) switches: i64,
}

impl Cached for PublicWaitlist {
    const KIND: &str = "waitlist";
}

impl Queried for PublicWaitlist {
    async fn read(store: &Store, sales: &[String]) -> Rows<Self> {
        let lists = store.public_sales(sales).await?.into_iter().filter_map(|(name, sale)| {
            let list = sale.waitlist?;
            let public = PublicWaitlist {
                rules: sale.rules,
                draw: list.draw(&name, &sale.rules),
                changes: list.changes,
                switches: list.switches,
            };
            Some((name.to_string(), public))
        });
        Ok(lists.collect())
    }
}

impl Cached for Claimed {
    const KIND: &str = "claimed";
}

impl Queried for Claimed {
    const NAMES_PER_QUERY: usize = 1;

    async fn read(store: &Store, sales: &[String]) -> Rows<Self> {
        let mut lists = Vec::new();
        for sale in sales.iter().filter_map(|sale| sale.parse().ok()) {
            let claimed = store.claimed(&sale).await?;
            lists.push((sale.to_string(), claimed));
        }
        Ok(lists)
    }
}

impl Queried for Polled {
    async fn read(store: &Store, ids: &[String]) -> Rows<Self> {
        let ids = Vec::from_iter(ids.iter().filter_map(|id| id.parse().ok()));
        let rows = store.polled_entries(&ids).await?;
        Ok(rows.into_iter().map(|row| (row.id.to_string(), row)).collect())
    }
}
