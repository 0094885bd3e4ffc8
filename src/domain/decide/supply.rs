//! Restocks and write-offs. On a bundle they change its own cap, and not its parts.

use super::{
    books::Books,
    limits::UnitsBySale,
    stop::Stop,
    transfer::{Move, Transfer},
};
use crate::domain::{
    Adjustment, Adjustments, AllocationName, Change, Counts, Definition, Event, LedgerEntry,
    Reason, Refusal, Reply, Resource, Sku, Units,
};

impl Books {
    pub(super) fn adjust(&mut self, asked: &Adjustments) -> Result<Reply, Stop> {
        let receipt = asked.receipt();
        if self.has_receipt(receipt)? {
            return Ok(self.adjusted(asked, true));
        }
        let mut changes = Vec::new();
        for adjustment in &asked.each {
            let change = self.check_adjustment(adjustment, asked.key.is_some())?;
            changes.extend(change.map(|change| (adjustment, change)));
        }
        if !changes.is_empty() {
            self.require(changes.iter().flat_map(|(it, _)| self.every_segment(&it.sku)).collect())?;
        }

        for (Adjustment { sku, reason, .. }, change) in &changes {
            self.even_out(sku, *change);
            self.note_freed(|| Resource::Units(sku.clone()), change.stock);
            self.write_adjustment(sku, *change, reason, None);
        }
        changes.iter().for_each(|(adjustment, _)| self.settle_shortfall(&adjustment.sku));
        self.write_receipt(receipt);
        Ok(self.adjusted(asked, false))
    }

    /// The key keeps a second run from adding a delivery to the SKU that the first made of it.
    pub(super) fn create_or_adjust(
        &mut self,
        new: &Definition,
        asked: &Adjustments,
    ) -> Result<Reply, Stop> {
        let Adjustment { sku, reason, .. } = &asked.each[0];
        let receipt = asked.receipt();
        if self.has_receipt(receipt)? || self.state.products.get(sku).is_some() {
            return self.adjust(asked);
        }
        self.create_sku(sku, new, reason).inspect(|_| self.write_receipt(receipt))
    }

    /// What it does to the stock and the shortfall. `None` if it states a count that is so already.
    fn check_adjustment(
        &self,
        adjustment: &Adjustment,
        has_key: bool,
    ) -> Result<Option<Counts>, Stop> {
        let Adjustment { sku, change, defer, .. } = adjustment;
        let product = self.product(sku)?;
        if !product.terms.capped {
            return Err(Refusal::NoOwnStock(sku.clone()).into());
        }
        let supply = product.supply();
        let (stock, delta) = (supply.stock, supply.delta(*change));
        match *change {
            Change::To { expected, .. } if expected.get() != stock => {
                Err(Refusal::StockChanged { sku: sku.clone(), stock, expected: expected.get() })?
            }
            Change::Supplied(_) if delta == 0 => {
                return Ok(None);
            }
            _ => {}
        }
        if has_key && (*defer || !matches!(change, Change::By(_))) && self.has_written_stock(sku) {
            // A retry would be judged on the counts as they are stored. See `freed`.
            return Err(Stop::RELOAD);
        }
        let has = supply.supplied - supply.shortfall;
        if *defer && has + delta < 0 {
            return Err(Refusal::MoreThanSupplied { sku: sku.clone(), has, wanted: -delta }.into());
        }
        let at_once = if *defer { delta.max(-stock) } else { delta };
        let change = Counts { stock: at_once, shortfall: at_once - delta, ..Counts::default() };
        let moves = vec![Move { sku: sku.clone(), change, line: sku.clone() }];
        let transfer = Transfer { moves, allocation: None };
        self.check_stock(&transfer)?;
        if delta > 0 && supply.plus(delta).stock > Units::MAX.get() {
            return Err(Refusal::TooMuchStock(sku.clone()).into());
        }
        if has_key {
            self.reload_if_batch_enables(&transfer, &UnitsBySale::new(), &None)?;
        }
        Ok(Some(change))
    }

    fn adjusted(&self, asked: &Adjustments, replayed: bool) -> Reply {
        Reply::Adjusted {
            listings: asked.each.iter().map(|it| self.listing(&it.sku)).collect(),
            replayed,
        }
    }

    /// Writes off what has come into stock, as far as the shortfall goes. Every segment is held.
    pub(super) fn settle_shortfall(&mut self, sku: &Sku) {
        let Counts { stock, shortfall, .. } = self.existing(sku).counts();
        let units = stock.min(shortfall);
        if units > 0 {
            let change = Counts { stock: -units, shortfall: -units, ..Counts::default() };
            self.even_out(sku, change);
            self.write_adjustment(sku, change, &"shortfall".parse().ok(), None);
        }
    }

    /// Records a change of supply that has been made to every segment.
    pub(super) fn write_adjustment(
        &mut self,
        sku: &Sku,
        change: Counts,
        reason: &Option<Reason>,
        allocation: Option<AllocationName>,
    ) {
        let delta = self.write_ledger(sku, change, reason);
        let shortfall = self.existing(sku).counts().shortfall;
        let (sku, reason) = (sku.clone(), reason.clone());
        self.writes.events.push(Event::StockAdjusted { sku, delta, shortfall, reason, allocation });
    }

    /// Gives the change in the supply.
    pub(super) fn write_ledger(
        &mut self,
        sku: &Sku,
        change: Counts,
        reason: &Option<Reason>,
    ) -> i64 {
        let (delta, deferred) = (change.stock + change.allocated, change.shortfall);
        self.product_mut(sku).supplied += delta;
        self.written_products.insert(sku.clone());
        let (sku, reason) = (sku.clone(), reason.clone());
        self.writes.ledger.push(LedgerEntry { sku, delta, deferred, reason, actor: None });
        delta
    }
}
