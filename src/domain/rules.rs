//! A sale's rules, and the state that they give it.

use serde::{Deserialize, Serialize};

use super::Time;

// The defaults are for the events that the first release stored.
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

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, sqlx::Type, utoipa::ToSchema)]
#[sqlx(type_name = "waitlist_rules")]
pub struct WaitlistRules {
    pub offer_seconds: i64,
    #[schema(required)]
    pub max_offers: Option<i64>,
    pub wait_for_value: bool,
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
        self.archived || self.ends_at.is_some_and(|end| end <= now)
    }

    pub(super) fn waits_for_value(&self) -> bool {
        self.waitlist.is_some_and(|rules| rules.wait_for_value)
    }

    /// Why the sale takes no orders at `now`, if it takes none.
    pub fn closed(&self, now: Time, presale: bool) -> Option<State> {
        if self.has_ended(now) {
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
