//! Writing an entry, which its list counts.

use std::sync::Arc;

use crate::domain::{
    Draft, Entry, EntryStatus, Event, EventEntry, Order, Refusal, Rules, SaleName, Status, Stop,
    Waitlist,
};

pub fn list_of<'a>(draft: &'a Draft, name: &SaleName) -> Result<(Rules, &'a Waitlist), Stop> {
    let sale = draft.sale(name)?;
    Ok((sale.rules, sale.waitlist.as_ref().ok_or_else(|| Refusal::NoWaitlist(name.clone()))?))
}

pub fn edit_list<'a>(draft: &'a mut Draft, name: &SaleName) -> Result<&'a mut Waitlist, Stop> {
    draft.edit_sale(name)?.waitlist.as_mut().ok_or_else(|| Refusal::NoWaitlist(name.clone()).into())
}

pub fn record(
    draft: &mut Draft,
    before: Option<&Entry>,
    mut after: Entry,
    event: impl FnOnce(EventEntry) -> Event,
) -> Result<Arc<Entry>, Stop> {
    let list = edit_list(draft, &after.sale)?;
    list.count(after.status, 1);
    match before {
        Some(before) => {
            list.count(before.status, -1);
            list.switches += i64::from(after.sku != before.sku);
            list.changes += 1;
            after.changed = Some(list.changes);
        }
        None => {
            draft.change.rows.live_entries.extend(after.sale_and_buyer().map(|key| (key, after.id)))
        }
    }
    draft.tell(event(EventEntry::from(&after)));
    let entry = Arc::new(after);
    draft.change.rows.entries.insert(entry.id, entry.clone());
    Ok(entry)
}

/// Once it has an offer, an entry follows that order's status.
pub fn follow_offer(draft: &mut Draft, order: &Order) -> Result<(), Stop> {
    let Some(id) = order.entry_id else { return Ok(()) };
    let before = draft.entry(id)?.clone();
    let now = |status| Entry { status, order_id: Some(order.id), ..Entry::clone(&before) };
    let before = Some(&*before);
    match (order.status, order.expires_at) {
        (Status::Held, Some(expires_at)) => {
            record(draft, before, now(EntryStatus::Offered), |entry| Event::EntryOffered {
                entry,
                expires_at,
            })
        }
        (Status::Confirmed, _) => {
            record(draft, before, now(EntryStatus::Bought), |entry| Event::EntryBought { entry })
        }
        (Status::Expired, _) => {
            record(draft, before, now(EntryStatus::Lapsed), |entry| Event::EntryLapsed { entry })
        }
        _ => record(draft, before, now(EntryStatus::Cancelled), |entry| Event::EntryCancelled {
            entry,
        }),
    }?;
    Ok(())
}
