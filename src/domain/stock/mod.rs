//! SKUs and their units: where they are, what was supplied, and how they move.
//!
//! The rules see only a SKU's sums. `segments` alone knows how those are split over rows.

pub mod adjustments;
pub mod amount;
pub mod counts;
pub mod falls;
pub mod listing;
pub mod moves;
pub mod product;
pub mod segment_set;
pub mod segments;
pub mod showing;
pub mod skus;
pub mod supply;
