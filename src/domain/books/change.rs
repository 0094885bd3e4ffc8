//! What a command changes, and what follows from that. A batch's is the sum of its commands'.

use std::collections::{BTreeMap, BTreeSet};

use super::{actors::Actors, layer::Layer};
use crate::domain::{
    Actor, Digest, Event, LedgerEntry, Name, Owner, SaleName, SaleUse, SegmentSet, Sku,
};

#[derive(Default)]
pub struct Change {
    /// Each as it is to be.
    pub rows: Layer,
    pub events: Vec<Event>,
    pub ledger: Vec<LedgerEntry>,
    /// In a command's change: whose key asked for it, and how many of its events that made.
    pub signature: Option<(Actor, usize)>,
    /// In a batch's: the signatures of its commands.
    pub actors: Actors,
    pub receipt_owners: BTreeMap<Digest, Owner>,
    /// Its row is written like any other, which is the fence, and then removed.
    pub deleted: Option<Name>,
    /// No rule sets these. See `decide/consequences.rs`.
    pub consequences: Consequences,
}

#[derive(Default)]
pub struct Consequences {
    /// These two are the versions that the commit checks, beside those of its orders and allocations.
    pub segments: BTreeMap<Sku, SegmentSet>,
    pub sales: BTreeMap<SaleName, SaleUse>,
    /// SKUs, each with a number that its stock has fallen below.
    pub stock_falls: BTreeSet<(Sku, i64)>,
    /// A purchase or an entry that was refused before it may be allowed after it.
    pub makes_room: bool,
    /// Waitlists on which an entry may fit now that did not at the load.
    pub outdated_searches: BTreeSet<SaleName>,
}

impl Change {
    pub fn sign(&mut self, actor: &Actor) {
        self.signature = Some((actor.clone(), self.events.len()));
        for entry in &mut self.ledger {
            entry.actor = Some(actor.clone());
        }
    }

    pub fn add(&mut self, newer: Change) {
        if let Some((actor, events)) = newer.signature {
            let first = self.events.len();
            self.actors.add(first..first + events, actor);
        }
        self.rows.add(newer.rows);
        self.events.extend(newer.events);
        self.ledger.extend(newer.ledger);
        self.receipt_owners.extend(newer.receipt_owners);
        self.deleted = self.deleted.take().or(newer.deleted);
        self.consequences.add(newer.consequences);
    }
}

impl Consequences {
    pub fn use_sale(&mut self, sale: &SaleName, used: SaleUse) {
        let strongest = self.sales.entry(sale.clone()).or_insert(used);
        *strongest = used.max(*strongest);
    }

    /// Whether its commit checks every version that `other`'s would.
    pub fn fences_all_of(&self, other: &Consequences) -> bool {
        let has_segments = |(sku, segments): (&Sku, &SegmentSet)| {
            self.segments.get(sku).is_some_and(|own| segments.without(*own).is_empty())
        };
        other.segments.iter().all(has_segments)
            && other.sales.iter().all(|(sale, used)| self.sales.get(sale) >= Some(used))
    }

    fn add(&mut self, newer: Consequences) {
        for (sku, more) in newer.segments {
            let segments = self.segments.entry(sku).or_default();
            *segments = *segments | more;
        }
        for (sale, used) in newer.sales {
            self.use_sale(&sale, used);
        }
        self.stock_falls.extend(newer.stock_falls);
        self.makes_room |= newer.makes_room;
        self.outdated_searches.extend(newer.outdated_searches);
    }
}
