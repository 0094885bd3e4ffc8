//! The private servers, the fault proxy and `flashstock dev`.

mod proxy;
mod servers;
