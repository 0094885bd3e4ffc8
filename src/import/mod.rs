//! Reads a shop's stock list and loads it, for the command and for `POST /imports` alike.
//!
//! 1. `file` turns the bytes into a `StockList`. It is pure, and sees the whole file. What has one
//!    meaning is taken as meant; what has two is a bad row.
//! 2. `plan` asks the service what would become of each count, and writes nothing.
//! 3. If no row is bad, `plan` sends the counts that change something, 1,000 at a time. The service
//!    judges each again (`foresee`) and commits it on its own, so a load can be repeated.

mod archive;
mod catalogue;
mod cells;
mod columns;
mod delivery;
mod file;
mod foresee;
mod list;
mod look_alikes;
mod marks;
mod notes;
mod plan;
mod platforms;
mod remote;
mod rows;
mod shapes;
mod survey;
mod table;
mod terms;
mod totals;
mod workbook;

pub use self::{
    catalogue::Catalogue,
    columns::Wanted,
    delivery::Delivery,
    file::{Limits, read},
    foresee::{foresee, needs_preview},
    list::StockList,
    notes::{Note, Remark},
    plan::{ImportPlan, PlannedRow, Summary, Unfit},
    remote::Remote,
    terms::{Count, Effect, ImportTerms, MAX_ITEMS, Outcome, Update},
};
