//! What must hold of the stored rows after any commit.

use super::tables::Tables;
use crate::domain::*;

impl Tables {
    pub fn assert_only_held_rows_change(&self, writes: &Writes, held: &[LockKey]) {
        for (sku, segment, _) in &writes.segments {
            let in_use = self.products.get(sku).map_or(1, |product| product.segments);
            assert!(*segment >= in_use || held.contains(&LockKey::Stock(sku.clone(), *segment)));
        }
        for (sale, _, used) in &writes.sales {
            assert!(!used.writes_row() || held.contains(&LockKey::Sale(sale.clone())));
        }
        for Allocation { allocation, .. } in &writes.allocations {
            assert!(held.contains(&LockKey::Allocation(allocation.clone())));
        }
    }

    pub fn assert_balanced(&self) {
        let units = |sku: &Sku, counts: &dyn Fn(&Order) -> bool| {
            let lines = self.live_lines().filter(|(order, ..)| counts(order));
            lines.map(|(_, item, units)| units * self.per_unit(&item.sku, sku)).sum::<i64>()
        };
        for (sku, product) in &self.products {
            let held = units(sku, &|order| order.status == Status::Held);
            let sold = units(sku, &|order| order.status == Status::Confirmed);
            let allocated = self.allocations.values().map(|it| it.remaining(sku)).sum();
            let supplied = self.ledger.get(sku).copied();
            let stock = supplied.map_or(0, |supplied| supplied - held - sold - allocated);
            let shortfall = self.deferred.get(sku).copied().unwrap_or(0);
            assert_eq!(product.counts(), Counts { stock, held, sold, allocated, shortfall });
            assert!(shortfall == 0 || stock == 0 && Some(shortfall) <= supplied);
            assert_eq!(product.terms.capped.then_some(product.supplied), supplied);
            for (segment, Segment { counts, .. }) in product.rows.iter().enumerate() {
                assert!(!counts.has_negative());
                assert!(segment < product.segments.into() || *counts == Counts::default());
            }
            for part in &product.terms.uses {
                let pages = &self.products[&part.sku].terms.shown_in;
                let has_ended = |sale: &SaleName| self.sales[sale].rules.has_ended(self.now());
                assert!(product.sale.iter().all(|sale| pages.contains(sale) || has_ended(sale)));
            }
        }
        for (name, open) in self.allocations.iter().filter(|(_, it)| it.released_at.is_none()) {
            for AllocationItem { sku, quantity, remaining } in &open.items {
                let drawn = units(sku, &|order| order.allocation.as_ref() == Some(name));
                assert!(*remaining >= 0 && remaining + drawn == *quantity);
            }
        }
    }

    /// Whoever has just raised a total must be within the limit as it now stands.
    pub fn assert_within_limits(&self, writes: &Writes) {
        for ((sale, buyer), _) in writes.totals.iter().filter(|(_, units)| *units > 0) {
            let limit = self.sales[sale].rules.per_buyer_limit;
            assert!(limit.is_none_or(|limit| self.total(sale, buyer) <= limit));
        }
    }
}
