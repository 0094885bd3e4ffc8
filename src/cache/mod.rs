//! The stock cache: cache-aside in Redis, with a delayed double delete and a deadline on fills.
//!
//! A writer deletes an entry after its commit, and again one delay later. A reader that misses notes
//! Redis's clock, and its fill is refused once one delay has passed since. So a fill that read the
//! old value lands before the second delete or not at all. The cache never authorises a sale.

mod copies;
mod fills;
mod in_redis;
mod lookups;
mod page;
mod positions;
mod queries;
mod statuses;
mod values;

use std::sync::Arc;

use futures_util::future::try_join_all;
use tokio::time::sleep;
use tokio_util::task::TaskTracker;

use self::{in_redis::InRedis, lookups::Lookups, positions::Positions, statuses::Statuses};
pub use self::{
    page::Page,
    values::{Error, PublicWaitlist},
};
use crate::{
    domain::{Claimed, EntryId, Outdated, Rules, SaleName, Sku, SkuCounts, Stock, Time},
    redis_link::RedisLink,
    settings::Settings,
    store::{Polled, Store},
};

pub struct Cache {
    in_redis: Arc<InRedis>,
    stock: Arc<Lookups<SkuCounts>>,
    rules: Arc<Lookups<Rules>>,
    pages: Arc<Lookups<Page>>,
    waitlists: Arc<Lookups<PublicWaitlist>>,
    claimed: Arc<Lookups<Claimed>>,
    statuses: Statuses,
    positions: Positions,
    second_deletes: TaskTracker,
}

impl Cache {
    pub fn new(
        settings: &Settings,
        prefix: &str,
        redis: Option<RedisLink>,
        store: &Arc<Store>,
    ) -> Cache {
        let in_redis = Arc::new(InRedis::new(settings, prefix, redis));
        Cache {
            stock: Lookups::new(settings, &in_redis, store),
            rules: Lookups::new(settings, &in_redis, store),
            pages: Lookups::new(settings, &in_redis, store),
            waitlists: Lookups::new(settings, &in_redis, store),
            claimed: Lookups::new(settings, &in_redis, store),
            statuses: Statuses::new(settings, store),
            positions: Positions::new(store, in_redis.delay),
            in_redis,
            second_deletes: TaskTracker::new(),
        }
    }

    pub async fn stock(&self, sku: &Sku) -> Result<Option<(Arc<SkuCounts>, Rules)>, Error> {
        let Some(mut row) = self.stock.get(sku).await? else { return Ok(None) };
        if !row.terms.uses.is_empty() {
            // A change to a part deletes only the part's entry, however many bundles use it.
            let parts =
                try_join_all(row.terms.uses.iter().map(|part| self.stock.get(&part.sku))).await?;
            let counts = |part: &Option<Arc<SkuCounts>>| {
                part.as_ref().map(|it| it.counts).unwrap_or_default()
            };
            let bundle = Arc::make_mut(&mut row);
            bundle.parts = parts.iter().map(counts).collect();
            bundle.outlook.parts_wave_at =
                parts.iter().flatten().filter_map(|it| it.more_at()).min();
        }
        let rules = match &row.sale {
            Some(sale) => self.rules(sale).await?,
            None => None,
        };
        Ok(Some((row, rules.unwrap_or_default())))
    }

    /// `None` if it is archived, or its sale is.
    pub async fn public_stock(
        &self,
        counts: &SkuCounts,
        rules: &Rules,
        now: Time,
    ) -> Result<Option<Stock>, Error> {
        let lists = self.claims(counts.lists_to_ask(rules, now), now).await?;
        Ok(counts.public(rules, now).map(|stock| Claimed::mark(stock, counts, &lists)))
    }

    /// Of those of `sales` whose lists claim anything.
    pub async fn claims(
        &self,
        sales: Vec<&SaleName>,
        now: Time,
    ) -> Result<Vec<Arc<Claimed>>, Error> {
        if sales.is_empty() {
            return Ok(Vec::new());
        }
        let lists = try_join_all(sales.into_iter().map(|sale| self.claimed.get(sale))).await?;
        Ok(lists.into_iter().flatten().filter(|list| list.holds_at(now)).collect())
    }

    pub async fn rules(&self, sale: &SaleName) -> Result<Option<Rules>, Error> {
        Ok(self.rules.get(sale).await?.as_deref().copied())
    }

    pub async fn waitlist(&self, sale: &SaleName) -> Result<Option<Arc<PublicWaitlist>>, Error> {
        self.waitlists.get(sale).await
    }

    pub async fn waitlist_entry(
        &self,
        id: EntryId,
    ) -> Result<Option<(Polled, Arc<PublicWaitlist>)>, Error> {
        self.statuses.get(id, &self.waitlists).await
    }

    /// Of a waiting entry, among those who want its SKU. `None` before the draw.
    pub async fn position(&self, entry: &Polled, list: &PublicWaitlist) -> Option<i64> {
        self.positions.of(list, &entry.sku, entry.rank).await
    }

    pub async fn page(&self, sale: &SaleName) -> Result<Option<(Arc<Page>, Rules)>, Error> {
        // The rules come first, so that made-up names share a query and never ask for a page.
        let rules = self.rules.get(sale).await?.filter(|rules| !rules.archived);
        let Some(rules) = rules else { return Ok(None) };
        Ok(self.pages.get(sale).await?.map(|page| (page, *rules)))
    }

    /// `None` if there is no Redis to cache in.
    pub fn is_up(&self) -> Option<bool> {
        self.in_redis.is_up()
    }

    /// Returns after the first delete. Any number of calls may run at once.
    pub async fn invalidate(&self, outdated: &Outdated) {
        if outdated.is_empty() {
            return;
        }
        let Outdated { skus, rules, pages, waitlists, claims } = outdated;
        let mut names = Vec::from_iter(skus.iter().map(|sku| self.stock.close_fill(sku)));
        names.extend(rules.iter().map(|sale| self.rules.close_fill(sale)));
        names.extend(pages.iter().map(|sale| self.pages.close_fill(sale)));
        names.extend(waitlists.iter().map(|sale| self.waitlists.close_fill(sale)));
        names.extend(claims.iter().map(|sale| self.claimed.close_fill(sale)));

        let in_redis = self.in_redis.clone();
        let same_names = names.clone();
        let delay = sleep(self.in_redis.delay);
        self.second_deletes.spawn(async move {
            delay.await;
            in_redis.delete(&same_names).await;
        });
        self.in_redis.delete(&names).await;
        skus.iter().for_each(|sku| self.stock.forget_copy(sku));
        rules.iter().for_each(|sale| self.rules.forget_copy(sale));
        pages.iter().for_each(|sale| self.pages.forget_copy(sale));
        waitlists.iter().for_each(|sale| self.waitlists.forget_copy(sale));
        claims.iter().for_each(|sale| self.claimed.forget_copy(sale));
    }

    pub async fn finish_deletes(&self) {
        self.second_deletes.close();
        self.second_deletes.wait().await;
    }
}
