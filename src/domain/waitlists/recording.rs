//! Writing an entry, which its list counts.

use std::sync::Arc;

use crate::domain::{
    Choice, Draft, Entry, EntryStatus, Event, EventEntry, Order, Refusal, Rules, SaleName, Status,
    Stop, Waitlist,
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
    let now = draft.now;
    let list = edit_list(draft, &after.sale)?;
    list.count(after.status, 1);
    match before {
        Some(before) => {
            list.count(before.status, -1);
            let is_new = |choice: &Choice| before.choices.iter().all(|old| old.sku != choice.sku);
            list.switches += i64::from(after.choices.iter().any(is_new));
            list.changes += 1;
            after.changed = Some(list.changes);
            if list.waiting == 0 {
                list.saves.clear();
                list.quiet_since.get_or_insert(now);
            }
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
    let is_called_off =
        before.status == EntryStatus::Offered && draft.sale(&before.sale)?.rules.cancelled;
    let status = match order.status {
        Status::Held => EntryStatus::Offered,
        Status::Confirmed => EntryStatus::Bought,
        Status::Expired => EntryStatus::Lapsed,
        Status::Cancelled if is_called_off => EntryStatus::Closed,
        Status::Cancelled => EntryStatus::Cancelled,
    };
    let mut after = Entry { status, order_id: Some(order.id), ..Entry::clone(&before) };
    if let Some((sku, quantity)) = order.first_lines().next() {
        after = after.showing(&Choice { sku: sku.clone(), quantity });
    }
    record(draft, Some(&before), after, |entry| match (status, order.expires_at) {
        (EntryStatus::Offered, Some(expires_at)) => Event::EntryOffered { entry, expires_at },
        (EntryStatus::Bought, _) => Event::EntryBought { entry },
        (EntryStatus::Lapsed, _) => Event::EntryLapsed { entry },
        (EntryStatus::Closed, _) => Event::EntryClosed { entry },
        _ => Event::EntryCancelled { entry },
    })?;
    Ok(())
}
