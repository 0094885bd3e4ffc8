//! Deleting a SKU, a sale or an allocation that was never used, which frees its name.

use crate::domain::{
    Draft, Event, Name, Read, Reads, Refusal, Reply, Stop, Use,
    allocations::commands as allocations,
};

pub fn reads(reads: &mut Reads, name: &Name) {
    match name {
        Name::Sku(sku) => reads.add(Read::Sku(sku.clone())),
        Name::Sale(sale) => reads.add(Read::Sale(sale.clone())),
        Name::Allocation(name) => return allocations::reads_of_items(reads, name),
    }
    reads.add(Read::Use(name.clone()));
}

/// It writes the row, which fences whoever is about to use it.
pub fn delete(draft: &mut Draft, name: &Name) -> Result<Reply, Stop> {
    // The search for a use knows nothing of this batch.
    if !draft.batch.rows.is_empty() {
        return Err(Stop::NEXT_ROUND);
    }
    let (used, event) = match name {
        Name::Sku(sku) => {
            let sale = draft.edit_product(sku)?.sale.clone();
            // A join does not write its SKUs, and may still be landing on a list that has just ended.
            if let Some(sale) = sale
                && draft.sale(&sale)?.waitlist.is_some()
            {
                draft.edit_sale(&sale)?;
            }
            (draft.stored.use_of(name)?.cloned(), Event::SkuDeleted { sku: sku.clone() })
        }
        Name::Sale(sale) => {
            draft.edit_sale(sale)?.sealed_at = Some(draft.now);
            (draft.stored.use_of(name)?.cloned(), Event::SaleDeleted { sale: sale.clone() })
        }
        Name::Allocation(allocation) => {
            let has_orders = !draft.edit_allocation(allocation)?.ordered.is_empty();
            if !has_orders {
                allocations::release(draft, allocation)?;
            }
            let event = Event::AllocationDeleted { allocation: allocation.clone() };
            (has_orders.then_some(Use::Order), event)
        }
    };
    if let Some(by) = used {
        return Err(Refusal::InUse { name: name.clone(), by }.into());
    }
    draft.change.deleted = Some(name.clone());
    draft.tell(event);
    Ok(Reply::Deleted)
}
