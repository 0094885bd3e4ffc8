//! Nobody jumps a waitlist.
//!
//! Whoever changes what a list's entries could have holds its sale's lock and moves its version. So
//! a purchase that found no entry to fit lands only if that is still so, and offers may follow the
//! return of a unit a moment later: until then the unit is refused to everybody else.

use super::{books::Books, stop::Stop, transfer::Transfer};
use crate::domain::{
    AllocationName, Chore, Command, Pick, Read, Refusal, SaleName, Sku, footprint::Known,
};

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

    /// For a request that has the stock. The load has found the entries that fit.
    pub(super) fn check_waitlists(
        &self,
        transfer: &Transfer,
        allocation: &Option<AllocationName>,
        may_be_retried: bool,
    ) -> Result<(), Stop> {
        let takes = transfer.moves.iter().filter(|it| it.change.stock < 0 && allocation.is_none());
        for taken in takes {
            for (name, sale) in self.state.waitlists_over(&taken.sku) {
                if self.stale_picks.contains(name) {
                    return Err(Stop::RELOAD);
                }
                if !sale.may_have_claims(self.state.now) || !self.is_claimed(&taken.sku, name) {
                    continue;
                }
                if self.has_written_sale(name) {
                    // That entry may fit no longer.
                    return Err(Stop::RELOAD);
                }
                // A list opens by the clock, which does not fence an earlier try. Its draw does.
                let is_fenced = sale.sealed_at >= sale.rules.starts_at
                    || sale.waitlist.as_ref().is_some_and(|list| list.drawn_at.is_some());
                if may_be_retried && !is_fenced {
                    return Err(Stop::after([Chore::Seal(name.clone())]));
                }
                return Err(
                    Refusal::WaitlistFirst { sale: name.clone(), sku: taken.line.clone() }.into()
                );
            }
        }
        Ok(())
    }

    fn is_claimed(&self, sku: &Sku, sale: &SaleName) -> bool {
        let mut fitting = self.picked(sale, Pick::Claims);
        fitting.any(|entry| self.state.with_parts(&entry.sku).any(|wanted| wanted == sku))
    }
}
