//! Reads a merchandiser's stock list and loads it through the HTTP API.
//!
//! Reading is pure and sees the whole file before anything is sent. What has one meaning is taken
//! as meant; what has two is refused by line. Loading only ever creates SKUs, so it can be repeated.

mod cells;
mod columns;
mod list;
mod load;
mod rows;
mod shapes;

pub use columns::Wanted;
pub use list::{Item, StockList};
pub use load::{Existing, create_all, existing_skus, require_sale};
pub use rows::read_text;
