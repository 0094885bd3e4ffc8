//! The rows that the rules read, and the changes that they ask for.
//!
//! A rule sees three layers: the `snapshot` that was loaded, what earlier commands of its batch have
//! changed, and its own `draft`. Only the last can be written, and it is dropped if the rule stops.

pub mod actors;
pub mod change;
pub mod draft;
pub mod layer;
pub mod locks;
pub mod names;
pub mod outdated;
pub mod reads;
pub mod snapshot;
pub mod stop;
pub mod version;
pub mod writes;
