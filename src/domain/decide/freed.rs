//! Keeps a request that may be retried out of the commit that makes it possible.
//!
//! While a commit is in flight, a retry of its request is judged on what is stored. If that is a
//! refusal, the commit must not land. It will not, provided that the stored rows allowed the request
//! too: then the refusal shows that one of them has changed, and the fence sees it.

use super::{
    books::Books,
    limits::UnitsBySale,
    stop::Stop,
    transfer::{Move, Transfer},
};
use crate::domain::{Buyer, Counts, Resource, SaleName, Sku, Version};

impl Books {
    /// Notes units that this commit adds to a SKU's stock or allocations, or under a buyer's limit.
    pub(super) fn note_freed(&mut self, resource: impl FnOnce() -> Resource, units: i64) {
        if units > 0 {
            *self.freed.entry(resource()).or_default() += units;
        }
    }

    /// For a request that every rule allows. The next round finds the change stored.
    pub(super) fn reload_if_batch_enables(
        &self,
        transfer: &Transfer,
        by_sale: &UnitsBySale,
        buyer: &Option<Buyer>,
    ) -> Result<(), Stop> {
        let allocation = transfer.allocation.as_ref().and_then(|it| self.state.allocations.get(it));
        let needs_units = |Move { sku, change, .. }: &Move| {
            let freed = self.freed.get(&Resource::Units(sku.clone()))?;
            let (has, wanted) = match allocation.and_then(|it| it.item(sku)) {
                Some(item) => (self.left_to_order(item), -change.allocated),
                None => (self.fenced_stock(sku, *change), -change.stock),
            };
            (wanted > 0 && has - freed < wanted).then_some(())
        };
        let needs_room = |(sale, units): (&SaleName, &i64)| {
            let (limit, buyer) = self.sale(sale).rules.per_buyer_limit.zip(buyer.clone())?;
            let freed = self.freed.get(&Resource::Limit(sale.clone(), buyer.clone()))?;
            let has = self.state.totals.get(&(sale.clone(), buyer)).unwrap_or(&0);
            (has + freed + units > limit).then_some(())
        };
        let waits = by_sale.keys().any(|sale| self.has_changed(sale))
            || allocation.is_some_and(|it| it.version == Version::NONE)
            || transfer.moves.iter().any(|it| self.redefined.contains(&it.sku))
            || transfer.moves.iter().find_map(needs_units).is_some()
            || by_sale.iter().find_map(needs_room).is_some();
        if waits { Err(Stop::RELOAD) } else { Ok(()) }
    }

    /// The stock of the segments that `change` would write: one, or else all.
    fn fenced_stock(&self, sku: &Sku, change: Counts) -> i64 {
        let product = self.existing(sku);
        let segment = (product.able_to(change) & self.locks.segments(sku)).pick(0);
        segment.map_or(product.counts(), |n| product.rows[usize::from(n)].counts).stock
    }
}
