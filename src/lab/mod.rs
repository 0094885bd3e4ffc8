//! The oversell lab: the textbook strategies, most of them broken on purpose, and the faults that
//! show it. They use schemas and a Redis prefix of their own. The sale path never imports this.
//!
//! `stock/` and `cache/` hold the strategies, `faults/` the scripts, `experiment` pairs them up
//! for `flashstock lab`, and `routes` serves the strategies under `/lab/`.

mod actor;
mod cache;
mod experiment;
mod faults;
mod host;
mod instance;
mod real;
mod report;
mod routes;
mod schema;
mod shop;
mod stage;
mod stampede;
mod stock;
mod strategy;
mod timeline;
mod visit;
mod wiretap;

use actor::{Answer, Step};
pub use experiment::{Experiment, run};
pub use report::{Healed, Row};
pub use routes::router;
use visit::Visit;
