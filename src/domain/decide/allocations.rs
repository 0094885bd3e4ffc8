//! Setting units aside, and putting what is left of them on sale.

use super::{
    books::Books,
    stop::Stop,
    transfer::{Move, Transfer},
};
use crate::domain::{
    Allocation, AllocationItem, AllocationName, Cart, Counts, Event, EventItem, Need, Refusal,
    Reply, Version,
};

impl Books {
    pub(super) fn allocate(&mut self, name: &AllocationName, cart: &Cart) -> Result<Reply, Stop> {
        if self.state.allocations.get(name).is_some() {
            return Err(Refusal::AllocationExists(name.clone()).into());
        }
        cart.skus().try_for_each(|sku| self.product(sku).map(drop))?;
        let lines = cart.lines().iter().map(|(sku, units)| (sku, Counts::allocated(*units)));
        let transfer = self.transfer(lines, &None);
        self.check_stock(&transfer)?;
        self.move_units(&transfer, vec![Need::allocation(name)])?;

        let item = |Move { sku, change, .. }| AllocationItem {
            sku,
            quantity: change.allocated,
            remaining: change.allocated,
        };
        let mut items = Vec::from_iter(transfer.moves.into_iter().map(item));
        items.sort_unstable_by(|a, b| a.sku.cmp(&b.sku));
        let event = Event::AllocationCreated { allocation: name.clone(), items: left(&items) };
        self.writes.events.push(event);
        let (allocation, created_at) = (name.clone(), self.state.now);
        let new =
            Allocation { allocation, items, created_at, released_at: None, version: Version::NONE };
        self.state.allocations.put(name.clone(), new);
        Ok(Reply::Allocation(self.write_allocation(name).clone()))
    }

    /// Its orders stay as they are, and whatever they give back from now on goes on sale.
    pub(super) fn release_allocation(&mut self, name: &AllocationName) -> Result<Reply, Stop> {
        let allocation = self.allocation(name)?;
        if allocation.released_at.is_some() {
            return Ok(Reply::Allocation(allocation.clone()));
        }
        let items = left(&allocation.items);
        // Parts are among the items already.
        let back = |EventItem { sku, quantity }: &EventItem| {
            let change = self.existing(sku).own(Counts::allocated(-quantity));
            Move { sku: sku.clone(), change, line: sku.clone() }
        };
        let moves = items.iter().map(back).collect();
        let transfer = Transfer { moves, allocation: Some(name.clone()) };
        self.move_units(&transfer, Vec::new())?;

        self.writes.events.push(Event::AllocationReleased { allocation: name.clone(), items });
        let now = self.state.now;
        let allocation = self.write_allocation(name);
        allocation.released_at = Some(now);
        Ok(Reply::Allocation(allocation.clone()))
    }
}

fn left(items: &[AllocationItem]) -> Vec<EventItem> {
    let some_left = items.iter().filter(|item| item.remaining > 0);
    some_left.map(|item| EventItem { sku: item.sku.clone(), quantity: item.remaining }).collect()
}
