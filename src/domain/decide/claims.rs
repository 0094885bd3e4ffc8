//! Nobody jumps a waitlist.
//!
//! Whoever changes what a list's entries could have holds its sale's lock and moves its version. So
//! a purchase that found no entry to fit lands only if that is still so, and offers may follow the
//! return of a unit a moment later: until then the unit is refused to everybody else.

use std::collections::BTreeMap;

use super::{
    books::Books,
    stop::Stop,
    transfer::{Move, Transfer},
};
use crate::domain::{Chore, Command, Item, Pick, Read, Refusal, SaleName, Sku, footprint::Known};

impl Books {
    /// The waitlists whose entries the command could change, or make fit.
    pub(super) fn waitlists_touched_by(&self, command: &Command) -> Vec<SaleName> {
        let (state, mut sales) = (&self.state, Vec::new());
        if state.any_waitlist {
            let is_running = |name: &&SaleName| {
                state.sales.get(name).is_some_and(|sale| sale.has_running_waitlist(state.now))
            };
            command.reads(state, |read| match &read {
                Read::Sku(sku) => {
                    let over = state.waitlists_over(sku).map(|(name, _)| name);
                    sales.extend(over.filter(is_running).cloned());
                }
                Read::Sale(name) => sales.extend(Some(name).filter(is_running).cloned()),
                Read::Entry(id) => sales.extend(state.entries.get(id).map(|it| it.sale.clone())),
                _ => {}
            });
            sales.sort_unstable();
            sales.dedup();
        }
        sales
    }

    /// After any change but a purchase, which can make no entry fit.
    pub(super) fn note_stale_picks(&mut self) {
        let has_waiting = |sale: &&SaleName| {
            self.state
                .sales
                .get(sale)
                .and_then(|it| it.waitlist.as_ref())
                .is_some_and(|it| it.waiting > 0)
        };
        self.stale_picks.extend(self.touched_waitlists.iter().filter(has_waiting).cloned());
    }

    /// For a request that has the stock for `lines`. The load has found the entries that fit.
    pub(super) fn check_waitlists(
        &self,
        transfer: &Transfer,
        lines: &[Item],
        may_be_retried: bool,
    ) -> Result<(), Stop> {
        let is_public =
            |it: &&Move| it.change.stock < 0 && !self.covers(&transfer.allocation, &it.sku);
        for taken in transfer.moves.iter().filter(is_public) {
            let mut claims = BTreeMap::new();
            for (name, sale) in self.state.waitlists_over(&taken.sku) {
                if self.stale_picks.contains(name) {
                    return Err(Stop::RELOAD);
                }
                if sale.may_have_claims(self.state.now) {
                    claims.insert(name, self.claimed_units(&taken.sku, name));
                }
            }
            claims.retain(|_, units| *units > 0);
            let is_inside = |sale: &&&SaleName| {
                let own = lines.iter().filter(|it| self.state.sale_of(&it.sku) == Some(**sale));
                own.flat_map(|it| self.state.with_parts(&it.sku)).any(|sku| *sku == taken.sku)
            };
            let left = self.existing(&taken.sku).counts().stock + taken.change.stock;
            let outside = claims.keys().next().filter(|_| left < claims.values().sum());
            let Some(&first) = claims.keys().find(is_inside).or(outside) else { continue };
            for &name in claims.keys() {
                if self.has_written_sale(name) {
                    // Its entries may fit no longer.
                    return Err(Stop::RELOAD);
                }
                // A list opens by the clock, which does not fence an earlier try. Its draw does.
                let sale = self.sale(name);
                let is_fenced = sale.sealed_at >= sale.rules.starts_at
                    || sale.waitlist.as_ref().is_some_and(|list| list.drawn_at.is_some());
                if may_be_retried && !is_fenced {
                    return Err(Stop::after([Chore::Seal(name.clone())]));
                }
            }
            return Err(
                Refusal::WaitlistFirst { sale: first.clone(), sku: taken.line.clone() }.into()
            );
        }
        Ok(())
    }

    /// The most of `sku` that the list could take, if all who wait were like those who fit.
    fn claimed_units(&self, sku: &Sku, sale: &SaleName) -> i64 {
        let waiting = self.sale(sale).waitlist.as_ref().map_or(0, |list| list.waiting);
        let mut largest = BTreeMap::new();
        for entry in self.picked(sale, Pick::Claims) {
            let quantity = largest.entry(entry.sku.clone()).or_insert(0);
            *quantity = entry.quantity.max(*quantity);
        }
        let mut by_stock = 0;
        let mut by_one_entry = 0;
        for (wanted, quantity) in largest {
            let counts = self.sku_counts(&wanted);
            let part = counts.terms.uses.iter().find(|part| part.sku == *sku);
            let per_unit = part.map_or(i64::from(wanted == *sku), |part| part.quantity);
            let in_stock = counts.stock(&self.sale(sale).rules, self.state.now).stock;
            by_stock += in_stock.min(waiting * quantity) * per_unit;
            by_one_entry = by_one_entry.max(quantity * per_unit);
        }
        by_stock.min(waiting.saturating_mul(by_one_entry))
    }
}
