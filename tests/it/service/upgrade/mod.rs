//! Upgrades: what a release stored opens, whole, in every later one.

mod cut_off;
pub mod dumps;
mod forgotten;
mod format_1;
mod format_2;
mod record;
