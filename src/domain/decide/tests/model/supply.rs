//! The model's adjustments and shortfalls.

use super::{Model, Seen, Verdict, refuse_if};
use crate::domain::{EventKind::StockAdjusted, *};

impl Model {
    pub(super) fn adjust(&mut self, new: Option<&Definition>, asked: &Adjustments) -> Verdict {
        let request = format!("{:?}", asked.each);
        let first = &asked.each[0].sku;
        let replayed = self.is_repeat(asked.key, &request)?;
        match new.filter(|_| !self.skus.contains_key(first)) {
            _ if replayed => {}
            Some(new) => {
                let created = self.administer(&Command::CreateSku(first.clone(), new.clone()))?;
                self.receipts.extend(asked.key.map(|key| (key, request)));
                return Ok(created);
            }
            None => {
                let deltas =
                    asked.each.iter().map(|it| self.delta(it)).collect::<Result<Vec<_>, _>>()?;
                for (Adjustment { sku, .. }, delta) in asked.each.iter().zip(deltas) {
                    let Some(delta) = delta else { continue };
                    let deferred = (-delta - self.counts_of(sku).stock).max(0);
                    let stocked = self.skus.get_mut(sku).unwrap();
                    stocked.supplied = stocked.supplied.map(|supplied| supplied + delta + deferred);
                    stocked.shortfall += deferred;
                    self.events.push(StockAdjusted);
                }
                self.settle();
            }
        }
        // A repeat may find its SKU deleted.
        refuse_if(asked.each.iter().any(|it| !self.skus.contains_key(&it.sku)), "UnknownSku")?;
        self.receipts.extend(asked.key.map(|key| (key, request)));
        Ok(Seen::Adjusted(asked.each.iter().map(|it| self.list(&it.sku)).collect(), replayed))
    }

    /// `None` if there is nothing to record.
    fn delta(
        &self,
        Adjustment { sku, change, defer, .. }: &Adjustment,
    ) -> Result<Option<i64>, &'static str> {
        let supplied = self.skus.get(sku).ok_or("UnknownSku")?.supplied.ok_or("NoOwnStock")?;
        let Counts { stock, shortfall, .. } = self.counts_of(sku);
        let (delta, is_recorded) = match *change {
            Amount::By(delta) => (delta.get(), true),
            Amount::Supplied(total) => (total.get() + shortfall - supplied, false),
            Amount::To { stock: wanted, expected } => {
                refuse_if(expected.get() != stock, "StockChanged")?;
                (wanted.get() - stock + shortfall * wanted.get().signum(), true)
            }
        };
        refuse_if(*defer && supplied - shortfall < -delta, "MoreThanSupplied")?;
        refuse_if(!defer && self.free(sku, &None) < -delta, "InsufficientStock")?;
        assert!(*defer || stock + delta >= 0, "a lapsed hold stands in the way");
        refuse_if(delta > 0 && stock - shortfall + delta > 1_000_000_000_000, "TooMuchStock")?;
        Ok(Some(delta).filter(|delta| is_recorded || *delta != 0))
    }

    pub(super) fn settle(&mut self) {
        for (sku, Counts { stock, shortfall, .. }) in self.counts() {
            let stocked = self.skus.get_mut(&sku).unwrap();
            let units = stock.min(shortfall);
            stocked.supplied = stocked.supplied.map(|supplied| supplied - units);
            stocked.shortfall -= units;
            self.events.extend((units > 0).then_some(StockAdjusted));
        }
    }
}
