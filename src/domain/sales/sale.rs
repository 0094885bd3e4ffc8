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
    /// If so, whoever moves units that its entries could want takes its lock and moves its version.
    pub(crate) fn has_running_waitlist(&self, now: Time) -> bool {
        self.waitlist.is_some() && !self.rules.has_ended(now)
    }

    pub(crate) fn saves(&self) -> &[Save] {
        self.waitlist.as_ref().map_or(&[], |list| &list.saves)
    }

    pub(crate) fn may_have_claims(&self, now: Time) -> bool {
        self.waitlist.as_ref().is_some_and(|list| list.may_have_claims(&self.rules, now))
    }
}
