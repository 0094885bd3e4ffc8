//! Tests on real Postgres and Redis, a module per behaviour.

mod api;
mod cache;
mod chaos;
mod hosting;
mod import;
mod imports;
mod lab;
mod local;
mod locks;
mod monitoring;
mod openapi;
mod recipes;
mod servers;
mod service;
mod simulator;
#[path = "../starters/mod.rs"]
#[cfg_attr(not(feature = "zookeeper"), expect(dead_code, reason = "ZooKeeper goes unused"))]
mod starters;
mod support;
