//! The model's SKUs and sales.

use super::{Model, Seen, Stocked, Verdict, refuse_if};
use crate::domain::{EventKind::*, *};

impl Model {
    pub(super) fn administer(&mut self, command: &Command) -> Verdict {
        match command {
            Command::CreateSku(sku, new) => {
                refuse_if(self.skus.contains_key(sku), "SkuExists")?;
                let Definition { stock, sale, segments, uses, counts_as, part_only } = new.clone();
                let supplied = stock.map(Units::get);
                let segments = segments.get();
                let stocked = Stocked {
                    supplied,
                    shortfall: 0,
                    sale,
                    segments,
                    uses,
                    counts_as,
                    archived: false,
                    part_only,
                };
                self.store(sku, stocked, SkuCreated)
            }
            Command::UpdateSku(sku, changes) => {
                let old = self.skus.get(sku).ok_or("UnknownSku")?.clone();
                let sale = changes.sale.clone().unwrap_or(old.sale.clone());
                let segments = changes.segments.map_or(old.segments, Segments::get);
                let archived = changes.archived.unwrap_or(old.archived);
                let part_only = changes.part_only.unwrap_or(old.part_only);
                self.store(sku, Stocked { sale, segments, archived, part_only, ..old }, SkuUpdated)
            }
            Command::Adjust(asked) => self.adjust(None, asked),
            Command::CreateOrAdjust(new, asked) => self.adjust(Some(new), asked),
            Command::CreateSale(sale, patch, _) => {
                refuse_if(self.sales.contains_key(sale), "SaleExists")?;
                self.set_rules(sale, Rules::default(), patch, SaleCreated)
            }
            Command::UpdateSale(sale, patch, _) => self.set_rules(
                sale,
                *self.sales.get(sale).ok_or("UnknownSale")?,
                patch,
                SaleUpdated,
            ),
            Command::CancelSale(sale) => {
                let rules = self.sales.get_mut(sale).ok_or("UnknownSale")?;
                self.events.extend((!rules.cancelled).then_some(SaleCancelled));
                rules.cancelled = true;
                Ok(Seen::Sale(*rules))
            }
            _ => unreachable!(),
        }
    }

    fn store(&mut self, sku: &Sku, stocked: Stocked, event: EventKind) -> Verdict {
        refuse_if(stocked.part_only && !stocked.uses.is_empty(), "PartHasParts")?;
        refuse_if(
            stocked.sale.as_ref().is_some_and(|sale| !self.sales.contains_key(sale)),
            "UnknownSale",
        )?;
        for part in &stocked.uses {
            refuse_if(
                !self.skus.get(&part.sku).ok_or("UnknownSku")?.uses.is_empty(),
                "PartHasParts",
            )?;
        }
        if self.skus.insert(sku.clone(), stocked.clone()) != Some(stocked) {
            self.events.push(event);
        }
        Ok(self.list(sku))
    }

    pub(super) fn list(&self, sku: &Sku) -> Seen {
        let Stocked { supplied, sale, segments, uses, .. } = &self.skus[sku];
        let Counts { stock, held, sold, allocated, shortfall } = self.counts_of(sku);
        let bounds = uses.iter().map(|part| self.counts_of(&part.sku).stock / part.quantity);
        let least = bounds.chain(supplied.and(Some(stock))).min().unwrap();
        Seen::Sku([least, held + allocated, sold, shortfall], sale.clone(), *segments)
    }

    fn set_rules(
        &mut self,
        sale: &SaleName,
        mut rules: Rules,
        patch: &RulesPatch,
        event: EventKind,
    ) -> Verdict {
        patch.per_buyer_limit.inspect(|limit| rules.per_buyer_limit = limit.map(BuyerLimit::get));
        patch.per_order_limit.inspect(|limit| rules.per_order_limit = limit.map(BuyerLimit::get));
        patch.presale_starts_at.inspect(|time| rules.presale_starts_at = *time);
        patch.archived.inspect(|archived| rules.archived = *archived);
        patch.starts_at.inspect(|time| rules.starts_at = *time);
        patch.ends_at.inspect(|time| rules.ends_at = *time);
        patch.paused.inspect(|paused| rules.paused = *paused);
        refuse_if(
            rules.starts_at.zip(rules.ends_at).is_some_and(|(start, end)| start >= end),
            "EmptyWindow",
        )?;
        let judged = rules.starts_at.is_some() || matches!(patch.presale_starts_at, Some(Some(_)));
        refuse_if(judged && rules.presale_starts_at >= rules.starts_at, "PresaleAfterOpening")?;
        if self.sales.insert(sale.clone(), rules) != Some(rules) {
            self.events.push(event);
        }
        Ok(Seen::Sale(rules))
    }
}
