//! A SKU as its callers see it.

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use crate::domain::{Counts, Part, Phase, Rules, SaleName, Sku, SkuTerms, State, Supply, Time};

/// All that a SKU's stock is worked out from, but its sale's rules. The cache keeps those apart, so
/// that one delete changes them for every SKU.
#[derive(Clone, Serialize, Deserialize)]
pub struct SkuCounts {
    pub sku: Sku,
    pub sale: Option<SaleName>,
    pub counts: Counts,
    #[serde(default, skip_serializing_if = "SkuTerms::is_plain")]
    pub terms: SkuTerms,
    /// One for each of `terms.uses`.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub parts: Vec<Counts>,
}

#[derive(Serialize, ToSchema)]
pub struct Stock {
    pub sku: Sku,
    /// Units that can be bought now.
    pub stock: i64,
    pub held: i64,
    pub sold: i64,
    pub state: State,
    /// What is left of a bundle's own cap, if it has one.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub own_stock: Option<i64>,
}

#[derive(Clone, Debug, PartialEq, Serialize, ToSchema)]
pub struct Listing {
    pub sku: Sku,
    /// Units that can be bought now: the least over its own cap and its parts.
    pub stock: i64,
    /// In holds and allocations.
    pub held: i64,
    pub sold: i64,
    pub state: State,
    /// Opening stock and adjustments: always own_stock + held + sold. Null with no cap of its own.
    #[schema(required)]
    pub supplied: Option<i64>,
    #[schema(required)]
    pub sale: Option<SaleName>,
    pub segments: i16,
    /// What is left of its own cap.
    #[schema(required)]
    pub own_stock: Option<i64>,
    /// How much of `held` is left in allocations.
    pub allocated: i64,
    /// How many of `held` and `sold` do not exist. They are written off as units come back.
    pub shortfall: i64,
    pub uses: Vec<Part>,
    pub counts_as: i64,
    pub archived: bool,
}

impl Listing {
    /// `None` with no cap of its own.
    pub fn supply(&self) -> Option<Supply> {
        Some(Supply { stock: self.own_stock?, supplied: self.supplied?, shortfall: self.shortfall })
    }
}

impl SkuCounts {
    /// How many could be bought if its own cap and each part gave `units`.
    fn least(&self, units: impl Fn(&Counts) -> i64) -> i64 {
        let parts = self.terms.uses.iter().zip(&self.parts);
        let own = self.terms.capped.then(|| units(&self.counts));
        parts.map(|(part, counts)| units(counts) / part.quantity).chain(own).min().unwrap_or(0)
    }

    fn own_stock(&self) -> Option<i64> {
        self.terms.capped.then_some(self.counts.stock)
    }

    pub fn stock(&self, rules: &Rules, now: Time) -> Stock {
        let stock = self.least(|counts| counts.stock);
        let closed = self.terms.phase(rules, now).closed_state();
        let state = closed.unwrap_or_else(|| match stock {
            1.. => State::OnSale,
            _ if self.least(|counts| counts.stock + counts.held - counts.shortfall) > 0 => {
                State::AllHeld
            }
            _ => State::SoldOut,
        });
        let Counts { held, sold, allocated, .. } = self.counts;
        let own_stock = self.own_stock().filter(|_| !self.terms.uses.is_empty());
        Stock { sku: self.sku.clone(), stock, held: held + allocated, sold, state, own_stock }
    }

    /// `None` if it is archived, or its sale is.
    pub fn public(&self, rules: &Rules, now: Time) -> Option<Stock> {
        (self.terms.phase(rules, now) != Phase::Archived).then(|| self.stock(rules, now))
    }

    pub fn listing(self, rules: &Rules, now: Time, supplied: i64, segments: i16) -> Listing {
        let Stock { sku, stock, held, sold, state, .. } = self.stock(rules, now);
        let own_stock = self.own_stock();
        let SkuTerms { uses, capped, counts_as, archived, .. } = self.terms;
        Listing {
            sku,
            stock,
            held,
            sold,
            state,
            supplied: capped.then_some(supplied),
            sale: self.sale,
            segments,
            own_stock,
            allocated: self.counts.allocated,
            shortfall: self.counts.shortfall,
            uses,
            counts_as,
            archived,
        }
    }
}
