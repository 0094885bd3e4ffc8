//! A moment's copy, in this process, of an entry that a crowd is reading.
//!
//! Only an entry that has outlived a delay is copied, which no stale fill does. So a copy can miss
//! only a commit that another instance made during its short life.

use std::{collections::HashMap, time::Instant};

use parking_lot::Mutex;
use uuid::Uuid;

pub(super) struct Copies<V>(Mutex<HashMap<String, Slot<V>>>);

struct Slot<V> {
    claim: Uuid,
    copy: Option<(V, Instant)>,
    reads: usize,
}

/// The right to keep one name's copy, until that is forgotten or this is dropped.
pub(super) struct Claim<'a, V> {
    copies: &'a Copies<V>,
    name: &'a str,
    id: Uuid,
}

impl<V: Clone> Copies<V> {
    pub fn new() -> Self {
        Copies(Mutex::default())
    }

    pub fn get(&self, name: &str) -> Option<V> {
        let now = Instant::now();
        let mut slots = self.0.lock();
        let slot = slots.get_mut(name)?;
        slot.reads += 1;
        slot.copy.as_ref().filter(|(_, ends)| now < *ends).map(|(value, _)| value.clone())
    }

    /// Comes before the call to Redis, so that a `forget` which overtakes the reply voids it.
    pub fn claim<'a>(&'a self, name: &'a str) -> Option<Claim<'a, V>> {
        let id = Uuid::new_v4();
        let vacant = Slot { claim: id, copy: None, reads: 0 };
        let ours = self.0.lock().entry(name.into()).or_insert(vacant).claim == id;
        ours.then(|| Claim { copies: self, name, id })
    }

    pub fn forget(&self, name: &str) {
        self.0.lock().remove(name);
    }
}

impl<V> Claim<'_, V> {
    pub fn keep(&self, value: V, ends: Instant) {
        self.with_slot(|slot| slot.copy = Some((value, ends)));
    }

    /// Since this was last asked.
    pub fn reads(&self) -> usize {
        self.with_slot(|slot| std::mem::take(&mut slot.reads)).unwrap_or(0)
    }

    fn with_slot<T>(&self, work: impl FnOnce(&mut Slot<V>) -> T) -> Option<T> {
        self.copies.0.lock().get_mut(self.name).filter(|slot| slot.claim == self.id).map(work)
    }
}

impl<V> Drop for Claim<'_, V> {
    fn drop(&mut self) {
        let mut slots = self.copies.0.lock();
        if slots.get(self.name).is_some_and(|slot| slot.claim == self.id) {
            slots.remove(self.name);
        }
    }
}

#[cfg(test)]
mod tests {
    use std::time::Duration;

    use super::*;

    #[test]
    fn a_reply_that_a_write_overtook_is_not_kept() {
        let copies = Copies::new();
        let ends = Instant::now() + Duration::from_secs(600);
        let early = copies.claim("hat").unwrap();
        assert!(copies.claim("hat").is_none());
        copies.forget("hat");
        let late = copies.claim("hat").unwrap();

        early.keep("before the write", ends);
        assert_eq!(copies.get("hat"), None);

        late.keep("after the write", ends);
        drop(early);
        assert_eq!(copies.get("hat"), Some("after the write"));
        drop(late);
        assert_eq!(copies.get("hat"), None);
    }

    #[test]
    fn a_copy_ends_on_time_even_if_its_task_is_stuck() {
        let copies = Copies::new();
        let claim = copies.claim("hat").unwrap();
        claim.keep(1, Instant::now());
        assert_eq!(copies.get("hat"), None);
    }
}
