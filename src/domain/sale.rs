//! Sales: the rules for a group of SKUs.

use serde::{Deserialize, Serialize};

use super::{Time, Version};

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

    /// Why the sale takes no orders at `now`, if it takes none.
    pub fn closed(&self, now: Time, presale: bool) -> Option<State> {
        if self.archived || self.ends_at.is_some_and(|end| end <= now) {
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

#[derive(Clone, Copy, Debug, Default)]
pub struct Sale {
    pub rules: Rules,
    pub version: Version,
    /// No purchase that was decided before this time can land any more.
    pub sealed_at: Option<Time>,
}
