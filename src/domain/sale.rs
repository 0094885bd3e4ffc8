//! Sales: the rules for a group of SKUs.

use serde::{Deserialize, Serialize};

use super::{Time, Version, Waitlist, WaitlistRules};

// The defaults are for the events and cache entries of the first release.
#[derive(
    Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize, sqlx::FromRow, utoipa::ToSchema,
)]
pub struct Rules {
    #[schema(required)]
    pub per_buyer_limit: Option<i64>,
    #[schema(required)]
    pub starts_at: Option<Time>,
    #[schema(required)]
    pub ends_at: Option<Time>,
    pub paused: bool,
    #[schema(required)]
    pub per_order_limit: Option<i64>,
    #[schema(required)]
    pub presale_starts_at: Option<Time>,
    #[serde(default)]
    #[schema(required)]
    pub archived: bool,
    #[schema(required)]
    pub waitlist: Option<WaitlistRules>,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, utoipa::ToSchema)]
#[serde(rename_all = "snake_case")]
pub enum State {
    Upcoming,
    OnSale,
    AllHeld,
    SoldOut,
    Paused,
    Ended,
}

impl Rules {
    pub(super) fn opens_at(&self, presale: bool) -> Option<Time> {
        self.starts_at.map(|start| self.presale_starts_at.filter(|_| presale).unwrap_or(start))
    }

    pub fn has_ended(&self, now: Time) -> bool {
        self.ends_at.is_some_and(|end| end <= now)
    }

    pub(super) fn waits_for_value(&self) -> bool {
        self.waitlist.is_some_and(|rules| rules.wait_for_value)
    }

    /// Why the sale takes no orders at `now`, if it takes none.
    pub fn closed(&self, now: Time, presale: bool) -> Option<State> {
        if self.archived || self.has_ended(now) {
            Some(State::Ended)
        } else if self.paused {
            Some(State::Paused)
        } else if self.opens_at(presale).is_some_and(|start| now < start) {
            Some(State::Upcoming)
        } else {
            None
        }
    }
}

#[derive(Clone, Debug, Default)]
pub struct Sale {
    pub rules: Rules,
    pub version: Version,
    /// No purchase that was decided before this time can land any more.
    pub sealed_at: Option<Time>,
    /// There if its rules have one.
    pub waitlist: Option<Waitlist>,
}

impl Sale {
    /// If so, whoever moves units that its entries could want takes its lock and moves its version.
    pub(super) fn has_running_waitlist(&self, now: Time) -> bool {
        self.waitlist.is_some() && !self.rules.has_ended(now)
    }

    pub(super) fn has_claims(&self, now: Time) -> bool {
        self.waitlist.as_ref().is_some_and(|list| list.has_claims(&self.rules, now))
    }
}
