//! A sale's row: the rules for a group of SKUs, and its waitlist.

use crate::domain::{Rules, Save, Time, Version, Waitlist};

#[derive(Clone, Debug, Default)]
pub struct Sale {
    pub rules: Rules,
    pub version: Version,
    /// No purchase that was decided before this time can land any more. A change of rules sets it too.
    pub sealed_at: Option<Time>,
    /// There if its rules have one.
    pub waitlist: Option<Waitlist>,
}

impl Sale {
    pub(crate) fn has_running_waitlist(&self, now: Time) -> bool {
        self.waitlist.is_some() && !self.rules.has_ended(now)
    }

    /// If so, even a purchase of units that its entries could want takes its lock and moves its version.
    pub(crate) fn has_restless_waitlist(&self, now: Time) -> bool {
        self.has_running_waitlist(now) && !self.waitlist.as_ref().is_some_and(Waitlist::is_at_rest)
    }

    pub(crate) fn has_waiting_entries(&self, now: Time) -> bool {
        self.waitlist.as_ref().is_some_and(|list| list.waiting > 0) && !self.rules.has_ended(now)
    }

    pub fn quiet_since(&self) -> Option<Time> {
        self.waitlist.as_ref()?.quiet_since
    }

    pub(crate) fn saves(&self) -> &[Save] {
        self.waitlist.as_ref().map_or(&[], |list| &list.saves)
    }

    pub(crate) fn may_have_claims(&self, now: Time) -> bool {
        self.waitlist.as_ref().is_some_and(|list| list.may_have_claims(&self.rules, now))
    }
}
