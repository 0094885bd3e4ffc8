//! What is cached, and how each kind is read from Postgres.

use std::sync::Arc;

use serde::{Serialize, de::DeserializeOwned};
use tokio::sync::oneshot;

use super::page::{MAX_PAGE_SKUS, Page};
use crate::{
    domain::{Rules, SkuCounts},
    store::{self, Store},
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

pub(super) trait Cached: Serialize + DeserializeOwned + Send + Sync + 'static {
    /// Part of the entry's name in Redis, on which all releases must agree.
    const KIND: &str;
    const NAMES_PER_QUERY: usize = 1024;

    fn read(store: &Store, names: &[String]) -> impl Future<Output = Rows<Self>> + Send;
}

impl Cached for SkuCounts {
    const KIND: &str = "stock";

    async fn read(store: &Store, skus: &[String]) -> Rows<Self> {
        let rows = store.public_stock(skus).await?;
        Ok(rows.into_iter().map(|row| (row.sku.to_string(), row)).collect())
    }
}

impl Cached for Rules {
    const KIND: &str = "rules";

    async fn read(store: &Store, sales: &[String]) -> Rows<Self> {
        let rows = store.public_rules(sales).await?;
        Ok(rows.into_iter().map(|(sale, rules)| (sale.to_string(), rules)).collect())
    }
}

impl Cached for Page {
    const KIND: &str = "page";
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
