//! Turning a request's parts into checked values, or into a problem that names the cause.

mod body;
mod idempotency;
mod lines;
mod path;
mod query;

pub use body::{BodyWatch, JsonBody, Object, OptionalBody, bytes_of, parse_part, present};
pub use idempotency::IdempotencyHeader;
pub use lines::{Line, cart, choices};
pub use path::{EntryPath, Named, OrderPath, check_new_name};
pub use query::{Limit, NumberedPage, Params, cursor, time};
