//! A SKU as one strategy sells it. Each strategy has a count of its own for the same SKU.

use crate::domain::Sku;

/// Where a strategy keeps its count.
#[derive(Clone, Copy)]
pub enum Storage {
    /// A table with `CHECK (stock >= 0)`.
    Checked,
    Unchecked,
    Redis,
}

#[derive(Clone)]
pub struct Item {
    pub sku: Sku,
    /// `STRATEGY:SKU`, which names its rows and its Redis keys.
    pub name: String,
    pub storage: Storage,
}
