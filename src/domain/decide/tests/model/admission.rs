//! Whether the model lets an order have its lines.

use std::collections::BTreeMap;

use super::{Model, counts::kept, refuse_if};
use crate::domain::{
    Status::{Confirmed, Held},
    *,
};

pub type Refused = &'static str;

impl Model {
    pub(super) fn item(&self, sku: &Sku, quantity: i64, asked: &Purchase) -> Result<Item, Refused> {
        let stocked = self.skus.get(sku).ok_or("UnknownSku")?;
        let sale = stocked.sale.clone();
        refuse_if(
            stocked.archived || sale.iter().any(|sale| self.sales[sale].archived),
            "Archived",
        )?;
        refuse_if(stocked.part_only, "PartOnly")?;
        let counts_as = stocked.counts_as * i64::from(!self.is_covered(sku, asked));
        Ok(Item { sku: sku.clone(), quantity, returned: 0, sale, counts_as })
    }

    fn is_covered(&self, sku: &Sku, asked: &Purchase) -> bool {
        let is_listed = |sku| self.left_in(&asked.allocation, sku).is_some();
        match &self.skus[sku].uses[..] {
            [] => is_listed(sku),
            parts => parts.iter().all(|part| is_listed(&part.sku)),
        }
    }

    pub(super) fn check_buyer(&self, items: &[Item], asked: &Purchase) -> Result<(), Refused> {
        let is_limited = |(sale, rules): (&SaleName, &Rules)| {
            rules.per_buyer_limit.is_some() && counted(items, sale) > 0
        };
        refuse_if(asked.buyer.is_none() && self.sales.iter().any(is_limited), "BuyerRequired")
    }

    pub(super) fn check_not_cancelled(&self, items: &[Item]) -> Result<(), Refused> {
        refuse_if(
            items.iter().flat_map(|it| &it.sale).any(|sale| self.sales[sale].cancelled),
            "SaleCancelled",
        )
    }

    pub(super) fn check_open(&self, added: &[Item], asked: &Purchase) -> Result<(), Refused> {
        self.check_not_cancelled(added)?;
        if let Some(name) = &asked.allocation {
            let open = self.allocations.get(name).ok_or("UnknownAllocation")?.open;
            refuse_if(!open && !added.is_empty(), "InsufficientStock")?;
        }
        self.check_buyer(added, asked)?;
        self.check_windows(added, &[], asked)
    }

    /// A sale may have ended if the buyer keeps some of it among the lines that were `paid` for.
    pub(super) fn check_windows(
        &self,
        added: &[Item],
        paid: &[Item],
        asked: &Purchase,
    ) -> Result<(), Refused> {
        let now = Some(Time::EPOCH.plus_seconds(self.now));
        for (sale, rules) in &self.sales {
            if added
                .iter()
                .any(|it| it.sale.as_ref() == Some(sale) && !self.is_covered(&it.sku, asked))
            {
                if rules.ends_at.is_some() && now >= rules.ends_at {
                    let keeps_some = paid
                        .iter()
                        .any(|it| it.sale.as_ref() == Some(sale) && it.quantity > it.returned);
                    refuse_if(!keeps_some, "SaleEnded")?;
                    continue;
                }
                refuse_if(rules.paused, "SalePaused")?;
                let early = asked.presale
                    && rules.presale_starts_at.is_some()
                    && now >= rules.presale_starts_at;
                refuse_if(now < rules.starts_at && !early, "SaleNotStarted")?;
            }
        }
        Ok(())
    }

    /// For an order that is to have `items` in the place of `before`.
    pub(super) fn check_fits(
        &self,
        items: &[Item],
        before: &[Item],
        asked: &Purchase,
    ) -> Result<(), Refused> {
        self.check_limits(items, before, asked)?;
        let more = self.reach(kept(items).chain(kept(before).map(|(sku, units)| (sku, -units))));
        self.check_stock(&more, &asked.allocation)
    }

    pub(super) fn check_stock(
        &self,
        more: &BTreeMap<Sku, i64>,
        allocation: &Option<AllocationName>,
    ) -> Result<(), Refused> {
        refuse_if(
            more.iter().any(|(sku, units)| self.free(sku, allocation) < *units),
            "InsufficientStock",
        )
    }

    pub(super) fn check_limits(
        &self,
        items: &[Item],
        before: &[Item],
        asked: &Purchase,
    ) -> Result<(), Refused> {
        let over = |limit: Option<i64>, units| limit.is_some_and(|limit| units > limit);
        for (sale, rules) in &self.sales {
            refuse_if(over(rules.per_order_limit, counted(items, sale)), "OrderLimitExceeded")?;
        }
        for (sale, rules) in self.sales.iter().filter(|_| asked.buyer.is_some()) {
            let hers = self.orders.iter().filter(|order| order.asked.buyer == asked.buyer);
            let live =
                hers.filter(|o| [Held, Confirmed].contains(&o.status) && !self.has_lapsed(o));
            let has =
                live.map(|order| counted(&order.items, sale)).sum::<i64>() - counted(before, sale);
            let wants = counted(items, sale);
            refuse_if(wants > 0 && over(rules.per_buyer_limit, has + wants), "BuyerLimitReached")?;
        }
        Ok(())
    }
}

fn counted(items: &[Item], sale: &SaleName) -> i64 {
    let in_sale = items.iter().filter(|item| item.sale.as_ref() == Some(sale));
    in_sale.map(|item| (item.quantity - item.returned) * item.counts_as).sum()
}
