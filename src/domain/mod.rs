//! The types and the business rules. Nothing here does I/O or reads a clock.

mod key;
mod text;

pub use key::Key;
pub use text::{BadText, Buyer, Reason, Reference, SaleName, Sku};
