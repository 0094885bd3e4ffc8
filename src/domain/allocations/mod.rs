//! Units that are set aside for a named party or a later wave: the `allocation` itself, the `commands`
//! that make and release it, `changes` to it, the orders of its `guests`, and the time of its release.

pub mod allocation;
pub mod changes;
pub mod commands;
pub mod guests;
pub mod waves;
