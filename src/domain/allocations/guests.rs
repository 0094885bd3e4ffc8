//! Orders that name an allocation. While it is open, it takes the place of the stock for all that it lists.

use super::waves;
use crate::domain::{Allocation, AllocationName, Draft, Item, Move, Shortage, Stop, stock::moves};

/// The allocation that an order names, unless it is unknown or released.
pub fn open<'a>(
    draft: &'a Draft,
    name: &Option<AllocationName>,
) -> Result<Option<&'a Allocation>, Stop> {
    let Some(name) = name else { return Ok(None) };
    Ok(draft.find_allocation(name)?.filter(|allocation| allocation.released_at.is_none()))
}

/// No line can be bought or held on one that is not open.
pub fn check_open(
    draft: &Draft,
    name: &Option<AllocationName>,
    added: &[&Item],
) -> Result<(), Stop> {
    let (Some(name), Some(line)) = (name, added.first()) else { return Ok(()) };
    waves::check_not_due(draft, name)?;
    if draft.allocation(name)?.released_at.is_none() {
        return Ok(());
    }
    let none_left = Shortage {
        sku: line.sku.clone(),
        allocation: Some(name.clone()),
        is_closed: true,
        has: 0,
        wanted: line.quantity,
    };
    Err(moves::insufficient(draft, &line.sku, none_left)?.into())
}

/// Has an order's moves take what is listed out of the allocation, or give it back there.
pub fn draw_on(allocation: Option<&Allocation>, moves: &mut [Move]) {
    for it in moves.iter_mut().filter(|it| allocation.is_some_and(|open| open.lists(&it.sku))) {
        it.change.allocated = -it.change.out();
        it.change.stock = 0;
    }
}

/// The row is written even if none of it moves, which fences the order against a release.
pub fn follow(
    draft: &mut Draft,
    name: &Option<AllocationName>,
    moves: &[Move],
) -> Result<(), Stop> {
    if let Some(allocation) = edit_open(draft, name, moves)? {
        for it in moves {
            allocation.add(&it.sku, 0, it.change.allocated);
            allocation.ordered.insert(it.sku.clone());
        }
    }
    Ok(())
}

/// For units that have just come back to it.
pub fn write_off(
    draft: &mut Draft,
    name: &Option<AllocationName>,
    returned: &[Move],
) -> Result<(), Stop> {
    if let Some(allocation) = edit_open(draft, name, returned)? {
        for it in returned {
            allocation.add(&it.sku, -it.change.allocated, -it.change.allocated);
        }
    }
    Ok(())
}

fn edit_open<'a>(
    draft: &'a mut Draft,
    name: &Option<AllocationName>,
    moves: &[Move],
) -> Result<Option<&'a mut Allocation>, Stop> {
    // A confirm takes and gives nothing, so it need not wait for the allocation's lock.
    let is_used = open(draft, name)?.is_some() && moves.iter().any(|it| it.change.out() != 0);
    name.as_ref().filter(|_| is_used).map(|name| draft.edit_allocation(name)).transpose()
}
