//! Which locks a track asks for, keeps and gives back.
//!
//! A lock stays from one batch to the next until somebody else waits for it. Nobody waits while
//! holding locks, except that the oldest command keeps its own, in sorted order, up to the first
//! that it lacks. So two carts cannot deadlock, and a large one is not starved.

#[cfg(test)]
mod tests;

use std::{
    collections::{BTreeMap, BTreeSet},
    time::Duration,
};

use rand::Rng;

use super::messages::{Limits, Moment};
use crate::domain::{Grant, HeldLocks, LockKey, Need};

/// A lock that is refused for this long has a holder that is frozen or dead. The commands that need
/// it stop asking for their other locks, which would keep those from everybody else.
pub(super) const STUCK: Duration = Duration::from_millis(250);

/// How long a batch of few locks leaves them in hand for the next, which then need not wait for the
/// lock's answer. It is also the most that this costs another owner.
const LINGER: Duration = Duration::from_millis(1);
const FEW: usize = 4;

pub(super) struct Locks {
    limits: Limits,
    held: BTreeMap<LockKey, Tenure>,
    refused: BTreeMap<LockKey, Refused>,
    /// Held for the oldest command, while it waits for the rest.
    kept: BTreeSet<LockKey>,
    /// The `take` of the call that is under way.
    asking: Option<Vec<LockKey>>,
    /// When there is next something to renew or release, at the earliest.
    upkeep_at: Moment,
    /// Picks this track's segment. It stays put while it works, so instances keep apart.
    spin: u32,
    /// Picks a second segment to try, after a refusal.
    other_spin: Option<u32>,
}

struct Tenure {
    since: Moment,
    ask_again_at: Moment,
    lingers_until: Moment,
    wanted_by_others: bool,
    /// Batches that have begun with it, and those of them that have ended.
    begun: u32,
    ended: u32,
}

impl Tenure {
    /// The bound is for a waiter whom the lock cannot see, such as one on the fallback.
    fn is_overdue(&self, lease: Duration, now: Moment) -> bool {
        self.wanted_by_others || now >= self.since + lease / 4
    }
}

struct Refused {
    since: Moment,
    reported: bool,
}

pub(super) struct Call {
    pub take: Vec<LockKey>,
    pub release: Vec<LockKey>,
}

impl Locks {
    pub fn new(limits: Limits, spin: u32) -> Locks {
        Locks {
            limits,
            held: BTreeMap::new(),
            refused: BTreeMap::new(),
            kept: BTreeSet::new(),
            asking: None,
            upkeep_at: Moment::MAX,
            spin,
            other_spin: None,
        }
    }

    pub fn is_calling(&self) -> bool {
        self.asking.is_some()
    }

    pub fn is_empty(&self) -> bool {
        self.held.is_empty() && self.refused.is_empty() && !self.is_calling()
    }

    /// `None` while a call is under way, whose answer comes first.
    pub fn upkeep_at(&self) -> Option<Moment> {
        Some(self.upkeep_at).filter(|_| !self.is_calling() && !self.held.is_empty())
    }

    /// Whether a new batch may begin with it.
    fn is_usable(&self, key: &LockKey, tenure: &Tenure, now: Moment) -> bool {
        !tenure.is_overdue(self.limits.lease, now) || tenure.begun == 0 || self.kept.contains(key)
    }

    pub fn usable(&self, now: Moment) -> HeldLocks {
        let usable = self.held.iter().filter(|(key, tenure)| self.is_usable(key, tenure, now));
        HeldLocks::new(usable.map(|(key, _)| key))
    }

    fn is_refused_for(&self, key: &LockKey, time: Duration, now: Moment) -> bool {
        self.refused.get(key).is_some_and(|refused| refused.since + time <= now)
    }

    pub fn lacks_for(&self, needs: &[Need], time: Duration, now: Moment) -> bool {
        let lacks = |need: &Need| self.is_refused_for(&need.lock_key(self.spin), time, now);
        !self.refused.is_empty() && needs.iter().any(lacks)
    }

    /// The locks for the oldest commands, or `None` if it holds all of them that it may ask for.
    pub fn wanted<'a>(
        &mut self,
        commands: impl Iterator<Item = &'a [Need]>,
        now: Moment,
        random: &mut impl Rng,
    ) -> Option<BTreeSet<LockKey>> {
        self.other_spin = (!self.refused.is_empty()).then(|| random.random());
        let usable = self.usable(now);
        let mut wanted = BTreeSet::new();
        let mut awaited = BTreeSet::new();
        for needs in commands {
            if wanted.len() >= self.limits.batch_lines {
                break;
            }
            // A cart that took and freed its many locks at every poll would keep them from a larger
            // one. So it awaits the lowest that it lacks, which is the next that it may keep.
            let is_small = needs.len() <= FEW.min(self.limits.wide_lines);
            let patience = if is_small { STUCK } else { Duration::ZERO };
            for spin in self.other_spin.into_iter().chain([self.spin]) {
                let key = |need| usable.meeting(need).unwrap_or_else(|| Need::lock_key(need, spin));
                let keys = needs.iter().map(key);
                let stuck = keys.clone().filter(|key| self.is_refused_for(key, patience, now));
                match if self.refused.is_empty() { None } else { stuck.min() } {
                    Some(first) => drop(awaited.insert(first)),
                    None => wanted.extend(keys),
                }
            }
        }
        wanted.append(&mut awaited);
        // One that is being handed over is asked for again once it has been released.
        wanted.retain(|key| self.held.get(key).is_none_or(|held| self.is_usable(key, held, now)));
        wanted.iter().any(|key| !self.held.contains_key(key)).then_some(wanted)
    }

    /// Asks for `wanted`, and for no other that was refused.
    pub fn ask(&mut self, wanted: BTreeSet<LockKey>, now: Moment) -> Call {
        let unwanted = self.refused.extract_if(.., |key, _| !wanted.contains(key));
        let unwanted = unwanted.map(|(key, _)| key).collect();
        self.call(wanted, unwanted, now)
    }

    /// Renews what is in use, and releases what is not.
    pub fn upkeep(&mut self, anyone_waits: bool, now: Moment) -> Option<Call> {
        if self.is_calling() {
            return None;
        }
        let mut unwanted = Vec::new();
        let awaits_any = !(self.refused.is_empty() && self.kept.is_empty());
        if awaits_any && !anyone_waits {
            self.kept.clear();
            unwanted.extend(std::mem::take(&mut self.refused).into_keys());
        } else if now < self.upkeep_at {
            return None;
        }
        let call = self.call(BTreeSet::new(), unwanted, now);
        if call.take.is_empty() && call.release.is_empty() {
            self.asking = None;
        }
        self.is_calling().then_some(call)
    }

    fn call(
        &mut self,
        mut take: BTreeSet<LockKey>,
        mut release: Vec<LockKey>,
        now: Moment,
    ) -> Call {
        self.upkeep_at = Moment::MAX;
        self.held.retain(|key, tenure| {
            let in_use =
                tenure.begun > tenure.ended || self.kept.contains(key) || take.contains(key);
            let stays = in_use || now < tenure.lingers_until;
            if !stays {
                release.push(key.clone());
            } else if !in_use {
                self.upkeep_at = self.upkeep_at.min(tenure.lingers_until);
            } else if tenure.ask_again_at <= now {
                take.insert(key.clone());
            } else {
                self.upkeep_at = self.upkeep_at.min(tenure.ask_again_at);
            }
            stays
        });
        let take = Vec::from_iter(take);
        self.asking = Some(take.clone());
        Call { take, release }
    }

    pub fn granted(&mut self, grants: Vec<Grant>, now: Moment) {
        // A third of the lease, so that one renewal may fail.
        let ask_again_at = now + self.limits.lease / 3;
        for (key, grant) in self.asking.take().expect("a call is under way").into_iter().zip(grants)
        {
            if grant == Grant::Refused {
                self.held.remove(&key);
                self.kept.remove(&key);
                self.refused.entry(key).or_insert(Refused { since: now, reported: false });
                continue;
            }
            // Whoever it waited for will be back for more before this batch has ended.
            let wanted_by_others = self.refused.remove(&key).is_some();
            let new = Tenure {
                since: now,
                ask_again_at,
                lingers_until: now,
                wanted_by_others,
                begun: 0,
                ended: 0,
            };
            let tenure = self.held.entry(key).or_insert(new);
            tenure.ask_again_at = ask_again_at;
            tenure.wanted_by_others |= grant == Grant::Contended;
            self.upkeep_at = now;
        }
    }

    /// Comes before a batch is picked from those whom `usable` serves.
    pub fn favour_oldest<'a>(
        &mut self,
        mut commands: impl Iterator<Item = &'a [Need]>,
        usable: &HeldLocks,
        now: Moment,
    ) {
        let kept_any = !self.kept.is_empty();
        self.kept.clear();
        self.upkeep_at = if kept_any { now } else { self.upkeep_at };
        let goes_on = |needs: &&[Need]| usable.meets(needs) || !self.lacks_for(needs, STUCK, now);
        let Some(oldest) = commands.find(goes_on) else { return };
        if !usable.meets(oldest) {
            let place = |need| match usable.meeting(need) {
                Some(key) => (key, true),
                None => (need.lock_key(self.spin), false),
            };
            let in_order = BTreeSet::from_iter(oldest.iter().map(place)).into_iter();
            self.kept = in_order.map_while(|(key, held)| held.then_some(key)).collect();
        } else if self.lacks_for(oldest, Duration::ZERO, now) {
            self.spin = self.other_spin.unwrap_or(self.spin);
        }
    }

    pub fn begin_batch(&mut self, keys: &BTreeSet<LockKey>, just_asked: bool, now: Moment) {
        for key in keys {
            let tenure = self.held.get_mut(key).expect("a batch begins with locks in hand");
            tenure.begun += 1;
            if !just_asked {
                // Asking again is how it learns that somebody else waits.
                tenure.ask_again_at = now;
            }
        }
        self.upkeep_at = now;
    }

    pub fn end_batch(&mut self, keys: &BTreeSet<LockKey>, now: Moment) {
        for key in keys {
            // It may have been lost meanwhile, and even won again.
            if let Some(tenure) = self.held.get_mut(key) {
                tenure.ended = tenure.begun.min(tenure.ended + 1);
                let lingers =
                    keys.len() <= FEW && !tenure.is_overdue(self.limits.lease, now + LINGER);
                tenure.lingers_until = if lingers { now + LINGER } else { now };
            }
        }
        self.upkeep_at = now;
    }

    /// Each is given once, when it has been refused for `time`.
    pub fn newly_stalled(&mut self, time: Duration, now: Moment) -> Vec<LockKey> {
        let mut stalled = Vec::new();
        for (key, refused) in &mut self.refused {
            if refused.since + time <= now && !std::mem::replace(&mut refused.reported, true) {
                stalled.push(key.clone());
            }
        }
        stalled
    }
}
