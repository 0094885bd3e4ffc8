//! Upgrades: what a release stored opens, whole, in every later one.

mod cut_off;
mod dumps;
mod format_1;
mod format_2;
mod record;
