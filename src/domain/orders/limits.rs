//! The limits per order and per buyer.

use super::order::UnitsBySale;
use crate::domain::{Buyer, Draft, Refusal, Resource, Stop};

pub fn check_buyer(draft: &Draft, added: &UnitsBySale, buyer: &Option<Buyer>) -> Result<(), Stop> {
    for (sale, units) in added {
        if buyer.is_none() && *units > 0 && draft.sale(sale)?.rules.per_buyer_limit.is_some() {
            return Err(Refusal::BuyerRequired(sale.clone()).into());
        }
    }
    Ok(())
}

/// Judges an order of `wanted`, which takes the place of `replaced` in its buyer's totals.
pub fn check(
    draft: &Draft,
    wanted: &UnitsBySale,
    replaced: &UnitsBySale,
    buyer: &Option<Buyer>,
) -> Result<(), Stop> {
    for (sale, &requested) in wanted {
        if let Some(limit) = draft.sale(sale)?.rules.per_order_limit
            && requested > limit
        {
            return Err(Refusal::OrderLimitExceeded { sale: sale.clone(), limit, requested }.into());
        }
    }
    let Some(buyer) = buyer else { return Ok(()) };
    for (sale, &requested) in wanted.iter().filter(|(_, units)| **units > 0) {
        let Some(limit) = draft.sale(sale)?.rules.per_buyer_limit else { continue };
        let has = draft.total(sale, buyer)? - replaced.get(sale).unwrap_or(&0);
        if has + requested > limit {
            let refusal = Refusal::BuyerLimitReached { sale: sale.clone(), limit, has, requested };
            return Err(Stop::short_of(Resource::Limit(sale.clone(), buyer.clone()), refusal));
        }
    }
    Ok(())
}
