//! Reading one kind of value: from a copy, or else from Redis, or else through a fill.

use std::{collections::HashMap, sync::Arc, time::Instant};

use parking_lot::Mutex;
use tokio::{sync::oneshot, time::sleep_until};

use super::{
    copies::Copies,
    fills::Fills,
    in_redis::{InRedis, Lookup},
    queries::Queries,
    values::{Cached, Error, Found, Readers, answer},
};
use crate::{settings::Settings, store::Store};

/// A copy is worth its calls to Redis while each serves this many readers.
const CROWD: usize = 4;

pub(super) struct Lookups<V> {
    in_redis: Arc<InRedis>,
    /// A name has one call to Redis at a time, and these wait for its next. None joins a call that
    /// is already sent, so none misses a delete that came before it.
    waiting: Mutex<HashMap<String, Readers<V>>>,
    fills: Arc<Fills<V>>,
    copies: Copies<Arc<V>>,
    copies_read: metrics::Counter,
}

impl<V: Cached> Lookups<V> {
    pub fn new(settings: &Settings, in_redis: &Arc<InRedis>, store: &Arc<Store>) -> Arc<Self> {
        Arc::new(Lookups {
            in_redis: in_redis.clone(),
            waiting: Mutex::default(),
            fills: Fills::new(in_redis, Queries::new(settings, store)),
            copies: Copies::new(),
            copies_read: reads("copy"),
        })
    }

    pub async fn get(self: &Arc<Self>, name: &str) -> Found<V> {
        if let Some(copy) = self.copies.get(name) {
            self.copies_read.increment(1);
            return Ok(Some(copy));
        }
        let (reader, found) = oneshot::channel();
        {
            let mut waiting = self.waiting.lock();
            if let Some(readers) = waiting.get_mut(name) {
                readers.push(reader);
            } else {
                waiting.insert(name.into(), vec![reader]);
                tokio::spawn(self.clone().look_up(name.into()));
            }
        }
        found.await.unwrap_or(Err(Error::Overloaded))
    }

    /// Comes before the delete. Returns the name of the entry to delete.
    pub fn close_fill(&self, name: &str) -> String {
        self.fills.close(name);
        self.in_redis.name(V::KIND, name)
    }

    /// Comes after the delete, since a lookup sent before it could still bring the old value.
    pub fn forget_copy(&self, name: &str) {
        self.copies.forget(name);
    }

    async fn look_up(self: Arc<Self>, name: String) {
        let entry = self.in_redis.name(V::KIND, &name);
        let mut parser = Parser(None);
        while let Some(readers) = self.next_readers(&name).await {
            let found = self.in_redis.get(&entry).await;
            let count_as = |result| reads(result).increment(readers.len() as u64);
            if let Lookup::Miss(deadline) = found {
                count_as("miss");
                self.fills.join(&name, Some(deadline), readers);
            } else if let Lookup::Hit { bytes, may_copy } = found
                && let Ok(value) = parser.parse(bytes)
            {
                count_as("hit");
                if readers.len() >= CROWD && may_copy && value.is_some() {
                    tokio::spawn(self.clone().keep_copy(name.clone(), Parser(parser.0.clone())));
                }
                answer(readers, &Ok(value));
            } else {
                // Redis is down, or the entry cannot be read.
                count_as("bypass");
                self.fills.join(&name, None, readers);
            }
        }
    }

    /// `None` ends the task that asked.
    async fn next_readers(&self, name: &str) -> Option<Readers<V>> {
        // Lets the requests that have already arrived join.
        tokio::task::yield_now().await;
        let mut waiting = self.waiting.lock();
        let readers = std::mem::take(waiting.get_mut(name)?);
        if readers.is_empty() {
            waiting.remove(name);
            return None;
        }
        Some(readers)
    }

    /// Renews the copy before it ends, for as long as the crowd stays and the entry may be copied.
    async fn keep_copy(self: Arc<Self>, name: String, mut parser: Parser<V>) {
        let Some(claim) = self.copies.claim(&name) else { return };
        let entry = self.in_redis.name(V::KIND, &name);
        let life = self.in_redis.copy_life();
        loop {
            let asked = Instant::now();
            let found = self.in_redis.get(&entry).await;
            let Lookup::Hit { bytes, may_copy: true } = found else { return };
            let Ok(Some(value)) = parser.parse(bytes) else { return };
            claim.keep(value, asked + life);
            sleep_until((asked + life / 2).into()).await;
            if claim.reads() < CROWD {
                return;
            }
        }
    }
}

/// Gives the same value for the same bytes, so that an unchanged page is parsed and rendered once.
struct Parser<V>(Option<Arc<Parsed<V>>>);

struct Parsed<V> {
    bytes: Vec<u8>,
    value: Option<Arc<V>>,
}

impl<V: Cached> Parser<V> {
    fn parse(&mut self, bytes: Vec<u8>) -> serde_json::Result<Option<Arc<V>>> {
        if let Some(last) = self.0.as_ref().filter(|last| last.bytes == bytes) {
            return Ok(last.value.clone());
        }
        let value: Option<Arc<V>> = serde_json::from_slice(&bytes)?;
        self.0 = Some(Arc::new(Parsed { bytes, value: value.clone() }));
        Ok(value)
    }
}

pub(super) fn reads(result: &'static str) -> metrics::Counter {
    metrics::counter!("flashstock_cache_reads_total", "result" => result)
}
