//! Users' text, numbers, times and keys, each checked once at the edge.

pub mod digest;
pub mod number;
pub mod text;
pub mod time;
