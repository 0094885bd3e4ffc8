//! Joining a waitlist, changing an entry, and leaving.

use std::{slice, sync::Arc};

use super::{
    books::Books,
    limits::{UnitsBySale, units_by_sale},
    stop::Stop,
};
use crate::domain::{
    Action, Buyer, Entry, EntryChanges, EntryId, EntryStatus, Event, EventEntry, Item, NewEntry,
    Order, Pick, Quantity, Rank, Refusal, Reply, Rules, SaleName, SaleUse, Sku, Waitlist,
};

impl Books {
    pub(super) fn join(&mut self, new: &NewEntry) -> Result<Reply, Stop> {
        let NewEntry { id, sale, buyer, sku, quantity, reference } = new.clone();
        let ((rules, list), now) = (self.waitlist(&sale)?, self.state.now);
        if let Some(live) = self.state.live_entries.get(&(sale.clone(), buyer.clone())) {
            let entry = self.entry(*live)?;
            if entry.status.at(now, &rules).is_live() {
                let offer = entry.order_id.and_then(|id| self.state.orders.get(&id));
                offer.into_iter().try_for_each(|offer| self.check_not_lapsed(offer))?;
                if (&entry.sku, entry.quantity, &entry.reference)
                    != (&sku, quantity.get(), &reference)
                {
                    return Err(Refusal::EntryExists(entry.id).into());
                }
                return Ok(Reply::Entry { entry, replayed: true });
            }
        }
        // An archived sale's SKUs are unknown, as they are to an order.
        if rules.has_ended(now) && !rules.archived {
            return Err(Refusal::SaleEnded(sale).into());
        }
        let (number, is_late) = (list.joined + 1, list.has_opened(&rules, now));
        // A rank is secret until the draw, which then need not write a row for each entry.
        let rank = match (is_late, rules.waits_for_value()) {
            (true, _) => Rank::late(number),
            (false, true) => Rank::unranked(number),
            (false, false) => Rank::drawn(list.seed.ticket("", id)),
        };
        let buyer = Some(buyer);
        self.check_wanted(&sale, &buyer, &sku, quantity.get())?;
        self.require_waitlists()?;

        let list = self.write_waitlist(&sale);
        (list.joined, list.entrants) = (number, list.entrants + i64::from(!is_late));
        let entry = Entry {
            id,
            status: EntryStatus::Waiting,
            sale,
            buyer,
            sku,
            quantity: quantity.get(),
            reference,
            order_id: None,
            created_at: now,
            number,
            rank,
            changed: None,
        };
        let entry = self.write_entry(None, entry, |entry| Event::EntryJoined { entry });
        Ok(Reply::Entry { entry, replayed: false })
    }

    pub(super) fn change_entry(&mut self, id: EntryId, new: &EntryChanges) -> Result<Reply, Stop> {
        let old = self.entry(id)?;
        let status = old.status.at(self.state.now, &self.sale(&old.sale).rules);
        if status != EntryStatus::Waiting {
            return Err(Refusal::EntryNotWaiting(status).into());
        }
        let sku = new.sku.as_ref().unwrap_or(&old.sku).clone();
        let quantity = new.quantity.map_or(old.quantity, Quantity::get);
        if (&sku, quantity) != (&old.sku, old.quantity) {
            self.check_wanted(&old.sale, &old.buyer, &sku, quantity)?;
            self.require_waitlists()?;
            self.write_waitlist(&old.sale).switches += i64::from(sku != old.sku);
            let (previous_sku, previous_quantity) = (old.sku.clone(), old.quantity);
            let event = |entry| Event::EntryChanged { entry, previous_sku, previous_quantity };
            self.write_entry(Some(&old), Entry { sku, quantity, ..Entry::clone(&old) }, event);
        }
        self.show_entry(id)
    }

    /// An entry that has ended in another way stays as it is.
    pub(super) fn leave(&mut self, id: EntryId) -> Result<Reply, Stop> {
        let entry = self.entry(id)?;
        if let Some(offer) = entry.order_id {
            self.act(offer, &Action::Cancel { is_final: true })?;
        } else if entry.status.at(self.state.now, &self.sale(&entry.sale).rules).is_live() {
            self.require_waitlists()?;
            self.end_entry(&entry, EntryStatus::Cancelled);
        }
        self.show_entry(id)
    }

    /// For an order whose status has just changed.
    pub(super) fn follow_offer(&mut self, order: &Order) {
        if let Some(id) = order.entry_id {
            let entry = self.entry(id).expect("an offer has its entry");
            self.end_entry(&entry, EntryStatus::of_offer(order.status));
        }
    }

    /// The line that an entry asks for, if an order could have it but for the window and the stock.
    pub(super) fn check_wanted(
        &self,
        sale: &SaleName,
        buyer: &Option<Buyer>,
        sku: &Sku,
        quantity: i64,
    ) -> Result<(Item, UnitsBySale), Stop> {
        let item = self.new_item(&(sku.clone(), quantity), &None)?;
        if item.sale.as_ref() != Some(sale) {
            return Err(Refusal::NotInSale { sale: sale.clone(), sku: sku.clone() }.into());
        }
        let by_sale = units_by_sale(slice::from_ref(&item), |item| item.quantity);
        self.check_limits(&by_sale, &UnitsBySale::new(), buyer)?;
        Ok((item, by_sale))
    }

    pub(super) fn waitlist(&self, name: &SaleName) -> Result<(Rules, &Waitlist), Refusal> {
        let sale = self.state.sales.get(name).ok_or_else(|| Refusal::UnknownSale(name.clone()))?;
        Ok((sale.rules, sale.waitlist.as_ref().ok_or_else(|| Refusal::NoWaitlist(name.clone()))?))
    }

    pub(super) fn write_waitlist(&mut self, name: &SaleName) -> &mut Waitlist {
        self.use_sale(name, SaleUse::VersionMoved);
        let list = self.state.sales.slot(name).as_mut().and_then(|sale| sale.waitlist.as_mut());
        list.expect("it is looked up before it is written, and one with entries stays")
    }

    fn entry(&self, id: EntryId) -> Result<Arc<Entry>, Refusal> {
        self.state.entries.get(&id).cloned().ok_or(Refusal::UnknownEntry(id))
    }

    pub(super) fn picked(&self, sale: &SaleName, pick: Pick) -> impl Iterator<Item = Arc<Entry>> {
        let ids = self.state.picks.get(&(sale.clone(), pick)).into_iter().flatten();
        ids.map(|id| self.entry(*id).expect("a pick comes with its entries"))
    }

    fn show_entry(&self, id: EntryId) -> Result<Reply, Stop> {
        let mut entry = self.entry(id)?;
        let status = entry.status.at(self.state.now, &self.sale(&entry.sale).rules);
        Arc::make_mut(&mut entry).status = status;
        Ok(Reply::Entry { entry, replayed: false })
    }

    pub(super) fn end_entry(&mut self, old: &Entry, status: EntryStatus) {
        self.write_entry(Some(old), Entry { status, ..old.clone() }, |entry| match status {
            EntryStatus::Bought => Event::EntryBought { entry },
            EntryStatus::Lapsed => Event::EntryLapsed { entry },
            EntryStatus::Cancelled => Event::EntryCancelled { entry },
            EntryStatus::Closed => Event::EntryClosed { entry },
            EntryStatus::Waiting | EntryStatus::Offered => {
                unreachable!("an entry is never revived")
            }
        });
    }

    pub(super) fn write_entry(
        &mut self,
        old: Option<&Entry>,
        mut entry: Entry,
        event: impl FnOnce(EventEntry) -> Event,
    ) -> Arc<Entry> {
        let (was, is) = (old.map(|old| old.status), Some(entry.status));
        let more = |status| i64::from(is == Some(status)) - i64::from(was == Some(status));
        let list = self.write_waitlist(&entry.sale);
        list.waiting += more(EntryStatus::Waiting);
        list.offered += more(EntryStatus::Offered);
        if old.is_some() {
            list.changes += 1;
            entry.changed = Some(list.changes);
            self.writes.waitlists.insert(entry.sale.clone());
        }
        if [was, is].contains(&Some(EntryStatus::Waiting)) {
            self.stale_picks.insert(entry.sale.clone());
        }
        if let Some(place) = entry.sale_and_buyer().filter(|_| was.is_none_or(EntryStatus::is_live))
        {
            *self.state.live_entries.slot(&place) = entry.status.is_live().then_some(entry.id);
        }
        self.writes.events.push(event(EventEntry::from(&entry)));
        self.store_entry(entry, old.is_none())
    }

    pub(super) fn store_entry(&mut self, entry: Entry, is_new: bool) -> Arc<Entry> {
        let entry = Arc::new(entry);
        self.state.entries.put(entry.id, entry.clone());
        self.written_entries.entry(entry.id).or_insert((entry.clone(), is_new)).0 = entry.clone();
        entry
    }
}
