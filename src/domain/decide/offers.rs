//! Offers: the first entries that fit each get an ordinary hold.
//!
//! The load picks them, with `candidates` in store/entries.sql, so a rule about what fits
//! must be there as well as here.

use std::{collections::BTreeSet, sync::Arc};

use super::{books::Books, stop::Stop};
use crate::domain::{
    Cart, Counts, Entry, EntryStatus, Event, HoldSeconds, Purchase, Quantity, footprint::Known,
};

impl Books {
    /// Each of `turns` fitted at the load. One whose units an earlier one takes keeps its place.
    pub(super) fn offer(&mut self, turns: &[Arc<Entry>]) -> Result<(), Stop> {
        if turns.is_empty() {
            return Ok(());
        }
        // All at once, since no entry may be passed over for the want of a lock.
        let skus = BTreeSet::from_iter(turns.iter().flat_map(|it| self.state.with_parts(&it.sku)));
        self.require(skus.into_iter().flat_map(|sku| self.every_segment(sku)).collect())?;
        turns.iter().try_for_each(|entry| self.offer_if_it_fits(entry))
    }

    fn offer_if_it_fits(&mut self, entry: &Entry) -> Result<(), Stop> {
        let Entry { id, sale, buyer, sku, quantity, reference, .. } = entry;
        let (rules, list) = self.waitlist(sale)?;
        let transfer = self.transfer([(sku, Counts::held(*quantity))], &None);
        let has_turn = list.room(&rules) > 0 && self.shortage(&transfer).is_none();
        let wanted = self.check_wanted(sale, buyer, sku, *quantity).ok().filter(|_| has_turn);
        let (Some((item, by_sale)), Some(terms)) = (wanted, rules.waitlist) else { return Ok(()) };

        let purchase = Purchase {
            cart: Cart::single(sku.clone(), Quantity(*quantity)),
            buyer: buyer.clone(),
            reference: reference.clone(),
            hold: Some(HoldSeconds(terms.offer_seconds)),
            presale: false,
            allocation: None,
            key: None,
        };
        let order = self.place(&purchase, vec![item], &transfer, by_sale, Some(*id))?;
        let expires_at = order.expires_at.expect("it is a hold");
        let offered =
            Entry { status: EntryStatus::Offered, order_id: Some(order.id), ..entry.clone() };
        self.write_entry(Some(entry), offered, |entry| Event::EntryOffered { entry, expires_at });
        Ok(())
    }
}
