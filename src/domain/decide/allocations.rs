//! Setting units aside, and putting what is left of them on sale.

use super::{
    books::Books,
    stop::Stop,
    transfer::{Move, Transfer},
};
use crate::domain::{
    Allocation, AllocationItem, AllocationName, Cart, Counts, Event, EventItem, Item, Need,
    Refusal, Reply, Shortage, Sku, Version,
};

impl Books {
    /// Whether it is open, and lists the SKU or all of its parts. No other line escapes its sale's rules.
    pub(super) fn covers(&self, allocation: &Option<AllocationName>, sku: &Sku) -> bool {
        let named = allocation.as_ref().and_then(|name| self.state.allocations.get(name));
        named.filter(|it| it.released_at.is_none()).is_some_and(|open| {
            let parts = &self.existing(sku).terms.uses;
            let lists = |sku| open.item(sku).is_some();
            lists(sku) || !parts.is_empty() && parts.iter().all(|part| lists(&part.sku))
        })
    }

    pub(super) fn check_allocation(
        &self,
        added: &[Item],
        allocation: &Option<AllocationName>,
    ) -> Result<(), Refusal> {
        let (Some(name), Some(line)) = (allocation, added.first()) else { return Ok(()) };
        if self.allocation(name)?.released_at.is_none() {
            return Ok(());
        }
        let none_left = Shortage {
            sku: line.sku.clone(),
            allocation: Some(name.clone()),
            is_closed: true,
            has: 0,
            wanted: line.quantity,
        };
        Err(self.insufficient(&line.sku, none_left))
    }

    /// What an order may have of an allocation's item. Units that are known to be missing are not for sale.
    pub(super) fn left_to_order(&self, item: &AllocationItem) -> i64 {
        let counts = self.existing(&item.sku).counts();
        match counts.shortfall {
            0 => item.remaining,
            missing => item.remaining.min(counts.allocated - missing).max(0),
        }
    }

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
