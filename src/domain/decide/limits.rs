//! The limits per order and per buyer.

use std::collections::BTreeMap;

use super::{books::Books, stop::Stop};
use crate::domain::{Buyer, Item, Need, Refusal, Resource, SaleName, SaleUse};

/// Units as limits count them. A sale is listed even if its lines count 0.
pub(super) type UnitsBySale = BTreeMap<SaleName, i64>;

pub(super) fn units_by_sale(items: &[Item], units: impl Fn(&Item) -> i64) -> UnitsBySale {
    let mut by_sale = UnitsBySale::new();
    for item in items {
        if let Some(sale) = &item.sale {
            *by_sale.entry(sale.clone()).or_default() += units(item) * item.counts_as;
        }
    }
    by_sale
}

impl Books {
    /// The sales in which `by_sale` raises a total that has a limit, each with that limit.
    fn limited<'a>(&self, by_sale: &'a UnitsBySale) -> impl Iterator<Item = (&'a SaleName, i64)> {
        let raised = by_sale.iter().filter(|(_, units)| **units > 0);
        raised.filter_map(|(sale, _)| Some((sale, self.sale(sale).rules.per_buyer_limit?)))
    }

    /// Whoever raises a total under a limit takes the sale's lock.
    pub(super) fn needs_to_count(&self, by_sale: &UnitsBySale) -> Vec<Need> {
        self.limited(by_sale).map(|(sale, _)| Need::sale(sale)).collect()
    }

    pub(super) fn check_buyer(
        &self,
        by_sale: &UnitsBySale,
        buyer: &Option<Buyer>,
    ) -> Result<(), Refusal> {
        match self.limited(by_sale).find(|_| buyer.is_none()) {
            Some((sale, _)) => Err(Refusal::BuyerRequired(sale.clone())),
            None => Ok(()),
        }
    }

    /// Judges an order of `wanted`, which takes the place of `replaced` in its buyer's totals.
    pub(super) fn check_limits(
        &self,
        wanted: &UnitsBySale,
        replaced: &UnitsBySale,
        buyer: &Option<Buyer>,
    ) -> Result<(), Stop> {
        for (sale, &requested) in wanted {
            if let Some(limit) = self.sale(sale).rules.per_order_limit.filter(|it| requested > *it)
            {
                return Err(
                    Refusal::OrderLimitExceeded { sale: sale.clone(), limit, requested }.into()
                );
            }
        }
        let Some(buyer) = buyer else { return Ok(()) };
        for (sale, limit) in self.limited(wanted) {
            if self.has_changed(sale) {
                // Until a new limit is committed, others raise totals without moving its version.
                return Err(Stop::RELOAD);
            }
            let total = self.state.totals.get(&(sale.clone(), buyer.clone())).unwrap_or(&0);
            let (has, requested) = (total - replaced.get(sale).unwrap_or(&0), wanted[sale]);
            if has + requested > limit {
                let refusal =
                    Refusal::BuyerLimitReached { sale: sale.clone(), limit, has, requested };
                let room = Resource::Limit(sale.clone(), buyer.clone());
                return Err(self.refuse_unless_lapsed(room, refusal));
            }
        }
        Ok(())
    }

    /// For a change that rests on the sales' rules.
    pub(super) fn count_against(&mut self, by_sale: UnitsBySale, buyer: &Option<Buyer>) {
        for (sale, units) in &by_sale {
            let counted = *units > 0 && self.sale(sale).rules.per_buyer_limit.is_some();
            self.use_sale(sale, if counted { SaleUse::VersionMoved } else { SaleUse::Read });
        }
        self.add_to_totals(by_sale, buyer);
    }

    /// A total that only falls cannot break a limit, so that needs no sale's lock.
    pub(super) fn add_to_totals(&mut self, by_sale: UnitsBySale, buyer: &Option<Buyer>) {
        let Some(buyer) = buyer else { return };
        for (sale, units) in by_sale.into_iter().filter(|(_, units)| *units != 0) {
            self.note_freed(|| Resource::Limit(sale.clone(), buyer.clone()), -units);
            let total = (sale, buyer.clone());
            *self.state.totals.slot(&total).get_or_insert(0) += units;
            self.writes.totals.push((total, units));
        }
    }
}
