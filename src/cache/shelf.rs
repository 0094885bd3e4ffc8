//! One kind of cached value, and the sharing of fetches among its readers.

use std::{
    collections::HashMap,
    sync::{Arc, Mutex},
    time::Instant,
};

use serde::{Serialize, de::DeserializeOwned};
use tokio::{
    sync::{Semaphore, oneshot},
    time::sleep_until,
};

use super::{
    Error,
    copies::Copies,
    entries::{Entries, FillDeadline, Lookup},
    locked,
};
use crate::store::{self, Store};

/// Bounds the memory and the wait that a flood of different names can cause.
const MAX_FILLS: usize = 1024;
/// A copy is worth its calls to Redis while each serves this many readers.
const CROWD: usize = 4;

pub(super) trait Cached: Serialize + DeserializeOwned + Send + Sync + 'static {
    const SHELF: &str;

    fn read(
        store: &Store,
        name: &str,
    ) -> impl Future<Output = Result<Option<Self>, store::Error>> + Send;
}

type Found<V> = Result<Option<Arc<V>>, Error>;
type Readers<V> = Vec<oneshot::Sender<Found<V>>>;

struct Fill<V> {
    started: Instant,
    readers: Mutex<Readers<V>>,
}

pub(super) struct Shelf<V> {
    entries: Arc<Entries>,
    store: Arc<Store>,
    /// Readers join a Redis call only until it is sent, so none misses a delete that came before it.
    lookups: Mutex<HashMap<String, Readers<V>>>,
    fills: Mutex<HashMap<String, Arc<Fill<V>>>>,
    copies: Copies<Arc<V>>,
    copies_read: metrics::Counter,
    room: Semaphore,
}

impl<V: Cached> Shelf<V> {
    pub fn new(entries: &Arc<Entries>, store: &Arc<Store>) -> Arc<Self> {
        Arc::new(Shelf {
            entries: entries.clone(),
            store: store.clone(),
            lookups: Mutex::default(),
            fills: Mutex::default(),
            copies: Copies::new(),
            copies_read: reads("copy"),
            room: Semaphore::new(MAX_FILLS),
        })
    }

    pub async fn get(self: &Arc<Self>, name: &str) -> Found<V> {
        if let Some(copy) = self.copies.get(name) {
            self.copies_read.increment(1);
            return Ok(Some(copy));
        }
        let (reader, found) = oneshot::channel();
        {
            let mut lookups = locked(&self.lookups);
            if let Some(readers) = lookups.get_mut(name) {
                readers.push(reader);
            } else {
                lookups.insert(name.into(), vec![reader]);
                tokio::spawn(self.clone().look_up(name.into()));
            }
        }
        found.await.unwrap_or(Err(Error::Overloaded))
    }

    /// Keeps later readers out of a fetch that began before a commit. Returns the entry's key.
    pub fn forget(&self, name: &str) -> String {
        locked(&self.fills).remove(name);
        self.entries.key(V::SHELF, name)
    }

    /// Comes after the delete, since a lookup sent before it could still bring the old value.
    pub fn forget_copy(&self, name: &str) {
        self.copies.forget(name);
    }

    async fn look_up(self: Arc<Self>, name: String) {
        // Lets the requests that have already arrived join.
        tokio::task::yield_now().await;
        let readers = locked(&self.lookups).remove(&name).unwrap_or_default();
        let key = self.entries.key(V::SHELF, &name);
        let (result, hit, deadline) = match self.entries.get(&key).await {
            // An entry that another release wrote in another shape is passed over.
            Lookup::Hit { bytes, settled } => match serde_json::from_slice::<Option<V>>(&bytes) {
                Ok(value) => ("hit", Some((value.map(Arc::new), settled)), None),
                Err(_) => ("bypass", None, None),
            },
            Lookup::Miss(deadline) => ("miss", None, Some(deadline)),
            Lookup::NoRedis => ("bypass", None, None),
        };
        let crowded = readers.len() >= CROWD;
        reads(result).increment(readers.len() as u64);
        let Some((value, settled)) = hit else {
            return self.fill(&name, &key, deadline, readers).await;
        };
        let worth_a_copy = crowded && settled && value.is_some();
        tell(readers, &Ok(value));
        if worth_a_copy {
            self.keep_copy(&name, &key).await;
        }
    }

    /// Renews the copy before it ends, for as long as the crowd stays and the entry is settled.
    async fn keep_copy(&self, name: &str, key: &str) {
        let Some(keeper) = self.copies.claim(name) else { return };
        let life = self.entries.copy_life();
        loop {
            let asked = Instant::now();
            let Lookup::Hit { bytes, settled: true } = self.entries.get(key).await else { return };
            let Ok(value) = serde_json::from_slice(&bytes) else { return };
            keeper.keep(Arc::new(value), asked + life);
            sleep_until((asked + life / 2).into()).await;
            if keeper.reads() < CROWD {
                return;
            }
        }
    }

    async fn fill(
        &self,
        name: &str,
        key: &str,
        deadline: Option<FillDeadline>,
        readers: Readers<V>,
    ) {
        let (fill, _place) = {
            let mut fills = locked(&self.fills);
            // An older fetch could hold a value that is staler than the bound.
            if let Some(fill) = fills.get(name).filter(|f| f.started.elapsed() < self.entries.delay)
            {
                return locked(&fill.readers).extend(readers);
            }
            let Ok(place) = self.room.try_acquire() else {
                return tell(readers, &Err(Error::Overloaded));
            };
            let fill = Arc::new(Fill { started: Instant::now(), readers: Mutex::new(readers) });
            fills.insert(name.into(), fill.clone());
            (fill, place)
        };
        let found = V::read(&self.store, name).await;
        if let (Ok(value), Some(deadline)) = (&found, deadline) {
            let bytes = serde_json::to_vec(value).expect("cached values are plain data");
            self.entries.fill(key, &bytes, value.is_some(), deadline).await;
        }
        {
            let mut fills = locked(&self.fills);
            if fills.get(name).is_some_and(|current| Arc::ptr_eq(current, &fill)) {
                fills.remove(name);
            }
        }
        let readers = std::mem::take(&mut *locked(&fill.readers));
        tell(readers, &found.map(|value| value.map(Arc::new)).map_err(Error::Store));
    }
}

fn tell<V>(readers: Readers<V>, found: &Found<V>) {
    for reader in readers {
        _ = reader.send(found.clone());
    }
}

fn reads(result: &'static str) -> metrics::Counter {
    metrics::counter!("flashstock_cache_reads_total", "result" => result)
}
