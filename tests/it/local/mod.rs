//! The private servers, the fault proxy and `flashstock dev`.

mod dev;
mod proxy;
mod servers;
