//! Restocks and write-offs. On a bundle they change its own cap, and not its parts.

use super::{
    books::Books,
    limits::UnitsBySale,
    stop::Stop,
    transfer::{Move, Transfer},
};
use crate::domain::{
    Adjustment, AllocationName, Change, Counts, Digest, Event, LedgerEntry, Reason, Refusal, Reply,
    Resource, Sku, Units,
};

impl Books {
    pub(super) fn adjust(&mut self, adjustment: &Adjustment) -> Result<Reply, Stop> {
        let Adjustment { sku, change, reason, key } = adjustment;
        let receipt = key.map(|key| (key, fingerprint(adjustment)));
        if self.has_receipt(receipt)? {
            return Ok(self.listing(sku, true));
        }
        let product = self.product(sku)?;
        if !product.terms.capped {
            return Err(Refusal::NoOwnStock(sku.clone()).into());
        }
        let stock = product.counts().stock;
        let delta = match *change {
            Change::By(delta) => delta.get(),
            Change::To { stock: new, expected } if expected.get() == stock => new.get() - stock,
            Change::To { expected, .. } => {
                Err(Refusal::StockChanged { sku: sku.clone(), stock, expected: expected.get() })?
            }
        };
        if key.is_some() && matches!(change, Change::To { .. }) && self.has_written_stock(sku) {
            // A retry would be judged on the stock as it is stored. See `freed`.
            return Err(Stop::RELOAD);
        }
        let change = Counts { stock: delta, ..Counts::default() };
        let moves = vec![Move { sku: sku.clone(), change, line: sku.clone() }];
        let transfer = Transfer { moves, allocation: None };
        self.check_stock(&transfer)?;
        if delta > 0 && stock + delta > Units::MAX.get() {
            return Err(Refusal::TooMuchStock(sku.clone()).into());
        }
        if key.is_some() {
            self.await_own_commit(&transfer, &UnitsBySale::new(), &None)?;
        }
        self.require(self.every_segment(sku).collect())?;

        self.even_out(sku, change);
        self.note_freed(|| Resource::Units(sku.clone()), delta);
        self.write_adjustment(sku, delta, reason, None);
        self.write_receipt(receipt);
        Ok(self.listing(sku, false))
    }

    /// Records a change of supply that has been made to every segment.
    pub(super) fn write_adjustment(
        &mut self,
        sku: &Sku,
        delta: i64,
        reason: &Option<Reason>,
        allocation: Option<AllocationName>,
    ) {
        self.write_ledger(sku, delta, reason);
        let (sku, reason) = (sku.clone(), reason.clone());
        self.writes.events.push(Event::StockAdjusted { sku, delta, reason, allocation });
    }

    pub(super) fn write_ledger(&mut self, sku: &Sku, delta: i64, reason: &Option<Reason>) {
        self.product_mut(sku).supplied += delta;
        self.written_products.insert(sku.clone());
        let (sku, reason) = (sku.clone(), reason.clone());
        self.writes.ledger.push(LedgerEntry { sku, delta, reason, actor: None });
    }
}

fn fingerprint(adjustment: &Adjustment) -> Digest {
    let change = match adjustment.change {
        Change::By(delta) => format!("by {}", delta.get()),
        Change::To { stock, expected } => format!("from {} to {}", expected.get(), stock.get()),
    };
    Digest::of([&adjustment.sku, &*change, adjustment.reason.as_deref().unwrap_or_default()])
}
