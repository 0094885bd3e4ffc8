//! Units that are set aside for a named party: the `allocation` itself, the `commands` that make and
//! release it, and the orders of its `guests`.

pub mod allocation;
pub mod commands;
pub mod guests;
