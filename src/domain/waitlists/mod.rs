//! Waitlists and raffles.
//!
//! Buyers make `entries`. The `steps` draw the list, make `offers` of an ordinary hold to the first entries
//! that fit, and close the rest at the end. Meanwhile its `claims` keep everybody else from those units,
//! and from those that it is `saving` for a group. `stirring` says when a list must be looked at again.

pub mod choices;
pub mod claimed;
pub mod claims;
pub mod draw;
pub mod entries;
pub mod entry;
pub mod entry_id;
pub mod events;
mod fitting;
mod offers;
pub mod recording;
pub mod saving;
pub mod settings;
pub mod steps;
pub mod stirring;
pub mod waitlist;
