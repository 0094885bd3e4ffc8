//! Sales: the `rules` for a group of SKUs, the `lifecycle` that those give it, and its own `counts`.

pub mod commands;
pub mod counts;
pub mod lifecycle;
pub mod rules;
pub mod sale;
