//! Units that are set aside for a named party.

use serde::Serialize;
use utoipa::ToSchema;

use super::{AllocationName, Sku, Time, Version};

#[derive(Clone, Debug, PartialEq, Serialize, ToSchema)]
pub struct Allocation {
    pub allocation: AllocationName,
    /// In the byte order of their SKUs. A bundle's parts are listed too.
    pub items: Vec<AllocationItem>,
    pub created_at: Time,
    /// Null while it is open.
    #[schema(required)]
    pub released_at: Option<Time>,
    #[serde(skip)]
    pub version: Version,
}

#[derive(Clone, Debug, PartialEq, Serialize, ToSchema)]
pub struct AllocationItem {
    pub sku: Sku,
    /// The units that were set aside, less any that were written off.
    pub quantity: i64,
    pub remaining: i64,
}

impl Allocation {
    pub(super) fn item(&self, sku: &Sku) -> Option<&AllocationItem> {
        Some(&self.items[self.place(sku)?])
    }

    pub(super) fn item_mut(&mut self, sku: &Sku) -> Option<&mut AllocationItem> {
        self.place(sku).map(|place| &mut self.items[place])
    }

    fn place(&self, sku: &Sku) -> Option<usize> {
        self.items.binary_search_by(|item| item.sku.cmp(sku)).ok()
    }
}
