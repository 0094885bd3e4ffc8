//! What a commit makes untrue of the public reads.

use crate::domain::{SaleName, Sku};

#[derive(Clone, Debug, Default)]
pub struct Outdated {
    /// SKUs whose counts or sale changed.
    pub skus: Vec<Sku>,
    /// Sales whose rules changed.
    pub rules: Vec<SaleName>,
    /// Sales whose product page shows any of these changes.
    pub pages: Vec<SaleName>,
    /// Sales whose rules or draw changed, or one of whose entries did.
    pub waitlists: Vec<SaleName>,
    /// Sales whose waitlists may claim other units than they did.
    pub claims: Vec<SaleName>,
}

impl Outdated {
    pub fn add(&mut self, more: Outdated) {
        self.skus.extend(more.skus);
        self.rules.extend(more.rules);
        self.pages.extend(more.pages);
        self.waitlists.extend(more.waitlists);
        self.claims.extend(more.claims);
    }

    pub fn is_empty(&self) -> bool {
        self.skus.is_empty()
            && [&self.rules, &self.pages, &self.waitlists, &self.claims]
                .iter()
                .all(|it| it.is_empty())
    }
}
