//! Orders, from the purchase to the return.
//!
//! Each rule says what the order is to be. Its `revision` works out the units and totals that this
//! moves, and whatever adds units passes the one `admission`. Start with `buy`.

pub mod actions;
pub mod admission;
mod amend;
pub mod buy;
pub mod cart;
pub mod erasure;
pub mod events;
pub mod exchange;
pub mod limits;
pub mod order;
pub mod orderable;
pub mod returns;
pub mod revision;
