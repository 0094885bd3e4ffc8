//! The oversell lab: the textbook strategies, most of them broken on purpose, and the faults that
//! show it. They use schemas and a Redis prefix of their own. The sale path never imports this.
//!
//! `stock/` and `cache/` hold the strategies, `faults/` the scripts, `experiment` pairs them up
//! for `flashstock lab`, and `routes` serves the strategies under `/lab/`.

mod cache;
mod experiment;
mod faults;
mod host;
mod instance;
mod item;
mod proxied;
mod real_service;
mod report;
mod request;
mod routes;
mod schema;
mod shop;
mod stampede;
mod stock;
mod strategy;
mod testbed;
mod timeline;
mod tracer;

pub use experiment::{Experiment, run};
pub use report::{Finding, Healed};
use request::Request;
pub use routes::router;
use tracer::{Step, Told};
