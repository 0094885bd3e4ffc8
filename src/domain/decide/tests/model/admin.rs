//! The model's SKUs and sales.

use super::{Model, Seen, Stocked, Verdict, refuse_if};
use crate::domain::{EventKind::*, *};

impl Model {
    pub(super) fn administer(&mut self, command: &Command) -> Verdict {
        match command {
            Command::CreateSku { sku, stock, sale, segments } => {
                refuse_if(self.skus.contains_key(sku), "SkuExists")?;
                let stocked =
                    Stocked { supplied: stock.get(), sale: sale.clone(), segments: segments.get() };
                self.store(sku, stocked, Some(SkuCreated))
            }
            Command::UpdateSku { sku, sale, segments } => {
                let old = self.skus.get(sku).ok_or("UnknownSku")?;
                let sale = sale.clone().unwrap_or(old.sale.clone());
                let segments = segments.map_or(old.segments, Segments::get);
                let changed = sale != old.sale || segments != old.segments;
                self.store(
                    sku,
                    Stocked { supplied: old.supplied, sale, segments },
                    changed.then_some(SkuUpdated),
                )
            }
            Command::Adjust(adjustment) => self.adjust(adjustment),
            Command::CreateSale(sale, patch) => {
                refuse_if(self.sales.contains_key(sale), "SaleExists")?;
                self.set_rules(sale, Rules::default(), patch, SaleCreated)
            }
            Command::UpdateSale(sale, patch) => self.set_rules(
                sale,
                *self.sales.get(sale).ok_or("UnknownSale")?,
                patch,
                SaleUpdated,
            ),
            Command::Buy(_) | Command::Order(..) | Command::Seal(_) => unreachable!(),
        }
    }

    fn store(&mut self, sku: &Sku, stocked: Stocked, event: Option<EventKind>) -> Verdict {
        refuse_if(
            stocked.sale.as_ref().is_some_and(|sale| !self.sales.contains_key(sale)),
            "UnknownSale",
        )?;
        self.skus.insert(sku.clone(), stocked);
        self.events.extend(event);
        Ok(self.list(sku, false))
    }

    fn adjust(&mut self, Adjustment { sku, change, key, .. }: &Adjustment) -> Verdict {
        let request = format!("{sku} {change:?}");
        if self.is_repeat(*key, &request)? {
            return Ok(self.list(sku, true));
        }
        refuse_if(!self.skus.contains_key(sku), "UnknownSku")?;
        let before = self.counts_of(sku).stock;
        let after = match *change {
            Change::By(delta) => before + delta.get(),
            Change::To { stock, expected } => {
                refuse_if(expected.get() != before, "StockChanged")?;
                stock.get()
            }
        };
        refuse_if(after + self.lapsed(|_, item| item.sku == *sku) < 0, "InsufficientStock")?;
        assert!(after >= 0, "a lapsed hold stands in the way");
        refuse_if(after > before.max(1_000_000_000_000), "TooMuchStock")?;
        self.skus.get_mut(sku).unwrap().supplied += after - before;
        self.receipts.extend(key.map(|key| (key, request)));
        self.events.push(StockAdjusted);
        Ok(self.list(sku, false))
    }

    fn list(&self, sku: &Sku, replayed: bool) -> Seen {
        Seen::Sku(
            self.counts_of(sku),
            self.skus[sku].sale.clone(),
            self.skus[sku].segments,
            replayed,
        )
    }

    fn set_rules(
        &mut self,
        sale: &SaleName,
        mut rules: Rules,
        patch: &RulesPatch,
        event: EventKind,
    ) -> Verdict {
        patch.per_buyer_limit.inspect(|limit| rules.per_buyer_limit = limit.map(BuyerLimit::get));
        patch.starts_at.inspect(|time| rules.starts_at = *time);
        patch.ends_at.inspect(|time| rules.ends_at = *time);
        patch.paused.inspect(|paused| rules.paused = *paused);
        refuse_if(
            rules.starts_at.zip(rules.ends_at).is_some_and(|(start, end)| start >= end),
            "EmptyWindow",
        )?;
        if self.sales.insert(sale.clone(), rules) != Some(rules) {
            self.events.push(event);
        }
        Ok(Seen::Sale(rules))
    }
}
