//! What a command reads. The load reads what this names, and `decide` does not run a command until all
//! of it is loaded. Its locks are guessed in `hints`, and demanded by its rule.

use std::collections::BTreeSet;

use super::{
    Action, Adjustments, Allocation, AllocationName, Buyer, Command, Definition, Entry, LockKey,
    Need, NewEntry, Order, OrderId, Part, Pick, Read, Resource, Row, SaleName, SegmentSet, Sku,
    Status, Step,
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
    fn allocation(&self, name: &AllocationName) -> Option<&Allocation>;
    fn sale_of(&self, sku: &Sku) -> Option<&SaleName>;
    fn parts_of(&self, sku: &Sku) -> &[Part];
    /// The sales whose waiting entries may come first for units of `sku`.
    fn claims_on(&self, sku: &Sku) -> impl Iterator<Item = &SaleName>;
    /// Those that `read` finds.
    fn entries(&self, read: &Read) -> Vec<&Entry>;

    /// The SKUs on which a unit of `sku` is counted.
    fn with_parts<'a>(&'a self, sku: &'a Sku) -> impl Iterator<Item = &'a Sku> {
        std::iter::once(sku).chain(self.parts_of(sku).iter().map(|part| &part.sku))
    }
}

impl Command {
    /// Names every read, as far as `known` shows them.
    pub(super) fn reads(&self, known: &impl Known, mut read: impl FnMut(Read)) {
        let as_it_is_now = |sku| (sku, known.sale_of(sku));
        match self {
            Command::Signed(_, command) => command.reads(known, read),
            Command::Buy(purchase) => {
                purchase.key.into_iter().map(Read::KeyedOrder).for_each(&mut read);
                purchase.allocation.iter().cloned().map(Read::Allocation).for_each(&mut read);
                let lines = purchase.cart.skus().map(as_it_is_now);
                read_lines(lines, purchase.buyer.as_ref(), known, &mut read);
                read_claims(purchase.cart.skus(), known, read);
            }
            Command::Order(id, action) => read_order(*id, action, known, read),
            Command::CreateSku(sku, definition) => {
                read(Read::Sku(sku.clone()));
                read_definition(definition, read);
            }
            Command::UpdateSku(sku, changes) => {
                known.with_parts(sku).cloned().map(Read::Sku).for_each(&mut read);
                changes.sale.iter().flatten().cloned().map(Read::Sale).for_each(read);
            }
            Command::Adjust(adjustments) => read_adjusted(adjustments, known, read),
            Command::CreateOrAdjust(definition, adjustments) => {
                read_definition(definition, &mut read);
                read_adjusted(adjustments, known, read);
            }
            Command::CreateSale(sale, ..) | Command::UpdateSale(sale, ..) | Command::Seal(sale) => {
                read(Read::Sale(sale.clone()));
            }
            Command::Allocate(name, cart) => {
                read(Read::Allocation(name.clone()));
                read_lines(cart.skus().map(|sku| (sku, None)), None, known, read);
            }
            Command::Release(name) => {
                read(Read::Allocation(name.clone()));
                let items = known.allocation(name).into_iter().flat_map(|it| &it.items);
                items.for_each(|item| read(Read::Sku(item.sku.clone())));
            }
            Command::Join(NewEntry { sale, buyer, sku, .. }) => {
                read_lines([(sku, Some(sale))], Some(buyer), known, &mut read);
                let live = follow(Read::LiveEntry(sale.clone(), buyer.clone()), known, &mut read);
                live.iter().filter_map(|entry| entry.order_id).map(Read::Order).for_each(read);
            }
            Command::ChangeEntry(id, changes) => {
                for Entry { sale, buyer, sku, .. } in follow(Read::Entry(*id), known, &mut read) {
                    let line = (changes.sku.as_ref().unwrap_or(sku), Some(sale));
                    read_lines([line], buyer.as_ref(), known, &mut read);
                }
            }
            Command::Leave(id) => {
                let entry = follow(Read::Entry(*id), known, &mut read).pop();
                if let Some(offer) = entry.and_then(|entry| entry.order_id) {
                    read_order(offer, &Action::Cancel { is_final: true }, known, read);
                }
            }
            Command::GiveValue(sale, _, most) => read_step(sale, Step::Draw, *most, known, read),
            Command::Advance(sale, step, most) => read_step(sale, *step, *most, known, read),
        }
    }
}

/// Names a read, and gives the entries that it is known to find.
fn follow(asked: Read, known: &impl Known, mut read: impl FnMut(Read)) -> Vec<&Entry> {
    let entries = known.entries(&asked);
    read(asked);
    entries
}

fn read_definition(definition: &Definition, mut read: impl FnMut(Read)) {
    definition.uses.iter().for_each(|part| read(Read::Sku(part.sku.clone())));
    definition.sale.iter().cloned().map(Read::Sale).for_each(read);
}

fn read_adjusted(adjustments: &Adjustments, known: &impl Known, mut read: impl FnMut(Read)) {
    adjustments.key.into_iter().map(Read::Receipt).for_each(&mut read);
    read_lines(adjustments.each.iter().map(|it| (&it.sku, None)), None, known, read);
}

fn read_order(id: OrderId, action: &Action, known: &impl Known, mut read: impl FnMut(Read)) {
    read(Read::Order(id));
    action.key().into_iter().map(Read::Receipt).for_each(&mut read);
    let Some(order) = known.order(id).filter(|order| action.may_change(order)) else { return };
    order.allocation.iter().cloned().map(Read::Allocation).for_each(&mut read);
    order.entry_id.into_iter().map(Read::Entry).for_each(&mut read);
    let lines = order.items.iter().map(|item| (&item.sku, item.sale.as_ref()));
    read_lines(lines, order.buyer.as_ref(), known, &mut read);
    match (action, order.status) {
        (Action::Amend { cart, .. }, _) => {
            let lines = cart.skus().map(|sku| (sku, known.sale_of(sku)));
            read_lines(lines, order.buyer.as_ref(), known, &mut read);
            read_claims(cart.skus(), known, read);
        }
        (Action::Confirm { .. }, Status::Expired) => {
            read_claims(order.items.iter().map(|item| &item.sku), known, read);
        }
        _ => {}
    }
}

fn read_step(
    sale: &SaleName,
    step: Step,
    most: u16,
    known: &impl Known,
    mut read: impl FnMut(Read),
) {
    read(Read::Sale(sale.clone()));
    let entries = follow(Read::Entries(sale.clone(), step.pick(most)), known, &mut read);
    for Entry { buyer, sku, .. } in entries.into_iter().filter(|_| step == Step::Offer) {
        read_lines([(sku, Some(sale))], buyer.as_ref(), known, &mut read);
    }
}

/// For lines that take units.
fn read_claims<'a>(
    lines: impl Iterator<Item = &'a Sku>,
    known: &'a impl Known,
    read: impl FnMut(Read),
) {
    let sales = lines.flat_map(|line| known.with_parts(line)).flat_map(|sku| known.claims_on(sku));
    sales.map(|sale| Read::Entries(sale.clone(), Pick::Claims)).for_each(read);
}

fn read_lines<'a>(
    lines: impl IntoIterator<Item = (&'a Sku, Option<&'a SaleName>)>,
    buyer: Option<&Buyer>,
    known: &impl Known,
    mut read: impl FnMut(Read),
) {
    let mut last_sale = None;
    for (sku, sale) in lines {
        known.with_parts(sku).cloned().map(Read::Sku).for_each(&mut read);
        if let Some(sale) = sale.filter(|sale| last_sale.replace(*sale) != Some(sale)) {
            read(Read::Sale(sale.clone()));
            buyer.into_iter().for_each(|buyer| read(Read::Total(sale.clone(), buyer.clone())));
        }
    }
}

impl Footprint {
    /// Adds the lapsed holds that could stand between the command and its units.
    pub(super) fn search_lapsed(&mut self) {
        let resources = self.reads.iter().filter_map(|read| match read {
            Read::Sku(sku) => Some(Resource::Units(sku.clone())),
            Read::Total(sale, buyer) => Some(Resource::Limit(sale.clone(), buyer.clone())),
            _ => None,
        });
        self.reads.extend(Vec::from_iter(resources.map(Read::Lapsed)));
    }

    /// Whether its load may take long, however few its lines.
    pub fn searches(&self) -> bool {
        self.reads.iter().any(|read| matches!(read, Read::Lapsed(_) | Read::Entries(..)))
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
