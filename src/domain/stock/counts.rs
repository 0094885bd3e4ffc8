//! Where a SKU's units are.

use std::ops::{Add, Sub};

use serde::{Deserialize, Serialize};

/// Each unit is in exactly one of the first four.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize, sqlx::FromRow)]
pub struct Counts {
    pub stock: i64,
    pub held: i64,
    pub sold: i64,
    /// Left in allocations.
    pub allocated: i64,
    /// How many of those that are out do not exist. While there are any, there is no stock.
    pub shortfall: i64,
}

impl Counts {
    pub(crate) fn held(units: i64) -> Counts {
        Counts { stock: -units, held: units, ..Counts::default() }
    }

    pub(crate) fn sold(units: i64) -> Counts {
        Counts { stock: -units, sold: units, ..Counts::default() }
    }

    pub(crate) fn allocated(units: i64) -> Counts {
        Counts { stock: -units, allocated: units, ..Counts::default() }
    }

    /// The units that orders have.
    pub(crate) fn out(self) -> i64 {
        self.held + self.sold
    }

    pub(crate) fn times(self, factor: i64) -> Counts {
        let [stock, held, sold, allocated, shortfall] = self.each().map(|count| count * factor);
        Counts { stock, held, sold, allocated, shortfall }
    }

    pub(crate) fn has_negative(self) -> bool {
        self.each().iter().any(|count| *count < 0)
    }

    fn each(self) -> [i64; 5] {
        [self.stock, self.held, self.sold, self.allocated, self.shortfall]
    }
}

impl Add for Counts {
    type Output = Counts;

    fn add(self, other: Counts) -> Counts {
        Counts {
            stock: self.stock + other.stock,
            held: self.held + other.held,
            sold: self.sold + other.sold,
            allocated: self.allocated + other.allocated,
            shortfall: self.shortfall + other.shortfall,
        }
    }
}

impl Sub for Counts {
    type Output = Counts;

    fn sub(self, other: Counts) -> Counts {
        self.add(other.times(-1))
    }
}
