//! Where a sale is in its life. Every rule that cares asks here.

use serde::Serialize;

use crate::domain::{Rules, Time};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Phase {
    Upcoming,
    /// Only orders with `presale` may buy.
    Presale,
    Open,
    Paused,
    Ended,
    /// Ended for good, and not even a hold or an allocation yields a unit.
    Cancelled,
    /// Ended, and its SKUs are unknown to buyers.
    Archived,
}

// What the public is told of a SKU: its sale's phase or, while that is open, its stock.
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
    pub fn phase(&self, now: Time) -> Phase {
        let has_come = |time: Option<Time>| time.is_some_and(|time| time <= now);
        if self.archived {
            Phase::Archived
        } else if self.cancelled {
            Phase::Cancelled
        } else if has_come(self.ends_at) {
            Phase::Ended
        } else if self.paused {
            Phase::Paused
        } else if self.starts_at.is_none() || has_come(self.starts_at) {
            Phase::Open
        } else if has_come(self.presale_starts_at) {
            Phase::Presale
        } else {
            Phase::Upcoming
        }
    }

    pub fn has_ended(&self, now: Time) -> bool {
        self.end().is_some_and(|end| end <= now)
    }

    /// Long ago, if it is archived or cancelled.
    pub(crate) fn end(&self) -> Option<Time> {
        if self.archived || self.cancelled { Some(Time::EPOCH) } else { self.ends_at }
    }
}

impl Phase {
    pub(crate) fn takes_orders(self, presale: bool) -> bool {
        self == Phase::Open || self == Phase::Presale && presale
    }

    /// `None` while it is open.
    pub fn closed_state(self) -> Option<State> {
        match self {
            Phase::Open => None,
            Phase::Upcoming | Phase::Presale => Some(State::Upcoming),
            Phase::Paused => Some(State::Paused),
            Phase::Ended | Phase::Cancelled | Phase::Archived => Some(State::Ended),
        }
    }
}
