//! The limit per buyer.

use std::collections::BTreeMap;

use super::{books::Books, stop::Stop};
use crate::domain::{Buyer, Holder, Item, Need, Refusal, SaleName, SaleUse};

pub(super) type UnitsBySale = BTreeMap<SaleName, i64>;

pub(super) fn units_by_sale(items: &[Item], units: impl Fn(&Item) -> i64) -> UnitsBySale {
    let mut by_sale = UnitsBySale::new();
    for item in items {
        if let Some(sale) = &item.sale {
            *by_sale.entry(sale.clone()).or_default() += units(item);
        }
    }
    by_sale
}

impl Books {
    fn limit(&self, sale: &SaleName) -> Option<i64> {
        self.sale(sale).rules.per_buyer_limit
    }

    /// Whoever raises a total under a limit takes the sale's lock.
    pub(super) fn needs_to_count(&self, by_sale: &UnitsBySale) -> Vec<Need> {
        by_sale.keys().filter(|sale| self.limit(sale).is_some()).cloned().map(Need::Sale).collect()
    }

    pub(super) fn check_buyer(
        &self,
        by_sale: &UnitsBySale,
        buyer: &Option<Buyer>,
    ) -> Result<(), Refusal> {
        match by_sale.keys().find(|sale| buyer.is_none() && self.limit(sale).is_some()) {
            Some(sale) => Err(Refusal::BuyerRequired(sale.clone())),
            None => Ok(()),
        }
    }

    pub(super) fn check_limits(
        &self,
        by_sale: &UnitsBySale,
        buyer: &Option<Buyer>,
    ) -> Result<(), Stop> {
        for (sale, units) in by_sale {
            let (Some(limit), Some(buyer)) = (self.limit(sale), buyer) else { continue };
            if self.has_changed(sale) {
                // Until a new limit is committed, others raise totals without moving its version.
                return Err(Stop::RELOAD);
            }
            let has = self.state.totals.get(&(sale.clone(), buyer.clone())).copied().unwrap_or(0);
            if has + units > limit {
                let refusal = Refusal::BuyerLimitReached { sale: sale.clone(), limit, has };
                return Err(self.refuse_unless_lapsed(Holder::Buyer(buyer.clone()), refusal));
            }
        }
        Ok(())
    }

    pub(super) fn count_against(&mut self, by_sale: UnitsBySale, buyer: &Option<Buyer>) {
        for sale in by_sale.keys() {
            self.use_sale(sale, self.limit(sale).map_or(SaleUse::Read, |_| SaleUse::Counted));
        }
        self.add_to_totals(by_sale, buyer);
    }

    /// A total that only falls cannot break a limit, so that needs no sale's lock.
    pub(super) fn add_to_totals(&mut self, by_sale: UnitsBySale, buyer: &Option<Buyer>) {
        let Some(buyer) = buyer else { return };
        for (sale, units) in by_sale {
            self.note_freed(|| Holder::Buyer(buyer.clone()), -units);
            let total = (sale, buyer.clone());
            *self.state.totals.slot(&total).get_or_insert(0) += units;
            self.writes.totals.push((total, units));
        }
    }
}
