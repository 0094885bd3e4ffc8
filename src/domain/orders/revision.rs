//! An order as it is to be. Its units, its buyer's totals and its entry follow from the difference.

use std::{collections::BTreeMap, sync::Arc};

use crate::domain::{
    Counts, Draft, Event, EventOrder, Item, Move, Order, Sku, Status, Stop, allocations::guests,
    stock::moves, waitlists::recording,
};

pub struct Revision {
    pub before: Option<Arc<Order>>,
    pub after: Order,
    pub moves: Vec<Move>,
}

impl Revision {
    pub fn new(draft: &Draft, before: Option<&Arc<Order>>, after: Order) -> Result<Revision, Stop> {
        let mut moves = match before.filter(|before| before.status.is_live()) {
            None => moves::of_lines(draft, taken_by(&after))?,
            Some(before) => {
                let mut lines = BTreeMap::from_iter(taken_by(&after));
                for (sku, had) in taken_by(before) {
                    let has = lines.entry(sku).or_default();
                    *has = *has - had;
                }
                lines.retain(|_, change| *change != Counts::default());
                moves::of_lines(draft, lines)?
            }
        };
        guests::draw_on(guests::open(draft, &after.allocation)?, &mut moves);
        Ok(Revision { before: before.cloned(), after, moves })
    }

    /// The lines that are new, or have grown.
    pub fn added(&self) -> Vec<&Item> {
        let live = self.before.iter().filter(|before| before.status.is_live());
        let had = BTreeMap::from_iter(live.flat_map(|before| before.lines()));
        let has_grown = |item: &&Item| had.get(&item.sku).is_none_or(|had| *had < item.quantity);
        self.after.items.iter().filter(has_grown).collect()
    }

    pub fn make(
        self,
        draft: &mut Draft,
        event: impl FnOnce(EventOrder) -> Event,
    ) -> Result<Arc<Order>, Stop> {
        let Revision { before, after, moves } = self;
        moves::make(draft, &moves)?;
        guests::follow(draft, &after.allocation, &moves)?;
        if let Some(before) = &before {
            count_for_buyer(draft, before, -1);
        }
        count_for_buyer(draft, &after, 1);
        draft.tell(event(EventOrder::from(&after)));
        if before.as_ref().is_none_or(|before| before.status != after.status) {
            recording::follow_offer(draft, &after)?;
        }
        if before.is_none() {
            draft.change.rows.order_keys.extend(after.key.map(|key| (key, after.id)));
        }
        let order = Arc::new(after);
        draft.change.rows.orders.insert(order.id, order.clone());
        Ok(order)
    }
}

fn count_for_buyer(draft: &mut Draft, order: &Order, sign: i64) {
    let Some(buyer) = &order.buyer else { return };
    for (sale, units) in order.counted() {
        let totals = &mut draft.change.rows.totals;
        let total = (sale, buyer.clone());
        match totals.remove(&total).unwrap_or(0) + sign * units {
            0 => {}
            change => drop(totals.insert(total, change)),
        }
    }
}

/// What each line has taken out of stock.
fn taken_by(order: &Order) -> impl Iterator<Item = (&Sku, Counts)> {
    let taken = if order.status == Status::Held { Counts::held } else { Counts::sold };
    let items = order.items.iter().filter(|_| order.status.is_live());
    items.map(move |item| (&item.sku, taken(item.kept())))
}
