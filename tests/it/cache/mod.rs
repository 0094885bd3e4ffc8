//! The stock cache of the real service, with its races forced at proxies.

mod fetches;
mod races;
mod rig;
mod writes;
