//! Changes to SKUs, their supply, and sales.

use serde_json::{Value, json};

use super::{Books, Stop};
use crate::domain::{
    Adjustment, Change, Counts, Digest, Event, EventKind, LedgerEntry, Listing, LockKey, Need,
    Product, Reason, Refusal, Reply, Rules, RulesPatch, SaleName, SaleUse, Segments, Sku, Units,
};

impl Books {
    pub(super) fn create_sku(
        &mut self,
        sku: &Sku,
        stock: Units,
        sale: &Option<SaleName>,
        segments: Segments,
    ) -> Result<Reply, Stop> {
        if self.state.products.contains_key(sku) {
            return Err(Refusal::SkuExists(sku.clone()).into());
        }
        self.check_sale(sale)?;
        self.require(vec![Need::Key(LockKey::Stock(sku.clone(), 0))])?;

        let (stock, segments) = (stock.get(), segments.get() as u8);
        let product = Product { sale: sale.clone(), supplied: 0, segments, rows: Vec::new() };
        self.state.products.insert(sku.clone(), product);
        self.own_new_segments(sku);
        self.supply(sku, stock, None);
        let details = json!({ "sku": sku, "stock": stock, "sale": sale, "segments": segments });
        self.announce(EventKind::SkuCreated, details);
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
            self.require(self.every_segment(sku)?.collect())?;
            self.write_segments(sku, before.all());
            self.writes.pages.extend(before.sale.clone());
            let product = self.product_mut(sku);
            (product.sale, product.segments) = (sale.clone(), segments);
            self.own_new_segments(sku);
            self.shift(sku, Counts::default());
            self.written_products.insert(sku.clone());
            let details = json!({ "sku": sku, "sale": sale, "segments": segments });
            self.announce(EventKind::SkuUpdated, details);
        }
        self.listing(sku, false)
    }

    /// Nobody else can see a segment before the commit that brings it into use.
    fn own_new_segments(&mut self, sku: &Sku) {
        self.held.segments.insert(sku.clone(), u64::MAX);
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
        self.require(self.every_segment(sku)?.collect())?;

        self.supply(sku, delta, reason.clone());
        self.write_receipt(receipt);
        let details = json!({ "sku": sku, "delta": delta, "reason": reason });
        self.announce(EventKind::StockAdjusted, details);
        self.listing(sku, false)
    }

    fn supply(&mut self, sku: &Sku, delta: i64, reason: Option<Reason>) {
        self.product_mut(sku).supplied += delta;
        self.shift(sku, Counts { stock: delta, ..Counts::default() });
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
            Some(sale) if !self.state.sales.contains_key(sale) => {
                Err(Refusal::UnknownSale(sale.clone()))
            }
            _ => Ok(()),
        }
    }

    pub(super) fn create_sale(
        &mut self,
        sale: &SaleName,
        patch: &RulesPatch,
    ) -> Result<Reply, Stop> {
        if self.state.sales.contains_key(sale) {
            return Err(Refusal::SaleExists(sale.clone()).into());
        }
        self.write_rules(sale, patched(Rules::default(), patch)?, EventKind::SaleCreated)
    }

    pub(super) fn update_sale(
        &mut self,
        sale: &SaleName,
        patch: &RulesPatch,
    ) -> Result<Reply, Stop> {
        let stored =
            self.state.sales.get(sale).ok_or_else(|| Refusal::UnknownSale(sale.clone()))?;
        match patched(stored.rules, patch)? {
            rules if rules == stored.rules => Ok(Reply::Sale(sale.clone(), rules)),
            rules => self.write_rules(sale, rules, EventKind::SaleUpdated),
        }
    }

    fn write_rules(
        &mut self,
        sale: &SaleName,
        rules: Rules,
        kind: EventKind,
    ) -> Result<Reply, Stop> {
        self.require(vec![Need::Key(LockKey::Sale(sale.clone()))])?;
        self.state.sales.entry(sale.clone()).or_default().rules = rules;
        self.use_sale(sale, SaleUse::Changed);
        self.writes.pages.insert(sale.clone());
        let mut details = json!(rules);
        details["sale"] = json!(sale);
        self.announce(kind, details);
        Ok(Reply::Sale(sale.clone(), rules))
    }

    fn announce(&mut self, kind: EventKind, details: Value) {
        self.writes.events.push(Event { kind, order: None, details: Some(details) });
    }
}

fn patched(rules: Rules, patch: &RulesPatch) -> Result<Rules, Refusal> {
    let limit = patch.per_buyer_limit.map(|limit| limit.map(|limit| limit.get()));
    let rules = Rules {
        per_buyer_limit: limit.unwrap_or(rules.per_buyer_limit),
        starts_at: patch.starts_at.unwrap_or(rules.starts_at),
        ends_at: patch.ends_at.unwrap_or(rules.ends_at),
        paused: patch.paused.unwrap_or(rules.paused),
    };
    match (rules.starts_at, rules.ends_at) {
        (Some(start), Some(end)) if end <= start => Err(Refusal::EmptyWindow),
        _ => Ok(rules),
    }
}

fn fingerprint(adjustment: &Adjustment) -> Digest {
    let change = match adjustment.change {
        Change::By(delta) => format!("by {}", delta.get()),
        Change::To { stock, expected } => format!("from {} to {}", expected.get(), stock.get()),
    };
    Digest::of([&adjustment.sku, &*change, adjustment.reason.as_deref().unwrap_or_default()])
}
