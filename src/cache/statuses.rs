//! Waitlist entries, kept in this process for the pages that poll them.
//!
//! Each page polls its own entry and seldom, so a value that expires in seconds would never be read
//! twice. These stay until they change. A list counts its changes, that count is in the cache like any
//! value, and an instance that finds itself behind asks which entries they were. So the cache's bound
//! on staleness holds here too.

use std::{
    collections::{HashMap, HashSet},
    sync::Arc,
    time::{Duration, Instant},
};

use parking_lot::Mutex;

use super::{
    lookups::{Lookups, reads},
    queries::Queries,
    values::{Error, PublicWaitlist},
};
use crate::{
    domain::{EntryId, EntryStatus, Rank, SaleName, Sku, Weight},
    settings::Settings,
    store::{Polled, Store},
};

/// As many as a table of 2^20 slots holds, which is about 50 MB. The rest are read from Postgres.
const MAX_ENTRIES: usize = 917_000;
/// To be further behind than this is to start afresh.
const MAX_CHANGES: usize = 50_000;
/// All is forgotten this often, which makes room for the next sale.
const LIFE: Duration = Duration::from_secs(600);

pub(super) struct Statuses {
    store: Arc<Store>,
    queries: Arc<Queries<Polled>>,
    kept: Mutex<Kept>,
    catching_up: tokio::sync::Mutex<()>,
    kept_reads: metrics::Counter,
}

struct Kept {
    since: Instant,
    entries: HashMap<EntryId, Slot>,
    /// Shared by the slots, to keep them small.
    wants: HashSet<Arc<(SaleName, Sku)>>,
    /// By sale: the slots show every change up to this count.
    changes: HashMap<SaleName, i64>,
}

struct Slot {
    /// `None` once the entry has changed. Removing the slot would make a full table grow.
    status: Option<EntryStatus>,
    wants: Arc<(SaleName, Sku)>,
    rank: Rank,
}

impl Statuses {
    pub fn new(settings: &Settings, store: &Arc<Store>) -> Statuses {
        Statuses {
            store: store.clone(),
            queries: Queries::new(settings, store),
            kept: Mutex::new(Kept::new()),
            catching_up: tokio::sync::Mutex::default(),
            kept_reads: reads("copy"),
        }
    }

    pub async fn get(
        &self,
        id: EntryId,
        waitlists: &Arc<Lookups<PublicWaitlist>>,
    ) -> Result<Option<(Polled, Arc<PublicWaitlist>)>, Error> {
        let sale = self.kept.lock().entries.get(&id).map(|slot| slot.wants.0.clone());
        if let Some(sale) = sale
            && let Some(list) = waitlists.get(&sale).await?
        {
            if self.behind(&list).is_some() {
                // Unboxed, the query's kilobytes would be part of every poll's future.
                Box::pin(self.catch_up(&list)).await?;
            }
            if let Some(entry) = self.kept.lock().get(id, &list) {
                self.kept_reads.increment(1);
                return Ok(Some((entry, list)));
            }
        }
        reads("miss").increment(1);
        let Some(entry) = self.queries.read(&id.to_string()).await? else { return Ok(None) };
        let Some(list) = waitlists.get(&entry.sale).await? else { return Ok(None) };
        let rank = list.draw.rank_of(id, entry.weight, entry.rank);
        let entry = Polled { rank, ..Polled::clone(&entry) };
        self.kept.lock().keep(&entry);
        Ok(Some((entry, list)))
    }

    /// The count that the slots show, if the list's is higher.
    fn behind(&self, list: &PublicWaitlist) -> Option<i64> {
        self.kept.lock().changes.get(&list.draw.sale).copied().filter(|seen| *seen < list.changes)
    }

    async fn catch_up(&self, list: &PublicWaitlist) -> Result<(), Error> {
        let _turn = self.catching_up.lock().await;
        let Some(seen) = self.behind(list) else { return Ok(()) };
        let sale = &list.draw.sale;
        let changed = self.store.changed_entries(sale, seen, MAX_CHANGES).await;
        let (ids, changes) = changed.map_err(Error::Store)?;
        let kept = &mut *self.kept.lock();
        if ids.len() == MAX_CHANGES {
            *kept = Kept::new();
        } else if let Some(shown) = kept.changes.get_mut(sale).filter(|shown| **shown == seen) {
            *shown = changes;
            for id in ids {
                kept.entries.get_mut(&id).into_iter().for_each(|slot| slot.status = None);
            }
        }
        Ok(())
    }
}

impl Kept {
    fn new() -> Kept {
        Kept {
            since: Instant::now(),
            entries: HashMap::new(),
            wants: HashSet::new(),
            changes: HashMap::new(),
        }
    }

    fn get(&mut self, id: EntryId, list: &PublicWaitlist) -> Option<Polled> {
        if self.since.elapsed() > LIFE {
            *self = Kept::new();
        }
        let Slot { status, wants, rank } = self.entries.get(&id)?;
        let (sale, sku) = (**wants).clone();
        let changes = self.changes.get(&sale).copied().filter(|seen| *seen >= list.changes)?;
        // Neither a draw nor an offer's extension is among the changes that a list counts.
        let is_current = !(rank.is_unranked() && list.draw.drawn_at.is_some());
        let status = status.filter(|status| is_current && *status != EntryStatus::Offered)?;
        Some(Polled {
            id,
            status,
            sale,
            sku,
            rank: *rank,
            weight: Weight::MIN,
            expires_at: None,
            changes,
        })
    }

    fn keep(&mut self, entry: &Polled) {
        // One that was read before the last catching up may have missed a change for good.
        let is_fresh =
            *self.changes.entry(entry.sale.clone()).or_insert(entry.changes) <= entry.changes;
        if is_fresh && (self.entries.len() < MAX_ENTRIES || self.entries.contains_key(&entry.id)) {
            let wants = (entry.sale.clone(), entry.sku.clone());
            let wants = self.wants.get(&wants).cloned().unwrap_or_else(|| wants.into());
            self.wants.insert(wants.clone());
            self.entries
                .insert(entry.id, Slot { status: Some(entry.status), wants, rank: entry.rank });
        }
    }
}
