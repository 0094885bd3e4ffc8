//! What to load and to lock for a command. It is a guess: the rule says what it finds missing, and its
//! change says which locks it needs.

use std::collections::BTreeSet;

use crate::domain::{LockKey, Need, Read, Resource, Row, SegmentSet, Wait};

#[derive(Clone, Debug, Default)]
pub struct Footprint {
    pub reads: Vec<Read>,
    /// What its rule has found missing, in this round or an earlier one.
    pub missed: Vec<Read>,
    /// Empty if the command is expected to write nothing.
    pub needs: Vec<Need>,
    /// The work of loading and writing it, in order lines.
    pub lines: usize,
    /// `decide` has found that the command needs these locks.
    pub exact: bool,
}

impl Footprint {
    /// Takes the next round's. It keeps what was missed, so that each round gets the rule further.
    pub fn renew(&mut self, mut next: Footprint, wait: &Wait) {
        if matches!(wait, Wait::NextRound) {
            next.missed.append(&mut self.missed);
        }
        next.reads.extend(next.missed.iter().cloned());
        *self = next;
    }

    /// Adds the lapsed holds that could stand between the command and its units.
    pub(crate) fn search_lapsed(&mut self) {
        let resources = self.reads.iter().filter_map(|read| match read {
            Read::Sku(sku) => Some(Resource::Units(sku.clone())),
            Read::Total(sale, buyer) => Some(Resource::Limit(sale.clone(), buyer.clone())),
            _ => None,
        });
        self.reads.extend(Vec::from_iter(resources.map(Read::Lapsed)));
    }

    /// Whether its load may take long, however few its lines.
    pub fn searches(&self) -> bool {
        self.reads
            .iter()
            .any(|read| matches!(read, Read::Lapsed(_) | Read::Entries(..) | Read::Use(_)))
    }

    /// Whether the command could be written while the `locked` rows cannot. If so, it no longer
    /// counts their segments among its choices.
    pub fn avoid(&mut self, locked: &BTreeSet<Row>) -> bool {
        if self.needs.is_empty() || locked.is_empty() {
            return true;
        }
        let changes_locked_row = |read: &Read| match read {
            Read::Sku(sku) => locked.contains(&Row::Sku(sku.clone())),
            Read::Order(id) => locked.contains(&Row::Order(*id)),
            Read::Total(sale, buyer) => locked.contains(&Row::Total(sale.clone(), buyer.clone())),
            // These are changed only under their locks, which the needs show.
            Read::Sale(_) | Read::Allocation(_) => false,
            Read::KeyedOrder(_) | Read::Receipt(_) | Read::Lapsed(_) => false,
            Read::Use(_) | Read::Parts(_) => false,
            Read::Entry(_) | Read::LiveEntry(..) | Read::Entries(..) => false,
        };
        let can_be_met = |need: &mut Need| match need {
            Need::Whole(LockKey::Sale(sale)) => !locked.contains(&Row::Sale(sale.clone())),
            Need::Whole(LockKey::Allocation(name)) => {
                !locked.contains(&Row::Allocation(name.clone()))
            }
            Need::Whole(_) => true,
            Need::Segment(sku, choices) => {
                let is_free = |segment: &u8| !locked.contains(&Row::Stock(sku.clone(), *segment));
                let free = SegmentSet::from_iter(choices.iter().filter(is_free));
                *choices = if free.is_empty() { *choices } else { free };
                !free.is_empty()
            }
        };
        !self.reads.iter().any(changes_locked_row) && self.needs.iter_mut().all(can_be_met)
    }
}
