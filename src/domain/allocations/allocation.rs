//! Units that are set aside for a named party.

use serde::Serialize;
use utoipa::ToSchema;

use crate::domain::{AllocationName, Counts, Product, Sku, Time, Version};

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
    pub(crate) fn item(&self, sku: &Sku) -> Option<&AllocationItem> {
        self.items.get(self.place(sku)?)
    }

    pub(crate) fn lists(&self, sku: &Sku) -> bool {
        self.place(sku).is_some()
    }

    /// Whether it lists the SKU, or all of its parts. No other line escapes its sale's rules.
    pub(crate) fn covers(&self, sku: &Sku, product: &Product) -> bool {
        let parts = &product.terms.uses;
        self.lists(sku) || !parts.is_empty() && parts.iter().all(|part| self.lists(&part.sku))
    }

    /// What an order may have of a SKU with these `counts`. Units that are known to be missing are not for sale.
    pub(crate) fn left_to_order(&self, sku: &Sku, counts: Counts) -> i64 {
        let remaining = self.item(sku).map_or(0, |item| item.remaining);
        remaining.min(counts.allocated - counts.shortfall).max(0)
    }

    /// Does nothing for a SKU that it does not list.
    pub(crate) fn add(&mut self, sku: &Sku, quantity: i64, remaining: i64) {
        if let Some(place) = self.place(sku) {
            self.items[place].quantity += quantity;
            self.items[place].remaining += remaining;
        }
    }

    fn place(&self, sku: &Sku) -> Option<usize> {
        self.items.binary_search_by(|item| item.sku.cmp(sku)).ok()
    }
}
