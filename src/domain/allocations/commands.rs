//! Setting units aside, and putting what is left of them on sale.

use std::collections::BTreeSet;

use super::waves;
use crate::domain::{
    Allocation, AllocationItem, AllocationName, Cart, Counts, Draft, Event, EventItem, Read, Reads,
    Refusal, Reply, Stop, Version, Wave, stock::moves,
};

pub fn reads_to_allocate(reads: &mut Reads, name: &AllocationName, cart: &Cart) {
    reads.add(Read::Allocation(name.clone()));
    cart.skus().for_each(|sku| reads.sku_with_parts(sku));
}

pub fn allocate(
    draft: &mut Draft,
    name: &AllocationName,
    cart: &Cart,
    wave: Wave,
) -> Result<Reply, Stop> {
    if draft.find_allocation(name)?.is_some() {
        return Err(Refusal::AllocationExists(name.clone()).into());
    }
    waves::check_ahead(draft, wave.release_at)?;
    let lines = cart.lines().iter().map(|(sku, units)| (sku, Counts::allocated(*units)));
    let mut set_aside = moves::of_lines(draft, lines)?;
    moves::check_stock(draft, &set_aside, None)?;
    moves::make(draft, &set_aside)?;

    set_aside.sort_unstable_by(|a, b| a.sku.cmp(&b.sku));
    let items = set_aside.into_iter().map(|it| AllocationItem {
        sku: it.sku,
        quantity: it.change.allocated,
        remaining: it.change.allocated,
    });
    let allocation = Allocation {
        allocation: name.clone(),
        items: items.collect(),
        created_at: draft.now,
        released_at: None,
        released_items: Vec::new(),
        wave,
        ordered: BTreeSet::new(),
        version: Version::NONE,
    };
    draft.tell(Event::AllocationCreated {
        allocation: name.clone(),
        items: left(&allocation),
        wave,
    });
    draft.change.rows.allocations.insert(name.clone(), allocation.clone());
    Ok(Reply::Allocation { allocation, replayed: false })
}

pub fn reads_of_items(reads: &mut Reads, name: &AllocationName) {
    reads.add(Read::Allocation(name.clone()));
    let items = reads.known.allocation(name).into_iter().flat_map(|it| &it.items);
    reads.all.extend(items.map(|item| Read::Sku(item.sku.clone())));
}

/// Its orders stay as they are, and whatever they give back from now on goes on sale.
pub fn release(draft: &mut Draft, name: &AllocationName) -> Result<Reply, Stop> {
    if draft.allocation(name)?.released_at.is_none() {
        let now = draft.now;
        let allocation = draft.edit_allocation(name)?;
        allocation.released_at = Some(now);
        let items = left(allocation);
        allocation.released_items = items.clone();
        allocation.items.iter_mut().for_each(|item| item.remaining = 0);
        // A bundle's parts are among the items already.
        for EventItem { sku, quantity } in &items {
            let product = draft.edit_product(sku)?;
            product.add(product.own(Counts::allocated(-quantity)));
        }
        draft.tell(Event::AllocationReleased { allocation: name.clone(), items });
    }
    as_it_stands(draft, name)
}

/// Its time may have been moved since somebody saw that it had come.
pub fn release_if_due(draft: &mut Draft, name: &AllocationName) -> Result<Reply, Stop> {
    if draft.allocation(name)?.is_due(draft.now) {
        return release(draft, name);
    }
    as_it_stands(draft, name)
}

fn as_it_stands(draft: &Draft, name: &AllocationName) -> Result<Reply, Stop> {
    Ok(Reply::Allocation { allocation: draft.allocation(name)?.clone(), replayed: false })
}

fn left(allocation: &Allocation) -> Vec<EventItem> {
    let some_left = allocation.items.iter().filter(|item| item.remaining > 0);
    some_left.map(|item| EventItem { sku: item.sku.clone(), quantity: item.remaining }).collect()
}
