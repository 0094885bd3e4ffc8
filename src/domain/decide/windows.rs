//! Whether new units may be taken now: by a sale's window.

use std::{collections::BTreeSet, time::Duration};

use super::{books::Books, stop::Stop, transfer::Transfer};
use crate::domain::{AllocationName, Chore, Item, Refusal, SaleName, State, Wait};

/// How often a request that may repeat one in flight looks for it.
const LOOK_AGAIN: Duration = Duration::from_millis(100);

/// What sets a request that takes units apart from a passer-by's.
pub(super) struct Privileges<'a> {
    pub presale: bool,
    pub allocation: &'a Option<AllocationName>,
    pub has_key: bool,
}

impl Books {
    pub(super) fn check_open(
        &self,
        added: &[Item],
        transfer: &Transfer,
        privileges: Privileges,
    ) -> Result<(), Stop> {
        let public = added.iter().filter(|item| !self.covers(privileges.allocation, &item.sku));
        let sales = BTreeSet::from_iter(public.filter_map(|item| item.sale.as_ref()));
        if privileges.has_key {
            sales.iter().try_for_each(|sale| self.await_last_orders(sale, transfer))?;
        }
        Ok(sales.iter().try_for_each(|sale| self.check_window(sale, privileges.presale))?)
    }

    /// A keyed request may repeat one that came in time and is still committing. Any other cause
    /// of refusal has moved a version, which fences that one, but a sale ends by the clock alone.
    /// So the first gets a lease in which to land, and then the sale is sealed against it.
    fn await_last_orders(&self, name: &SaleName, transfer: &Transfer) -> Result<(), Stop> {
        let (sale, now) = (self.sale(name), self.state.now);
        let Some(end) = sale.rules.ends_at.filter(|end| *end <= now) else { return Ok(()) };
        if sale.sealed_at >= Some(end) || self.shortage(transfer).is_some() {
            Ok(())
        } else if now < end.plus_micros(self.lease.as_micros() as i64) {
            Err(Stop::Wait(Wait::Pause(LOOK_AGAIN)))
        } else {
            Err(Stop::after([Chore::Seal(name.clone())]))
        }
    }

    fn check_window(&self, sale: &SaleName, presale: bool) -> Result<(), Refusal> {
        let rules = self.sale(sale).rules;
        match (rules.closed(self.state.now, presale), rules.opens_at(presale)) {
            (None, _) => Ok(()),
            (Some(State::Upcoming), Some(at)) => Err(Refusal::SaleNotStarted(sale.clone(), at)),
            (Some(State::Paused), _) => Err(Refusal::SalePaused(sale.clone())),
            (Some(_), _) => Err(Refusal::SaleEnded(sale.clone())),
        }
    }
}
