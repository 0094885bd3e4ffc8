//! Which SKUs an order or an entry may name.

use crate::domain::{Draft, Phase, Product, Refusal, Sku, Stop};

pub fn orderable<'a>(draft: &'a Draft, sku: &Sku) -> Result<&'a Product, Stop> {
    let product = draft.product(sku)?;
    if product.terms.phase(&draft.rules(&product.sale)?, draft.now) == Phase::Archived {
        return Err(Refusal::Archived(sku.clone()).into());
    }
    if product.terms.part_only {
        return Err(Refusal::PartOnly(sku.clone()).into());
    }
    Ok(product)
}
