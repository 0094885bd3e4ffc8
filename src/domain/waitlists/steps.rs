//! A waitlist's steps: the draw, then offers, and at the sale's end the closing of its entries.

use std::sync::Arc;

use super::{
    fitting,
    recording::{edit_list, list_of, record},
};
use crate::domain::{
    Cart, Draft, Entry, EntryStatus, Event, HoldSeconds, PublicValue, Purchase, Quantity, Rank,
    Read, Reads, Refusal, Reply, SaleName, SaleUse, Step, Stop, orders::buy,
};

/// The entries that a search finds come with all that an offer reads.
pub fn reads(reads: &mut Reads, sale: &SaleName, step: Step, most: u16) {
    reads.add(Read::Sale(sale.clone()));
    let entries = reads.follow(Read::Entries(sale.clone(), step.pick(most)));
    // They are named all the same, so that a locked row of theirs is known to hold the step up.
    for entry in entries.into_iter().filter(|_| step == Step::Offer) {
        reads.lines([(&entry.sku, Some(sale))], entry.buyer.as_ref());
    }
}

pub fn give_value(
    draft: &mut Draft,
    sale: &SaleName,
    value: &PublicValue,
    most: u16,
) -> Result<Reply, Stop> {
    let (rules, list) = list_of(draft, sale)?;
    if !rules.waits_for_value() || list.public_value.as_ref().is_some_and(|it| it != value) {
        return Err(Refusal::ValueNotAwaited(sale.clone()).into());
    }
    if !list.has_opened(&rules, draft.now) {
        return Err(Stop::Refused(match rules.starts_at {
            Some(start) => Refusal::SaleNotStarted(sale.clone(), start),
            None => Refusal::SalePaused(sale.clone()),
        }));
    }
    if list.public_value.is_some() {
        return Ok(Reply::Draw(list.draw(sale, &rules).into()));
    }
    edit_list(draft, sale)?.public_value = Some(value.clone());
    draft.tell(Event::SaleValueGiven { sale: sale.clone(), public_value: value.clone() });
    advance(draft, sale, Step::Draw, most)
}

pub fn advance(draft: &mut Draft, sale: &SaleName, step: Step, most: u16) -> Result<Reply, Stop> {
    let (rules, list) = list_of(draft, sale)?;
    if list.due(&rules, draft.now) == Some(step) {
        // The search was of the list as it is stored.
        if draft.batch_use_of(sale).is_some_and(SaleUse::writes_row) {
            return Err(Stop::NEXT_ROUND);
        }
        let entries = draft.picked(sale, step.pick(most))?;
        match step {
            Step::Draw => draw(draft, sale, &entries, most)?,
            Step::Offer => entries.iter().try_for_each(|entry| offer_if_it_fits(draft, entry))?,
            Step::Close => entries.iter().try_for_each(|entry| close(draft, entry))?,
        }
    }
    let (rules, list) = list_of(draft, sale)?;
    Ok(Reply::Draw(list.draw(sale, &rules).into()))
}

/// The draw is made, and its seed shown, by the step that finds no more entries to rank.
fn draw(
    draft: &mut Draft,
    sale: &SaleName,
    unranked: &[Arc<Entry>],
    most: u16,
) -> Result<(), Stop> {
    let is_last = unranked.len() < most.into();
    edit_list(draft, sale)?.drawn_at = is_last.then_some(draft.now);
    let (rules, list) = list_of(draft, sale)?;
    let list = list.clone();
    for entry in unranked {
        let ticket = list.seed.ticket(list.public_value.as_deref().unwrap_or(""), entry.id);
        let ranked = Entry { rank: Rank::drawn(ticket), ..Entry::clone(entry) };
        draft.change.rows.entries.insert(entry.id, ranked.into());
    }
    if is_last {
        draft.tell(Event::SaleDrawn { draw: list.draw(sale, &rules) });
    }
    Ok(())
}

/// One whose units an earlier entry has taken keeps its place.
fn offer_if_it_fits(draft: &mut Draft, entry: &Entry) -> Result<(), Stop> {
    let (rules, list) = list_of(draft, &entry.sale)?;
    if list.room(&rules) == 0 || !fitting::fits(draft, entry)? {
        return Ok(());
    }
    let purchase = Purchase {
        cart: Cart::single(entry.sku.clone(), Quantity(entry.quantity)),
        buyer: entry.buyer.clone(),
        reference: entry.reference.clone(),
        hold: rules.waitlist.map(|list| HoldSeconds(list.offer_seconds)),
        presale: false,
        allocation: None,
        key: None,
    };
    let offer = buy::new_order(draft, &purchase, Some(entry.id))?;
    // The entry follows its order, and so becomes `offered`.
    buy::place(draft, offer)?;
    Ok(())
}

fn close(draft: &mut Draft, entry: &Entry) -> Result<(), Stop> {
    let closed = Entry { status: EntryStatus::Closed, ..entry.clone() };
    record(draft, Some(entry), closed, |entry| Event::EntryClosed { entry })?;
    Ok(())
}
