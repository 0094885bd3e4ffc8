//! Deleting the model's SKUs, sales and allocations.

use super::{Model, Seen, Verdict, refuse_if};
use crate::domain::{EventKind::*, *};

impl Model {
    pub(super) fn delete(&mut self, name: &Name) -> Verdict {
        refuse_if(self.ordered.contains(name), "InUse")?;
        match name {
            Name::Sku(sku) => {
                let is_part =
                    self.skus.values().flat_map(|it| &it.uses).any(|part| part.sku == *sku);
                let is_listed = self.allocations.values().any(|it| it.units.contains_key(sku));
                refuse_if(is_part || is_listed, "InUse")?;
                self.skus.remove(sku).ok_or("UnknownSku")?;
                self.events.push(SkuDeleted);
            }
            Name::Sale(sale) => {
                refuse_if(self.skus.values().any(|it| it.sale.as_ref() == Some(sale)), "InUse")?;
                self.sales.remove(sale).ok_or("UnknownSale")?;
                self.events.push(SaleDeleted);
            }
            Name::Allocation(name) => {
                refuse_if(
                    self.orders.iter().any(|it| it.asked.allocation.as_ref() == Some(name)),
                    "InUse",
                )?;
                self.release(name)?;
                self.allocations.remove(name);
                self.events.push(AllocationDeleted);
            }
        }
        Ok(Seen::Deleted)
    }

    /// After each commit. A line that came and went within one was never stored.
    pub fn note_names_in_use(&mut self) {
        for item in self.orders.iter().flat_map(|order| &order.items) {
            self.ordered.insert(Name::Sku(item.sku.clone()));
            self.ordered.extend(item.sale.clone().map(Name::Sale));
        }
    }
}
