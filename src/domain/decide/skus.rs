//! Changes to SKUs and their supply.

use super::{books::Books, stop::Stop};
use crate::domain::{
    Adjustment, Change, Counts, Digest, Event, Holder, LedgerEntry, Listing, Need, Product, Reason,
    Refusal, Reply, SaleName, SegmentSet, Segments, Sku, Units,
};

impl Books {
    pub(super) fn create_sku(
        &mut self,
        sku: &Sku,
        stock: Units,
        sale: &Option<SaleName>,
        segments: Segments,
    ) -> Result<Reply, Stop> {
        if self.state.products.get(sku).is_some() {
            return Err(Refusal::SkuExists(sku.clone()).into());
        }
        self.check_sale(sale)?;
        self.require(vec![Need::Segment(sku.clone(), SegmentSet::only(0))])?;

        let (stock, segments) = (stock.get(), segments.get() as u8);
        let product = Product { sale: sale.clone(), supplied: 0, segments, rows: Vec::new() };
        self.state.products.put(sku.clone(), product);
        self.own_new_segments(sku);
        self.supply(sku, stock, None);
        let created = Event::SkuCreated { sku: sku.clone(), stock, sale: sale.clone(), segments };
        self.writes.events.push(created);
        self.listing(sku, false)
    }

    pub(super) fn update_sku(
        &mut self,
        sku: &Sku,
        sale: &Option<Option<SaleName>>,
        segments: Option<Segments>,
    ) -> Result<Reply, Stop> {
        let before = self.product(sku)?.clone();
        let sale = sale.as_ref().unwrap_or(&before.sale);
        let segments = segments.map_or(before.segments, |segments| segments.get() as u8);
        self.check_sale(sale)?;
        if (sale, segments) != (&before.sale, before.segments) {
            self.require(self.every_segment(sku)?)?;
            self.write_segments(sku, before.in_use());
            self.writes.pages.extend(before.sale.clone());
            // Its old sale may have kept all of its stock from buyers.
            self.note_freed(|| Holder::Sku(sku.clone()), before.counts().stock);
            let product = self.product_mut(sku);
            (product.sale, product.segments) = (sale.clone(), segments);
            self.own_new_segments(sku);
            self.even_out(sku, Counts::default());
            self.written_products.insert(sku.clone());
            let updated = Event::SkuUpdated { sku: sku.clone(), sale: sale.clone(), segments };
            self.writes.events.push(updated);
        }
        self.listing(sku, false)
    }

    /// Nobody else can see a segment before the commit that brings it into use.
    fn own_new_segments(&mut self, sku: &Sku) {
        let in_use = self.product_mut(sku).in_use();
        self.held.add_segments(sku, in_use);
    }

    pub(super) fn adjust(&mut self, adjustment: &Adjustment) -> Result<Reply, Stop> {
        let Adjustment { sku, change, reason, key } = adjustment;
        let receipt = key.map(|key| (key, fingerprint(adjustment)));
        if self.has_receipt(receipt)? {
            return self.listing(sku, true);
        }
        let stock = self.product(sku)?.counts().stock;
        let delta = match *change {
            Change::By(delta) => delta.get(),
            Change::To { stock: new, expected } if expected.get() == stock => new.get() - stock,
            Change::To { expected, .. } => {
                Err(Refusal::StockChanged { sku: sku.clone(), stock, expected: expected.get() })?
            }
        };
        self.check_units(sku, -delta)?;
        if delta > 0 && stock + delta > Units::MAX.get() {
            return Err(Refusal::TooMuchStock(sku.clone()).into());
        }
        self.require(self.every_segment(sku)?)?;

        self.supply(sku, delta, reason.clone());
        self.write_receipt(receipt);
        let adjusted = Event::StockAdjusted { sku: sku.clone(), delta, reason: reason.clone() };
        self.writes.events.push(adjusted);
        self.listing(sku, false)
    }

    fn supply(&mut self, sku: &Sku, delta: i64, reason: Option<Reason>) {
        self.note_freed(|| Holder::Sku(sku.clone()), delta);
        self.product_mut(sku).supplied += delta;
        self.even_out(sku, Counts { stock: delta, ..Counts::default() });
        self.written_products.insert(sku.clone());
        self.writes.ledger.push(LedgerEntry { sku: sku.clone(), delta, reason });
    }

    fn listing(&self, sku: &Sku, replayed: bool) -> Result<Reply, Stop> {
        let product = self.product(sku)?;
        let counts @ Counts { stock, held, sold } = product.counts();
        let listing = Listing {
            sku: sku.clone(),
            stock,
            held,
            sold,
            state: self.rules(&product.sale).state(counts, self.state.now),
            supplied: product.supplied,
            sale: product.sale.clone(),
            segments: product.segments.into(),
        };
        Ok(Reply::Sku { listing, replayed })
    }

    fn check_sale(&self, sale: &Option<SaleName>) -> Result<(), Refusal> {
        match sale {
            Some(sale) if self.state.sales.get(sale).is_none() => {
                Err(Refusal::UnknownSale(sale.clone()))
            }
            _ => Ok(()),
        }
    }
}

fn fingerprint(adjustment: &Adjustment) -> Digest {
    let change = match adjustment.change {
        Change::By(delta) => format!("by {}", delta.get()),
        Change::To { stock, expected } => format!("from {} to {}", expected.get(), stock.get()),
    };
    Digest::of([&adjustment.sku, &*change, adjustment.reason.as_deref().unwrap_or_default()])
}
