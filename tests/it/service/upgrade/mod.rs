//! Upgrades: what a release stored opens in every later one, and its instances sell on meanwhile.

mod dumps;
mod old_calls;
mod old_instance;
