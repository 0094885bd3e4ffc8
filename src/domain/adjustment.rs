//! Changes to what a SKU has been supplied with.

use serde::{Deserialize, Serialize};

use super::{Delta, Digest, Reason, Sku, Units};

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
    pub change: Change,
    /// What the stock cannot bear becomes a shortfall, and is not refused.
    pub defer: bool,
    pub reason: Option<Reason>,
}

#[derive(Clone, Copy, Debug)]
pub enum Change {
    By(Delta),
    /// The stock now.
    To {
        stock: Units,
        expected: Units,
    },
    /// The total ever supplied.
    Supplied(Units),
}

/// The counts of a SKU's own units that an adjustment changes.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, utoipa::ToSchema)]
pub struct Supply {
    pub stock: i64,
    pub supplied: i64,
    pub shortfall: i64,
}

impl Adjustments {
    pub const MAX: usize = 2000;

    /// Its key and its fingerprint. That of one plain adjustment is as the first release stored it.
    pub fn receipt(&self) -> Option<(Digest, Digest)> {
        let key = self.key?;
        let parts = self.each.iter().flat_map(|Adjustment { sku, change, defer, reason }| {
            let change = match *change {
                Change::By(delta) => format!("by {}", delta.get()),
                Change::To { stock, expected } => {
                    format!("from {} to {}", expected.get(), stock.get())
                }
                Change::Supplied(total) => format!("supplied {}", total.get()),
            };
            let deferred = if *defer { ", deferred" } else { "" };
            let reason = reason.as_deref().filter(|_| !self.is_delivery);
            [sku.to_string(), change + deferred, reason.unwrap_or_default().into()]
        });
        Some((key, Digest::of(Vec::from_iter(parts).iter().map(String::as_str))))
    }
}

impl Supply {
    /// How many more units there really are after `change`.
    pub fn delta(self, change: Change) -> i64 {
        match change {
            Change::By(delta) => delta.get(),
            // Units on the shelf show that nothing is missing. An empty shelf shows nothing.
            Change::To { stock, .. } if stock.get() > 0 => {
                stock.get() - self.stock + self.shortfall
            }
            Change::To { .. } => -self.stock,
            Change::Supplied(total) => total.get() - (self.supplied - self.shortfall),
        }
    }

    /// With any shortfall settled first, and what the stock cannot bear deferred.
    pub fn plus(self, delta: i64) -> Supply {
        let free = self.stock - self.shortfall + delta;
        let stock = free.max(0);
        Supply { stock, supplied: self.supplied + stock - self.stock, shortfall: stock - free }
    }
}
