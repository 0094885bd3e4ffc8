//! Reads a shop's stock list and loads it, for the command and for `POST /imports` alike.
//!
//! Reading is pure and sees the whole file before anything is sent. What has one meaning is taken
//! as meant; what has two is refused by line. Loading goes SKU by SKU, and can be repeated.

mod cells;
mod columns;
mod file;
mod list;
mod look_alikes;
mod notes;
mod plan;
mod platforms;
mod remote;
mod rows;
mod shapes;
mod survey;
mod table;
mod terms;
mod workbook;

pub use self::{
    columns::Wanted,
    file::{Limits, read},
    list::{Item, StockList},
    notes::{Note, Remark},
    plan::{Catalogue, Existing, Plan, Step, Summary, Unfit},
    remote::Remote,
    terms::{Effect, MAX_ITEMS, Outcome, Terms, Update},
};
