//! SKUs, their stock, and the sales that they belong to.

use std::ops::Add;

use serde::{Deserialize, Serialize};

use super::{SaleName, SegmentSet, Sku, Time, Version};

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize, sqlx::FromRow)]
pub struct Counts {
    pub stock: i64,
    pub held: i64,
    pub sold: i64,
}

impl Counts {
    pub(super) fn held(units: i64) -> Counts {
        Counts { stock: -units, held: units, sold: 0 }
    }

    pub(super) fn sold(units: i64) -> Counts {
        Counts { stock: -units, held: 0, sold: units }
    }
}

impl Add for Counts {
    type Output = Counts;

    fn add(self, other: Counts) -> Counts {
        Counts {
            stock: self.stock + other.stock,
            held: self.held + other.held,
            sold: self.sold + other.sold,
        }
    }
}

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
    /// Why the sale takes no orders at `now`, if it takes none.
    pub(super) fn closed(&self, now: Time) -> Option<State> {
        if self.ends_at.is_some_and(|end| end <= now) {
            Some(State::Ended)
        } else if self.paused {
            Some(State::Paused)
        } else if self.starts_at.is_some_and(|start| now < start) {
            Some(State::Upcoming)
        } else {
            None
        }
    }

    pub fn state(&self, counts: Counts, now: Time) -> State {
        self.closed(now).unwrap_or(match counts {
            Counts { stock: 1.., .. } => State::OnSale,
            Counts { held: 1.., .. } => State::AllHeld,
            _ => State::SoldOut,
        })
    }
}

#[derive(Clone, Copy, Debug, Default)]
pub struct Sale {
    pub rules: Rules,
    pub version: Version,
    /// No purchase that was decided before this time can land any more.
    pub sealed_at: Option<Time>,
}

#[derive(Clone, Copy, Debug, Default)]
pub struct Segment {
    pub counts: Counts,
    pub version: Version,
}

#[derive(Clone, Debug)]
pub struct Product {
    pub sale: Option<SaleName>,
    pub supplied: i64,
    /// How many of `rows` are in use. The rest are empty, and kept for their versions.
    pub segments: u8,
    pub rows: Vec<Segment>,
}

impl Product {
    pub(super) fn counts(&self) -> Counts {
        self.rows.iter().fold(Counts::default(), |sum, row| sum + row.counts)
    }

    pub(super) fn in_use(&self) -> SegmentSet {
        SegmentSet::first(self.segments)
    }

    /// The segments that could each take `change` alone, with no count falling below zero.
    pub(super) fn able_to(&self, change: Counts) -> SegmentSet {
        let able = |segment: &u8| {
            let Counts { stock, held, sold } = self.rows[usize::from(*segment)].counts + change;
            stock.min(held).min(sold) >= 0
        };
        self.in_use().iter().filter(able).collect()
    }

    /// Shares the stock evenly among the segments in use. Only the sums of held and sold mean anything.
    pub(super) fn spread(&mut self, total: Counts) {
        let segments = i64::from(self.segments);
        self.rows.resize(self.rows.len().max(self.segments.into()), Segment::default());
        for (segment, row) in (0..).zip(&mut self.rows) {
            let share = total.stock / segments + i64::from(segment < total.stock % segments);
            row.counts = match segment {
                0 => Counts { stock: share, ..total },
                _ if segment < segments => Counts { stock: share, ..Counts::default() },
                _ => Counts::default(),
            };
        }
    }
}

/// A SKU as its callers see it.
#[derive(Clone, Debug, PartialEq, Serialize, utoipa::ToSchema)]
pub struct Listing {
    pub sku: Sku,
    /// Units that can be bought now.
    pub stock: i64,
    pub held: i64,
    pub sold: i64,
    pub state: State,
    /// Opening stock and adjustments: always stock + held + sold.
    pub supplied: i64,
    #[schema(required)]
    pub sale: Option<SaleName>,
    pub segments: i16,
}
