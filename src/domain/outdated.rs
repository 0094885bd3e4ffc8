//! What a commit makes untrue of the public reads.

use super::{SaleName, Sku};

#[derive(Clone, Debug, Default)]
pub struct Outdated {
    /// SKUs whose counts or sale changed.
    pub skus: Vec<Sku>,
    /// Sales whose rules changed.
    pub rules: Vec<SaleName>,
    /// Sales whose product page shows any of these changes.
    pub pages: Vec<SaleName>,
}

impl Outdated {
    pub fn add(&mut self, more: Outdated) {
        self.skus.extend(more.skus);
        self.rules.extend(more.rules);
        self.pages.extend(more.pages);
    }

    pub fn is_empty(&self) -> bool {
        self.skus.is_empty() && self.rules.is_empty() && self.pages.is_empty()
    }
}
