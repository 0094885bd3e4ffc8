//! The falls of a stock that can make a SKU run out, from which the report tells when it did.

use std::ops::RangeInclusive;

use crate::domain::{Product, SegmentSet};

/// A bundle that takes four of a part runs out when that falls below four.
const HIGHEST_FOR_A_PART: i64 = 64;

/// For a stock that has fallen: the numbers that it is now below, of those that are worth a record.
pub fn below(before: &Product, after: &Product, written: SegmentSet) -> RangeInclusive<i64> {
    let had = before.counts().stock;
    let mut left = after.counts().stock;
    // Two instances may empty the last two segments at once, and neither sees the sum reach 0.
    let mut rows = (0..after.segments).zip(&after.rows);
    if rows.any(|(n, row)| written.contains(n) && row.counts.stock == 0) {
        left = 0;
    }
    let highest = if after.terms.shown_in.is_empty() { 1 } else { HIGHEST_FOR_A_PART };
    left + 1..=had.min(highest)
}
