//! Upgrades: what a release stored opens in every later one, and its instances sell on meanwhile.

mod dumps;
mod first_release;
mod old_calls;
mod old_instance;
mod old_program;
