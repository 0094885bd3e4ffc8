//! Waitlists and raffles.
//!
//! Buyers make `entries`. The `steps` draw the list, offer the first entries that fit an ordinary hold,
//! and close the rest at the end. Meanwhile its `claims` keep everybody else from those units.

pub mod claims;
pub mod draw;
pub mod entries;
pub mod entry;
pub mod entry_id;
pub mod events;
mod fitting;
pub mod recording;
pub mod settings;
pub mod steps;
pub mod waitlist;
