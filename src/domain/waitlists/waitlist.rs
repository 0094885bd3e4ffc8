//! A sale's waitlist: what is stored of it beside its entries, and the work that it needs.

use crate::domain::{
    Draw, EntryStatus, Phase, PublicValue, Rank, Rules, SaleName, Seed, Sku, Time,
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
    pub(crate) fn new(seed: Seed) -> Waitlist {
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
        }
    }

    /// Once it has, the draw has its entries, and later ones follow them.
    pub(crate) fn has_opened(&self, rules: &Rules, now: Time) -> bool {
        self.drawn_at.is_some()
            || self.public_value.is_some()
            || rules.starts_at.map_or(self.has_run, |start| start <= now)
    }

    /// Whether others must leave alone what its entries fit. A pause does not lift that.
    pub(crate) fn may_have_claims(&self, rules: &Rules, now: Time) -> bool {
        self.waiting > 0 && self.has_opened(rules, now) && !rules.has_ended(now)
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
        let lacks_value = rules.waits_for_value() && self.public_value.is_none();
        let is_open = self.drawn_at.is_some() && rules.phase(now) == Phase::Open;
        if self.drawn_at.is_none() && self.has_opened(rules, now) && !lacks_value {
            Some(Step::Draw)
        } else if self.waiting > 0 && rules.has_ended(now) {
            Some(Step::Close)
        } else if self.saves.iter().any(|save| !save.is_over && save.ends_at(rules) <= now) {
            Some(Step::EndSaves)
        } else {
            (self.waiting > 0 && is_open && self.room(rules) > 0).then_some(Step::Offer)
        }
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
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Pick {
    /// For each SKU and quantity, the first that fits or could save units.
    Claims,
    /// The first that fit, in order, as far as `max_offers` goes, and those among them that could save
    /// units. It leaves out whoever is sure to come too late for the stock, or is behind a save.
    Turns(u16),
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
