//! A list's claims as the public is told of them, so that a page does not offer what would be refused.

use std::sync::Arc;

use rand::{SeedableRng, rngs::StdRng};
use serde::{Deserialize, Serialize};

use super::claims::{self, Claimant, Claims};
use crate::domain::{
    Draft, Pick, Read, SaleName, Scope, SkuCounts, Snapshot, State, Stock, Time,
    books::change::Change,
};

/// A list opens and ends by the clock alone, so this says when its claims hold.
#[derive(PartialEq, Eq, Serialize, Deserialize)]
pub struct Claimed {
    sale: SaleName,
    claims: Claims,
    from: Time,
    until: Option<Time>,
}

impl Claimed {
    pub fn scope(sale: &SaleName) -> Scope {
        let mut scope = Scope::default();
        scope.add(&Read::Sale(sale.clone()));
        scope.add(&Read::Entries(sale.clone(), Pick::Claims(None)));
        scope
    }

    /// `books` are a load of `scope`.
    pub fn of(sale: &SaleName, books: &Snapshot) -> Claimed {
        let draft = Draft {
            now: books.now,
            lease_micros: 0,
            stored: books,
            batch: &Change::default(),
            change: Change::default(),
            seed: 0,
            random: &mut StdRng::seed_from_u64(0),
        };
        let row = books.rows.sales.get(sale).cloned().unwrap_or_default();
        let opens_at = row.rules.starts_at.filter(|at| *at > books.now);
        let claims = row
            .may_have_claims(opens_at.unwrap_or(books.now))
            .then(|| claims::claims_of(&draft, sale, None).ok());
        Claimed {
            sale: sale.clone(),
            claims: claims.flatten().unwrap_or_default(),
            from: opens_at.unwrap_or(Time::EPOCH),
            until: row.rules.ends_at,
        }
    }

    pub fn holds_at(&self, now: Time) -> bool {
        !self.claims.is_empty() && self.from <= now && self.until.is_none_or(|end| now < end)
    }

    /// Says in `stock` whether one of `lists` would refuse a purchase of one unit of `sku`.
    pub fn mark(stock: Stock, sku: &SkuCounts, lists: &[Arc<Claimed>]) -> Stock {
        let own = sku.terms.capped.then_some((&sku.sku, sku.counts.stock - 1));
        let parts = sku.terms.uses.iter().zip(&sku.parts);
        let parts = parts.map(|(part, counts)| (&part.sku, counts.stock - part.quantity));
        let is_claimed = parts.chain(own).any(|(taken, left)| {
            let claimants = lists.iter().filter_map(|list| {
                let is_own_sale = sku.sale.as_ref() == Some(&list.sale);
                Some(Claimant { sale: &list.sale, units: *list.claims.get(taken)?, is_own_sale })
            });
            claims::comes_first(&Vec::from_iter(claimants), left).is_some()
        });
        Stock { waitlist_first: is_claimed && stock.state == State::OnSale, ..stock }
    }
}
