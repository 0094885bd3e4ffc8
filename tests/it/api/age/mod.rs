//! An order's cost does not grow with the shop's past or its breadth. These count work and not time;
//! `waitlists/costs.rs` has those of the lists.

mod ended_holds;
mod eras;
mod long_reports;
mod old_sales;
mod separate_sales;

use serde_json::{Value, json};

use super::steps::*;
use crate::{
    service::rig::{count, left_open, sql},
    support::*,
};
