//! What keeps a name in use, and deleting one that is not.

use flashstock::internals::domain::{Name, Row, SaleName, Sku, Use};

use super::Store;

impl Store {
    /// An allocation's row has its own.
    pub(super) fn use_of(&self, name: &Name) -> Option<Use> {
        match name {
            _ if self.ordered.contains(name) => Some(Use::Order),
            Name::Sku(sku) => self.use_of_sku(sku),
            Name::Sale(sale) => self.use_of_sale(sale),
            Name::Allocation(_) => None,
        }
    }

    fn use_of_sku(&self, sku: &Sku) -> Option<Use> {
        if self.entered_skus.iter().any(|(_, entered)| entered == sku) {
            return Some(Use::Entry);
        }
        let bundle =
            self.products.iter().find(|(_, it)| it.terms.uses.iter().any(|part| part.sku == *sku));
        let allocation =
            self.allocations.values().find(|it| it.items.iter().any(|item| item.sku == *sku));
        let by_allocation = allocation.map(|it| Use::Allocation(it.allocation.clone()));
        bundle.map(|(bundle, _)| Use::Bundle(bundle.clone())).or(by_allocation)
    }

    fn use_of_sale(&self, sale: &SaleName) -> Option<Use> {
        if self.sales.get(sale)?.waitlist.as_ref().is_some_and(|list| list.joined > 0) {
            return Some(Use::Entry);
        }
        let member = self.products.iter().find(|(_, it)| it.sale.as_ref() == Some(sale));
        member.map(|(sku, _)| Use::Sku(sku.clone()))
    }

    /// Those that its deletion removes or changes, beside the ones that the commit writes.
    pub(super) fn rows_of(&self, name: &Name) -> Vec<Row> {
        match name {
            Name::Sku(sku) => {
                let segments = (0..).zip(&self.products[sku].rows);
                let stock = segments.map(|(segment, _)| Row::Stock(sku.clone(), segment));
                stock.chain([Row::Sku(sku.clone())]).collect()
            }
            Name::Sale(sale) => {
                let parts = self.products.iter().filter(|(_, it)| it.terms.shown_in.contains(sale));
                parts.map(|(sku, _)| Row::Sku(sku.clone())).collect()
            }
            Name::Allocation(_) => Vec::new(),
        }
    }

    pub(super) fn delete(&mut self, name: &Name) {
        match name {
            Name::Sku(sku) => drop(self.products.remove(sku)),
            Name::Sale(sale) => {
                for terms in self.products.values_mut().map(|product| &mut product.terms) {
                    terms.shown_in =
                        terms.shown_in.iter().filter(|it| *it != sale).cloned().collect();
                }
                self.sales.remove(sale);
            }
            Name::Allocation(name) => drop(self.allocations.remove(name)),
        }
    }
}
