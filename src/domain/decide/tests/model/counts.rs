//! The model's counts, added up afresh from its orders and allocations.

use std::collections::BTreeMap;

use super::{Model, Placed};
use crate::domain::{
    Status::{Confirmed, Held},
    *,
};

impl Model {
    pub fn counts(&self) -> BTreeMap<Sku, Counts> {
        self.skus.keys().map(|sku| (sku.clone(), self.counts_of(sku))).collect()
    }

    pub fn allocations_left(&self) -> BTreeMap<(AllocationName, Sku), i64> {
        let listed = self
            .allocations
            .iter()
            .flat_map(|(name, it)| it.units.keys().map(move |sku| (name, sku)));
        let left = |name: &AllocationName, sku| self.left_in(&Some(name.clone()), sku).unwrap_or(0);
        listed.map(|(name, sku)| ((name.clone(), sku.clone()), left(name, sku))).collect()
    }

    pub(super) fn counts_of(&self, sku: &Sku) -> Counts {
        let [held, sold] =
            [Held, Confirmed].map(|status| self.units(sku, |order| order.status == status));
        let left = |name: &AllocationName| self.left_in(&Some(name.clone()), sku);
        let allocated = self.allocations.keys().filter_map(left).sum();
        let stock =
            self.skus[sku].supplied.map_or(0, |supplied| supplied - held - sold - allocated);
        Counts { stock, held, sold, allocated, shortfall: self.skus[sku].shortfall }
    }

    /// `None` unless the allocation is open and lists the SKU.
    pub(super) fn left_in(&self, allocation: &Option<AllocationName>, sku: &Sku) -> Option<i64> {
        let listed =
            self.allocations.get(allocation.as_ref()?).filter(|it| it.open)?.units.get(sku)?;
        let is_drawn =
            |o: &Placed| o.asked.allocation == *allocation && [Held, Confirmed].contains(&o.status);
        Some(listed - self.units(sku, is_drawn))
    }

    /// What an order on `allocation` could have of `sku`, since lapsed holds refuse nobody.
    pub(super) fn free(&self, sku: &Sku, allocation: &Option<AllocationName>) -> i64 {
        let source = |name: &Option<AllocationName>| self.left_in(name, sku).and(name.clone());
        let lapsed = self.units(sku, |o| {
            self.has_lapsed(o) && source(&o.asked.allocation) == source(allocation)
        });
        let in_stock =
            self.skus[sku].supplied.map(|_| self.counts_of(sku).stock - self.skus[sku].shortfall);
        let is_out = |o: &Placed| o.status == Confirmed || o.status == Held && !self.has_lapsed(o);
        let real = self.skus[sku].supplied.map(|supplied| supplied - self.skus[sku].shortfall);
        let not_out = real.map_or(i64::MAX, |real| real - self.units(sku, is_out));
        let left = self.left_in(allocation, sku).or(in_stock);
        left.map_or(i64::MAX, |left| (left + lapsed).min(not_out).max(0))
    }

    /// What `items` come to on each SKU.
    pub(super) fn reach<'a>(
        &self,
        items: impl IntoIterator<Item = (&'a Sku, i64)>,
    ) -> BTreeMap<Sku, i64> {
        let mut reached = BTreeMap::new();
        for (sku, units) in items {
            *reached.entry(sku.clone()).or_default() += units;
            for part in &self.skus[sku].uses {
                *reached.entry(part.sku.clone()).or_default() += units * part.quantity;
            }
        }
        reached
    }

    fn units(&self, sku: &Sku, counts: impl Fn(&Placed) -> bool) -> i64 {
        let items = self.orders.iter().filter(|order| counts(order)).flat_map(|order| &order.items);
        self.reach(kept(items)).get(sku).copied().unwrap_or(0)
    }

    pub(super) fn has_lapsed(&self, order: &Placed) -> bool {
        order.status == Held && order.ends <= Some(self.now)
    }
}

pub(super) fn kept<'a>(
    items: impl IntoIterator<Item = &'a Item>,
) -> impl Iterator<Item = (&'a Sku, i64)> {
    items.into_iter().map(|item| (&item.sku, item.quantity - item.returned))
}
