//! A moment's copy, in this process, of an entry that a crowd is reading.
//!
//! The shelf offers only entries that have outlived a delay, which no stale fill does. So a copy can
//! miss only a commit that another instance made during its short life.

use std::{collections::HashMap, sync::Mutex, time::Instant};

use super::locked;

pub(super) struct Copies<V>(Mutex<HashMap<String, Place<V>>>);

struct Place<V> {
    ends: Instant,
    value: Option<V>,
}

impl<V: Clone> Copies<V> {
    pub fn new() -> Self {
        Copies(Mutex::default())
    }

    pub fn get(&self, name: &str) -> Option<V> {
        locked(&self.0).get(name).filter(|place| Instant::now() < place.ends)?.value.clone()
    }

    /// Comes before the call to Redis, so that a `forget` which overtakes the reply voids it.
    pub fn reserve(&self, name: &str, ends: Instant) {
        locked(&self.0).insert(name.into(), Place { ends, value: None });
    }

    pub fn keep(&self, name: &str, ends: Instant, value: V) {
        if let Some(place) = locked(&self.0).get_mut(name).filter(|place| place.ends == ends) {
            place.value = Some(value);
        }
    }

    pub fn forget(&self, name: &str) {
        locked(&self.0).remove(name);
    }

    /// Frees the place that was reserved until `ends`, and leaves a later one alone.
    pub fn expire(&self, name: &str, ends: Instant) {
        let mut places = locked(&self.0);
        if places.get(name).is_some_and(|place| place.ends == ends) {
            places.remove(name);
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
        let [early, late] = [60, 61].map(|secs| Instant::now() + Duration::from_secs(secs));
        copies.reserve("hat", early);
        copies.forget("hat");
        copies.reserve("hat", late);

        copies.keep("hat", early, "before the write");
        assert_eq!(copies.get("hat"), None);

        copies.keep("hat", late, "after the write");
        copies.expire("hat", early);
        assert_eq!(copies.get("hat"), Some("after the write"));
    }

    #[test]
    fn a_copy_ends_on_time_even_if_nobody_frees_it() {
        let (copies, now) = (Copies::new(), Instant::now());
        copies.reserve("hat", now);
        copies.keep("hat", now, 1);
        assert_eq!(copies.get("hat"), None);
    }
}
