//! Joining a waitlist, changing an entry, and leaving.

use std::sync::Arc;

use super::{
    fitting,
    recording::{edit_list, list_of, record},
    stirring,
};
use crate::domain::{
    Action, Buyer, Choices, Draft, Entry, EntryId, EntryStatus, Event, Phase, Quantity, Rank, Read,
    Reads, Reference, Refusal, Reply, SaleName, Sku, Stop, Weight,
    orders::{actions, admission},
};

#[derive(Clone, Debug)]
pub struct NewEntry {
    /// It must not be foreseeable, so it does not come from a batch's seed.
    pub id: EntryId,
    pub sale: SaleName,
    pub buyer: Buyer,
    pub choices: Choices,
    pub weight: Weight,
    pub reference: Option<Reference>,
}

#[derive(Clone, Debug)]
pub enum EntryChanges {
    Choices(Choices),
    /// For a single choice. `None` leaves a field alone.
    Single {
        sku: Option<Sku>,
        quantity: Option<Quantity>,
    },
}

impl EntryChanges {
    /// What `entry` wants after them.
    pub(crate) fn choices_of(&self, entry: &Entry) -> Result<Choices, Refusal> {
        match self {
            EntryChanges::Choices(choices) => Ok(choices.clone()),
            EntryChanges::Single { sku: None, quantity: None } => Ok(entry.choices.clone()),
            EntryChanges::Single { sku: None, .. } if entry.choices.len() > 1 => {
                Err(Refusal::WhichChoice)
            }
            EntryChanges::Single { sku, quantity } => Ok(Choices::single(
                sku.as_ref().unwrap_or(&entry.sku).clone(),
                quantity.unwrap_or(Quantity(entry.quantity)),
            )),
        }
    }
}

const CANCEL: Action = Action::Cancel { is_final: true };

pub fn reads_to_join(reads: &mut Reads, NewEntry { sale, buyer, choices, .. }: &NewEntry) {
    fitting::reads(reads, sale, choices, Some(buyer));
    for live in reads.follow(Read::LiveEntry(sale.clone(), buyer.clone())) {
        reads.all.extend(live.order_id.map(Read::Order));
    }
}

pub fn join(draft: &mut Draft, new: &NewEntry) -> Result<Reply, Stop> {
    let (rules, list) = list_of(draft, &new.sale)?;
    if let Some(first) = draft.entry_of(&new.sale, &new.buyer)?
        && first.status.at(draft.now, &rules).is_live()
    {
        return replay(draft, first, new);
    }
    admission::check_not_cancelled(draft, [&new.sale])?;
    if rules.phase(draft.now) == Phase::Ended {
        return Err(Refusal::SaleEnded(new.sale.clone()).into());
    }
    let number = list.joined + 1;
    let is_late = list.has_opened(&rules, draft.now);
    // A rank is secret until the draw, which then need not write a row for each entry.
    let rank = match (is_late, rules.waits_for_value()) {
        (true, _) => Rank::late(number),
        (false, true) => Rank::unranked(number),
        (false, false) => Rank::drawn(list.seed.ticket("", new.id, new.weight)),
    };
    let entry = Entry {
        id: new.id,
        status: EntryStatus::Waiting,
        sale: new.sale.clone(),
        buyer: Some(new.buyer.clone()),
        sku: new.choices.best().sku.clone(),
        quantity: new.choices.best().quantity,
        choices: new.choices.clone(),
        weight: new.weight,
        reference: new.reference.clone(),
        order_id: None,
        created_at: draft.now,
        number,
        rank,
        changed: None,
        total: if rules.per_buyer_limit.is_some() {
            draft.total(&new.sale, &new.buyer)?
        } else {
            0
        },
    };
    fitting::check_choices(draft, &entry)?;
    stirring::stir_if_it_may_fit(draft, &entry)?;

    let list = edit_list(draft, &new.sale)?;
    list.joined = number;
    list.entrants += i64::from(!is_late);
    let entry = record(draft, None, entry, |entry| Event::EntryJoined { entry })?;
    Ok(Reply::Entry { entry, replayed: false })
}

fn replay(draft: &Draft, first: &Arc<Entry>, new: &NewEntry) -> Result<Reply, Stop> {
    if let Some(offer) = first.order_id {
        admission::check_not_lapsed(draft, draft.order(offer)?)?;
    }
    if first.choices != new.choices
        || first.weight != new.weight
        || first.reference != new.reference
    {
        return Err(Refusal::EntryExists(first.id).into());
    }
    Ok(Reply::Entry { entry: first.clone(), replayed: true })
}

pub fn reads_to_change(reads: &mut Reads, id: EntryId, changes: &EntryChanges) {
    for entry in reads.follow(Read::Entry(id)) {
        if let Ok(choices) = changes.choices_of(entry) {
            fitting::reads(reads, &entry.sale, &choices, entry.buyer.as_ref());
        }
    }
}

pub fn change(draft: &mut Draft, id: EntryId, changes: &EntryChanges) -> Result<Reply, Stop> {
    let before = as_of_now(draft, id)?;
    if before.status != EntryStatus::Waiting {
        return Err(Refusal::EntryNotWaiting(before.status).into());
    }
    let choices = changes.choices_of(&before)?;
    let after = Entry { choices: choices.clone(), ..before.clone() }.showing(choices.best());
    if after != before {
        fitting::check_choices(draft, &after)?;
        stirring::stir_if_it_may_fit(draft, &after)?;
        record(draft, Some(&before), after, |entry| Event::EntryChanged {
            entry,
            previous_sku: before.sku.clone(),
            previous_quantity: before.quantity,
            previous_choices: before.choices.if_several().map(Vec::from),
        })?;
    }
    Ok(Reply::Entry { entry: as_of_now(draft, id)?.into(), replayed: false })
}

pub fn reads_to_leave(reads: &mut Reads, id: EntryId) {
    for offer in reads.follow(Read::Entry(id)).into_iter().filter_map(|entry| entry.order_id) {
        actions::reads(reads, offer, &CANCEL);
    }
}

/// An entry that has ended in another way stays as it is.
pub fn leave(draft: &mut Draft, id: EntryId) -> Result<Reply, Stop> {
    let before = as_of_now(draft, id)?;
    if let Some(offer) = before.order_id {
        actions::act(draft, offer, &CANCEL)?;
    } else if before.status.is_live() {
        let after = Entry { status: EntryStatus::Cancelled, ..before.clone() };
        record(draft, Some(&before), after, |entry| Event::EntryCancelled { entry })?;
    }
    Ok(Reply::Entry { entry: as_of_now(draft, id)?.into(), replayed: false })
}

fn as_of_now(draft: &Draft, id: EntryId) -> Result<Entry, Stop> {
    let entry = draft.entry(id)?;
    let status = entry.status.at(draft.now, &draft.sale(&entry.sale)?.rules);
    Ok(Entry { status, ..Entry::clone(entry) })
}
