//! Turning a request's parts into checked values, or into a problem that names the cause.

mod body;
mod key;
mod path;
mod query;

pub use body::{FREE_BYTES, JsonBody, Object, OptionalBody, Patience, present};
pub use key::KeyHeader;
pub use path::{Named, OrderPath};
pub use query::{Limit, Params, cursor, time};
