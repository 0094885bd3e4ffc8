//! Restocks and write-offs. On a bundle they change its own cap, and not its parts.

use super::{moves, skus, supply};
use crate::domain::{
    Amount, Counts, Definition, Digest, Draft, Move, Owner, Read, Reads, Reason, Refusal, Reply,
    Sku, Stop, Supply, Units,
};

/// All or nothing, on distinct SKUs.
#[derive(Clone, Debug)]
pub struct Adjustments {
    pub each: Vec<Adjustment>,
    pub key: Option<Digest>,
    /// Its key names the goods, so it is the same request whatever reason is given.
    pub is_delivery: bool,
}

#[derive(Clone, Debug)]
pub struct Adjustment {
    pub sku: Sku,
    pub change: Amount,
    /// What the stock cannot bear becomes a shortfall, and is not refused.
    pub defer: bool,
    pub reason: Option<Reason>,
}

impl Adjustments {
    pub const MAX: usize = 2000;

    /// Its key and its fingerprint. Stored receipts rest on this form, so it cannot change.
    pub fn receipt(&self) -> Option<(Digest, Digest)> {
        let key = self.key?;
        let mut parts = Vec::new();
        for Adjustment { sku, change, defer, reason } in &self.each {
            let amount = match *change {
                Amount::By(delta) => format!("by {}", delta.get()),
                Amount::To { stock, expected } => {
                    format!("from {} to {}", expected.get(), stock.get())
                }
                Amount::Supplied(total) => format!("supplied {}", total.get()),
            };
            let deferred = if *defer { ", deferred" } else { "" };
            let reason = reason.as_deref().filter(|_| !self.is_delivery).unwrap_or_default();
            parts.extend([sku.to_string(), amount + deferred, reason.into()]);
        }
        Some((key, Digest::of(parts.iter().map(String::as_str))))
    }
}

pub fn reads(reads: &mut Reads, asked: &Adjustments) {
    reads.all.extend(asked.key.map(Read::Receipt));
    for adjustment in &asked.each {
        reads.sku_with_parts(&adjustment.sku);
    }
}

pub fn adjust(draft: &mut Draft, asked: &Adjustments) -> Result<Reply, Stop> {
    let receipt = asked.receipt();
    let replayed = draft.has_receipt(receipt)?;
    if !replayed {
        let changes = asked.each.iter().map(|adjustment| check(draft, adjustment));
        let changes: Vec<_> = changes.collect::<Result<_, _>>()?;
        for (Adjustment { sku, reason, .. }, change) in asked.each.iter().zip(changes) {
            if let Some(change) = change {
                supply::adjust(draft, sku, change, reason, None)?;
            }
        }
        // Now, so that the reply shows it.
        supply::settle_shortfalls(draft)?;
        keep_receipt(draft, asked, receipt);
    }
    let listings = asked.each.iter().map(|adjustment| skus::listing(draft, &adjustment.sku));
    Ok(Reply::Adjusted { listings: listings.collect::<Result<_, _>>()?, replayed })
}

/// The key keeps a second run from adding a delivery to the SKU that the first made of it.
pub fn create_or_adjust(
    draft: &mut Draft,
    new: &Definition,
    asked: &Adjustments,
) -> Result<Reply, Stop> {
    let receipt = asked.receipt();
    if let [Adjustment { sku, reason, .. }] = &asked.each[..]
        && !draft.has_receipt(receipt)?
        && draft.find_product(sku)?.is_none()
    {
        keep_receipt(draft, asked, receipt);
        return skus::create(draft, sku, new, reason);
    }
    adjust(draft, asked)
}

/// A delivery's goes with its SKU, so that it can be loaded again if that is deleted.
fn keep_receipt(draft: &mut Draft, asked: &Adjustments, receipt: Option<(Digest, Digest)>) {
    draft.keep_receipt(receipt);
    if let (true, Some(key), [only]) = (asked.is_delivery, asked.key, &asked.each[..]) {
        draft.change.receipt_owners.insert(key, Owner::Sku(only.sku.clone()));
    }
}

/// What it does to the stock and the shortfall. `None` if it states a total that is so already.
fn check(draft: &Draft, adjustment: &Adjustment) -> Result<Option<Counts>, Stop> {
    let sku = adjustment.sku.clone();
    let product = draft.product(&sku)?;
    if !product.terms.capped {
        return Err(Refusal::NoOwnStock(sku).into());
    }
    let Counts { stock, shortfall, .. } = product.counts();
    let supply = Supply { stock, supplied: product.supplied, shortfall };
    let delta = supply.delta(adjustment.change);
    match adjustment.change {
        Amount::To { expected, .. } if expected.get() != stock => {
            return Err(Refusal::StockChanged { sku, stock, expected: expected.get() }.into());
        }
        Amount::Supplied(_) if delta == 0 => return Ok(None),
        _ => {}
    }
    let real = supply.supplied - shortfall;
    if adjustment.defer && real + delta < 0 {
        return Err(Refusal::MoreThanSupplied { sku, has: real, wanted: -delta }.into());
    }
    let at_once = if adjustment.defer { delta.max(-stock) } else { delta };
    let change = Counts { stock: at_once, shortfall: at_once - delta, ..Counts::default() };
    moves::check_stock(draft, &[Move { sku: sku.clone(), change, line: sku.clone() }], None)?;
    if delta > 0 && supply.plus(delta).stock > Units::MAX.get() {
        return Err(Refusal::TooMuchStock(sku).into());
    }
    Ok(Some(change))
}
