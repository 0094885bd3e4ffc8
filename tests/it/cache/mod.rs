//! The stock cache of the real service, with its races forced at proxies.

mod crowds;
mod fetches;
mod races;
mod rig;
mod writes;
