//! Which keys to ask for, keep and give back.
//!
//! Nobody waits while holding keys, except that the oldest command keeps its own, in sorted order,
//! up to the first that it lacks. So two carts cannot deadlock, and a large one is not starved.

use std::collections::BTreeSet;

use tokio::time::Instant;

use super::queue::Waiter;
use crate::{
    domain::{Held, LockKey},
    lock::{Lock, Owner},
};

pub(super) struct Claims {
    lock: Lock,
    owner: Owner,
    /// Keys that the lock knows us by: those held, and those that we stand in line for.
    standing: BTreeSet<LockKey>,
    held: Vec<LockKey>,
    kept: BTreeSet<LockKey>,
    /// Picks this instance's segment. It stays put while it works, so instances settle apart.
    spin: u32,
    refused_since: Option<Instant>,
}

impl Claims {
    pub fn new(lock: Lock) -> Claims {
        Claims {
            lock,
            owner: Owner::new(),
            standing: BTreeSet::new(),
            held: Vec::new(),
            kept: BTreeSet::new(),
            spin: rand::random(),
            refused_since: None,
        }
    }

    /// One round with the lock, for the oldest commands' keys up to about `max_keys`.
    pub async fn acquire(&mut self, waiting: &[Waiter], max_keys: usize) -> Held {
        // After a refusal, try another segment too, without losing the place in line for our own.
        let probe = self.refused_since.map(|_| rand::random());
        let mut wanted = BTreeSet::new();
        let mut previous: &[_] = &[];
        for waiter in waiting {
            if wanted.len() >= max_keys {
                break;
            }
            if waiter.needs != previous {
                for spin in probe.into_iter().chain([self.spin]) {
                    wanted.extend(waiter.needs.iter().map(|need| need.key(spin)));
                }
                previous = &waiter.needs;
            }
        }
        let unwanted = Vec::from_iter(self.standing.difference(&wanted).cloned());
        let keys = Vec::from_iter(wanted.iter().cloned());
        self.standing = wanted;

        let asked = Instant::now();
        let (lock, owner) = (&self.lock, self.owner);
        ((), self.held) = tokio::join!(lock.release(owner, &unwanted), lock.acquire(owner, &keys));
        let held = Held::new(&self.held);
        let blocked = waiting.iter().find(|waiter| !waiter.needs.is_empty());
        self.kept.clear();
        if let Some(oldest) = blocked {
            self.settle(oldest, &held, probe, asked);
        }
        held
    }

    fn settle(&mut self, oldest: &Waiter, held: &Held, probe: Option<u32>, asked: Instant) {
        let keys = |spin| BTreeSet::from_iter(oldest.needs.iter().map(|need| need.key(spin)));
        let has = |key: &LockKey| self.held.binary_search(key).is_ok();
        if !held.meets(&oldest.needs) {
            self.kept = keys(self.spin).into_iter().take_while(has).collect();
            self.refused_since.get_or_insert(asked);
            return;
        }
        if let Some(probe) = probe.filter(|_| !keys(self.spin).iter().all(has)) {
            self.spin = probe;
        }
        let waited = self.refused_since.take().unwrap_or(asked).elapsed();
        metrics::histogram!("flashstock_lock_wait_seconds").record(waited);
    }

    pub async fn keep_while<T>(&self, work: impl Future<Output = T>) -> T {
        self.lock.keep_while(self.owner, &self.held, work).await
    }

    /// Ends a round. Places in line are kept, since the next round will want those keys.
    pub async fn release(&mut self) {
        self.held.retain(|key| !self.kept.contains(key));
        self.standing.retain(|key| self.held.binary_search(key).is_err());
        self.lock.release(self.owner, &std::mem::take(&mut self.held)).await;
    }

    pub async fn release_all(&mut self) {
        self.refused_since = None;
        self.lock.release(self.owner, &Vec::from_iter(std::mem::take(&mut self.standing))).await;
    }
}
