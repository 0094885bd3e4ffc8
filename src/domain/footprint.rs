//! What a command touches. It is said here and nowhere else: the load reads what this names, and
//! `decide` refuses to run a command until all of it is loaded.

use std::collections::BTreeSet;

use super::{
    Action, Buyer, Command, Holder, Need, Order, OrderId, Read, Row, SaleName, SegmentSet, Sku,
};

#[derive(Clone, Debug, Default)]
pub struct Footprint {
    pub reads: Vec<Read>,
    /// Empty if the command is expected to write nothing.
    pub needs: Vec<Need>,
    /// The work of loading and writing it, in order lines.
    pub lines: usize,
    /// `decide` has found that the command needs these locks. Until then they are a guess.
    pub exact: bool,
}

/// Some reads follow from others. This is what has been seen of those so far.
pub(super) trait Known {
    fn order(&self, id: OrderId) -> Option<&Order>;
    fn sale_of(&self, sku: &Sku) -> Option<&SaleName>;
}

impl Command {
    /// Names every read, as far as `known` shows them.
    pub(super) fn reads(&self, known: &impl Known, mut read: impl FnMut(Read)) {
        match self {
            Command::Buy(purchase) => {
                purchase.key.into_iter().map(Read::KeyedOrder).for_each(&mut read);
                let lines = purchase.cart.lines().iter().map(|(sku, _)| (sku, known.sale_of(sku)));
                read_lines(lines, &purchase.buyer, read);
            }
            Command::Order(id, action) => {
                read(Read::Order(*id));
                if let Action::Return { key: Some(key), .. } = action {
                    read(Read::Receipt(*key));
                }
                if let Some(order) = known.order(*id).filter(|order| action.may_change(order)) {
                    let lines = order.items.iter().map(|item| (&item.sku, item.sale.as_ref()));
                    read_lines(lines, &order.buyer, read);
                }
            }
            Command::CreateSku { sku, sale, .. } => {
                read(Read::Sku(sku.clone()));
                sale.iter().cloned().map(Read::Sale).for_each(read);
            }
            Command::UpdateSku { sku, sale, .. } => {
                read(Read::Sku(sku.clone()));
                sale.iter().flatten().cloned().map(Read::Sale).for_each(read);
            }
            Command::Adjust(adjustment) => {
                read(Read::Sku(adjustment.sku.clone()));
                adjustment.key.into_iter().map(Read::Receipt).for_each(read);
            }
            Command::CreateSale(sale, _) | Command::UpdateSale(sale, _) | Command::Seal(sale) => {
                read(Read::Sale(sale.clone()));
            }
        }
    }
}

fn read_lines<'a>(
    lines: impl Iterator<Item = (&'a Sku, Option<&'a SaleName>)>,
    buyer: &Option<Buyer>,
    mut read: impl FnMut(Read),
) {
    let mut last_sale = None;
    for (sku, sale) in lines {
        read(Read::Sku(sku.clone()));
        if let Some(sale) = sale.filter(|sale| last_sale.replace(*sale) != Some(sale)) {
            read(Read::Sale(sale.clone()));
            buyer.iter().for_each(|buyer| read(Read::Total(sale.clone(), buyer.clone())));
        }
    }
}

impl Footprint {
    /// Adds the lapsed holds that could stand between the command and its units.
    pub(super) fn search_lapsed(&mut self) {
        let holders = self.reads.iter().filter_map(|read| match read {
            Read::Sku(sku) => Some(Holder::Sku(sku.clone())),
            Read::Total(_, buyer) => Some(Holder::Buyer(buyer.clone())),
            _ => None,
        });
        self.reads.extend(Vec::from_iter(holders.map(Read::Lapsed)));
    }

    /// Whether its load may take long, however few its lines.
    pub fn searches(&self) -> bool {
        matches!(self.reads.last(), Some(Read::Lapsed(_)))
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
            // A sale's row is changed only under its lock, which the needs show.
            Read::Sale(_) | Read::KeyedOrder(_) | Read::Receipt(_) | Read::Lapsed(_) => false,
        };
        let can_be_met = |need: &mut Need| match need {
            Need::Sale(sale) => !locked.contains(&Row::Sale(sale.clone())),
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
