//! Keeps a keyed purchase out of the commit that makes it possible.
//!
//! While a commit is in flight, a retry of its purchase is judged on what is stored. If that is a
//! refusal, the commit must not land. It will not, provided that the stored rows allowed the purchase
//! too: then the refusal shows that one of them has changed, and the fence sees it.

use super::{books::Books, limits::UnitsBySale, stop::Stop};
use crate::domain::{Buyer, Counts, Holder, Item, Sku};

impl Books {
    /// Notes the stock, or the room under a buyer's limits, that this commit adds.
    pub(super) fn note_freed(&mut self, holder: impl FnOnce() -> Holder, units: i64) {
        if units > 0 {
            *self.freed.entry(holder()).or_default() += units;
        }
    }

    /// For a purchase that every rule allows. The next round finds the change stored.
    pub(super) fn await_own_commit(
        &self,
        items: &[Item],
        by_sale: &UnitsBySale,
        buyer: &Option<Buyer>,
    ) -> Result<(), Stop> {
        let needs_stock = |item: &Item| {
            let freed = self.freed.get(&Holder::Sku(item.sku.clone()));
            freed.is_some_and(|freed| {
                self.fenced_stock(&item.sku, item.quantity) - freed < item.quantity
            })
        };
        let needs_room = |(sale, units): (&_, &i64)| {
            let (limit, buyer) = self.sale(sale).rules.per_buyer_limit.zip(buyer.clone())?;
            let freed = self.freed.get(&Holder::Buyer(buyer.clone()))?;
            let has = self.state.totals.get(&(sale.clone(), buyer)).unwrap_or(&0);
            Some(has + freed + units > limit)
        };
        let waits = by_sale.keys().any(|sale| self.has_changed(sale))
            || items.iter().any(needs_stock)
            || by_sale.iter().any(|units| needs_room(units) == Some(true));
        if waits { Err(Stop::RELOAD) } else { Ok(()) }
    }

    /// The stock of the segments that a purchase of `units` would write: one, or else all.
    fn fenced_stock(&self, sku: &Sku, units: i64) -> i64 {
        let product = self.product(sku).expect("its stock has been checked");
        let segment = (product.able_to(Counts::sold(units)) & self.held.segments(sku)).pick(0);
        segment.map_or(product.counts(), |n| product.rows[usize::from(n)].counts).stock
    }
}
