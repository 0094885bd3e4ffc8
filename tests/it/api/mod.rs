//! The HTTP contract, seen from outside.

mod access;
mod actions;
mod bad_input;
mod batches;
mod buyer_limits;
mod carts;
mod catalogue;
mod edges;
mod events;
mod expiry;
mod export;
mod idempotency;
mod lookups;
mod odd_names;
mod public_reads;
mod restocks;
mod returns;
mod segments;
mod stampede;
mod steps;
mod windows;
