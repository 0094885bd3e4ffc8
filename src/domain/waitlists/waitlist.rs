//! A sale's waitlist: what is stored of it beside its entries, and the work that it needs.

use crate::domain::{
    Draw, Entry, EntryStatus, PublicValue, Rank, Rules, SaleName, Seed, Sku, Time,
};

/// It is part of its sale's row, whose version therefore fences the list and all of its entries.
#[derive(Clone, Debug, PartialEq, sqlx::Type)]
#[sqlx(type_name = "waitlist_state")]
pub struct Waitlist {
    pub seed: Seed,
    pub public_value: Option<PublicValue>,
    pub drawn_at: Option<Time>,
    /// All entries ever made, and those of them that were made before the opening.
    pub joined: i64,
    pub entrants: i64,
    /// The entries that have these statuses now.
    pub waiting: i64,
    pub offered: i64,
    /// How often an entry has changed, and how often it then wanted a new SKU. By these the status
    /// route tells how far it is behind.
    pub changes: i64,
    pub switches: i64,
    /// Its sale has run with no `starts_at`, which opens it.
    pub has_run: bool,
    /// At most one for a SKU.
    pub saves: Vec<Save>,
    /// Set while it is known that no entry can be offered anything. Whatever may change that clears it.
    pub quiet_since: Option<Time>,
    /// How many of the `entrants`, by number, a draw with a public value has ranked.
    pub ranked: i64,
}

/// The units of `sku` are too few for the entry with this `rank`, and are kept for it. See `saving.rs`.
#[derive(Clone, Debug, PartialEq, sqlx::Type)]
#[sqlx(type_name = "waitlist_save")]
pub struct Save {
    pub sku: Sku,
    pub rank: Rank,
    pub since: Time,
    /// A step has found that its time is up.
    pub is_over: bool,
}

impl Save {
    pub(crate) fn ends_at(&self, rules: &Rules) -> Time {
        self.since.plus_seconds(rules.save_seconds())
    }
}

impl Waitlist {
    pub(crate) fn new(seed: Seed, now: Time) -> Waitlist {
        Waitlist {
            seed,
            public_value: None,
            drawn_at: None,
            joined: 0,
            entrants: 0,
            waiting: 0,
            offered: 0,
            changes: 0,
            switches: 0,
            has_run: false,
            saves: Vec::new(),
            quiet_since: Some(now),
            ranked: 0,
        }
    }

    /// Once it has, the draw has its entries, and later ones follow them.
    pub(crate) fn has_opened(&self, rules: &Rules, now: Time) -> bool {
        self.opens_at(rules).is_some_and(|at| at <= now)
    }

    fn opens_at(&self, rules: &Rules) -> Option<Time> {
        if self.drawn_at.is_some() || self.public_value.is_some() {
            return Some(Time::EPOCH);
        }
        rules.starts_at.or(self.has_run.then_some(Time::EPOCH))
    }

    /// If so, a purchase has nothing to ask of it, and cannot change that.
    pub fn is_at_rest(&self) -> bool {
        self.quiet_since.is_some() && self.saves.is_empty()
    }

    /// Whether others must leave alone what its entries fit. A pause does not lift that.
    pub(crate) fn may_have_claims(&self, rules: &Rules, now: Time) -> bool {
        let may_want = self.quiet_since.is_none() || self.saves.iter().any(|save| !save.is_over);
        may_want && self.has_opened(rules, now) && !rules.has_ended(now)
    }

    pub(crate) fn count(&mut self, status: EntryStatus, more: i64) {
        match status {
            EntryStatus::Waiting => self.waiting += more,
            EntryStatus::Offered => self.offered += more,
            _ => {}
        }
    }

    /// How many more offers may be open.
    pub fn room(&self, rules: &Rules) -> i64 {
        let most = rules.waitlist.and_then(|rules| rules.max_offers);
        most.map_or(i64::MAX, |most| (most - self.offered).max(0))
    }

    /// The step that may have something to do.
    pub fn due(&self, rules: &Rules, now: Time) -> Option<Step> {
        self.next_steps(rules).find(|(_, at)| *at <= now).map(|(step, _)| step)
    }

    /// Until then it needs no look, unless its row changes.
    pub fn due_at(&self, rules: &Rules) -> Option<Time> {
        self.next_steps(rules).map(|(_, at)| at).min()
    }

    /// The more urgent first, each with the time from which it is due.
    fn next_steps(&self, rules: &Rules) -> impl Iterator<Item = (Step, Time)> {
        let lacks_value = rules.waits_for_value() && self.public_value.is_none();
        let is_drawn = self.drawn_at.is_some();
        let live_saves = self.saves.iter().filter(|save| !save.is_over);
        let may_offer =
            is_drawn && self.quiet_since.is_none() && !rules.paused && self.room(rules) > 0;
        let steps = [
            (Step::Draw, self.opens_at(rules).filter(|_| !is_drawn && !lacks_value)),
            (Step::Close, rules.end().filter(|_| self.waiting > 0)),
            (Step::EndSaves, live_saves.map(|save| save.ends_at(rules)).min()),
            (Step::Offer, may_offer.then(|| rules.starts_at.unwrap_or(Time::EPOCH))),
        ];
        steps.into_iter().filter_map(|(step, at)| Some((step, at?)))
    }

    /// An entry's row keeps the rank that it joined with, so that a draw need not write it again.
    pub fn rank_of(&self, entry: &Entry) -> Rank {
        if !entry.rank.is_unranked() || entry.number > self.ranked {
            return entry.rank;
        }
        let value = self.public_value.as_deref().unwrap_or("");
        Rank::drawn(self.seed.ticket(value, entry.id, entry.weight))
    }

    pub fn draw(&self, sale: &SaleName, rules: &Rules) -> Draw {
        let drawn = Some(self).filter(|list| list.drawn_at.is_some());
        Draw {
            sale: sale.clone(),
            commitment: self.seed.commitment(),
            wait_for_value: rules.waits_for_value(),
            drawn_at: self.drawn_at,
            seed: drawn.map(|list| list.seed.clone()),
            public_value: drawn.map(|list| list.public_value.as_deref().unwrap_or("").into()),
            entrants: drawn.map(|list| list.entrants),
        }
    }
}

/// Work on a list that nobody asks for. Each does nothing unless it is due.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Step {
    Draw,
    Offer,
    EndSaves,
    Close,
}

/// A search of a list's entries, for at most as many as it says.
///
/// The first two find candidates, which `fitting` judges. They come with their SKUs, the parts of
/// those, and their buyers' totals.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Pick {
    /// For each SKU and quantity, the first that fits or could save units. With a SKU, only among the
    /// choices that take some of that one.
    Claims(Option<Sku>),
    /// The first that fit, in order, as far as `max_offers` goes, and those among them that could save
    /// units. It leaves out whoever is sure to come too late for the stock, or is behind a save.
    Turns(u16),
    /// The next entrants after those that are `ranked`.
    Unranked(u16),
    Waiting(u16),
}

impl Step {
    /// As many entries as a commit takes in some tens of milliseconds.
    pub const fn size(self) -> u16 {
        match self {
            Step::Offer => 256,
            Step::Draw | Step::Close => 1000,
            Step::EndSaves => 1,
        }
    }

    pub(crate) fn pick(self, most: u16) -> Option<Pick> {
        match self {
            Step::Draw => Some(Pick::Unranked(most)),
            Step::Offer => Some(Pick::Turns(most)),
            Step::EndSaves => None,
            Step::Close => Some(Pick::Waiting(most)),
        }
    }
}
