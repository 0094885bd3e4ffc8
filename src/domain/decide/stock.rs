//! Moving units between stock, held, sold and allocated, on as few segments as will do.

use super::{
    books::Books,
    stop::Stop,
    transfer::{Move, Transfer},
};
use crate::domain::{Counts, Need, Order, Refusal, Resource, SegmentSet, Shortage, Sku, SkuCounts};

impl Books {
    pub(super) fn sku_counts(&self, sku: &Sku) -> SkuCounts {
        let product = self.existing(sku);
        SkuCounts {
            sku: sku.clone(),
            sale: product.sale.clone(),
            counts: product.counts(),
            terms: product.terms.clone(),
            parts: product
                .terms
                .uses
                .iter()
                .map(|part| self.existing(&part.sku).counts())
                .collect(),
        }
    }

    /// The first SKU that has too little, with the line that wants it. It judges the sum of all
    /// segments, held or not.
    pub(super) fn shortage<'a>(&self, transfer: &'a Transfer) -> Option<(&'a Sku, Shortage)> {
        transfer.moves.iter().find_map(|Move { sku, change, line }| {
            let (allocation, has, wanted) = match &transfer.allocation {
                Some(name) if change.allocated < 0 => {
                    let item = self.state.allocations.get(name)?.item(sku)?;
                    (Some(name), self.left_to_order(item), -change.allocated)
                }
                _ => (None, self.existing(sku).counts().stock, -change.stock),
            };
            let shortage = || Shortage {
                sku: sku.clone(),
                allocation: allocation.cloned(),
                is_closed: false,
                has,
                wanted,
            };
            (has < wanted).then(|| (line, shortage()))
        })
    }

    pub(super) fn check_stock(&self, transfer: &Transfer) -> Result<(), Stop> {
        let Some((line, shortage)) = self.shortage(transfer) else { return Ok(()) };
        if shortage.has + self.existing(&shortage.sku).counts().held < shortage.wanted {
            return Err(self.insufficient(line, shortage).into());
        }
        let resource = Resource::Units(shortage.sku.clone());
        Err(self.refuse_unless_lapsed(resource, self.insufficient(line, shortage)))
    }

    pub(super) fn insufficient(&self, line: &Sku, shortage: Shortage) -> Refusal {
        let counts = self.sku_counts(line);
        let shown = counts.stock(&self.rules(&counts.sale), self.state.now);
        let part = counts.terms.uses.iter().find(|part| part.sku == shortage.sku);
        let stock = match shortage.allocation {
            Some(_) => shortage.has / part.map_or(1, |part| part.quantity),
            None => shown.stock,
        };
        Refusal::InsufficientStock { sku: shown.sku, stock, state: shown.state, shortage }
    }

    pub(super) fn every_segment(&self, sku: &Sku) -> impl Iterator<Item = Need> {
        let need = |segment| Need::Segment(sku.clone(), SegmentSet::only(segment));
        self.existing(sku).in_use().iter().map(need)
    }

    /// Makes every move or none. It takes `needs` and, for each SKU, one segment that can bear the
    /// change alone, or else all of them. To settle a shortfall takes all of them too.
    pub(super) fn move_units(
        &mut self,
        transfer: &Transfer,
        mut needs: Vec<Need>,
    ) -> Result<(), Stop> {
        needs.extend(transfer.allocation.iter().map(Need::allocation));
        for Move { sku, change, .. } in &transfer.moves {
            let choices = self.existing(sku).able_to(*change);
            if choices.is_empty() || self.meets_shortfall(sku, *change) {
                needs.extend(self.every_segment(sku));
            } else {
                needs.push(Need::Segment(sku.clone(), choices));
            }
        }
        self.require(needs)?;
        for Move { sku, change, .. } in &transfer.moves {
            self.note_freed(|| Resource::Units(sku.clone()), change.stock.max(change.allocated));
            if self.settles(sku, *change) {
                self.to_settle.push(sku.clone());
            }
            let held = match self.meets_shortfall(sku, *change) && change.allocated < 0 {
                true => SegmentSet::NONE,
                false => self.locks.segments(sku),
            };
            let product = self.product_mut(sku);
            if let Some(segment) = (product.able_to(*change) & held).pick(0) {
                let row = &mut product.rows[usize::from(segment)];
                row.counts = row.counts + *change;
                self.write_segments(sku, SegmentSet::only(segment));
            } else {
                self.even_out(sku, *change);
            }
            if let Some(name) = &transfer.allocation
                && let Some(item) = self.write_allocation(name).item_mut(sku)
            {
                item.remaining += change.allocated;
            }
            // Units that are set aside have not been sold.
            if change.stock < 0 && change.allocated == 0 {
                self.note_if_sold_out(sku);
            }
        }
        Ok(())
    }

    fn meets_shortfall(&self, sku: &Sku, change: Counts) -> bool {
        (change.stock > 0 || change.allocated < 0) && self.existing(sku).counts().shortfall > 0
    }

    fn settles(&self, sku: &Sku, change: Counts) -> bool {
        change.stock > 0 && self.existing(sku).counts().shortfall > 0
    }

    fn note_if_sold_out(&mut self, sku: &Sku) {
        let product = self.existing(sku);
        if product.counts().stock == 0 {
            let sellouts = Vec::from_iter(product.sales().map(|sale| (sale.clone(), sku.clone())));
            self.writes.sellouts.extend(sellouts);
        }
    }

    /// For a change to an order that moves no units. It needs some lock all the same, and an instance
    /// of the first release sees that an order has changed only by its stock rows.
    pub(super) fn touch_stock(&mut self, order: &Order) -> Result<(), Stop> {
        let sku = order.items[0].sku.clone();
        let moves = vec![Move { line: sku.clone(), sku, change: Counts::default() }];
        self.move_units(&Transfer { moves, allocation: None }, Vec::new())
    }

    /// Adds `change` to a SKU whose every segment is held. All their versions move, which is also
    /// what fences a change to the SKU's own row.
    pub(super) fn even_out(&mut self, sku: &Sku, change: Counts) {
        let product = self.product_mut(sku);
        product.spread(product.counts() + change);
        let in_use = product.in_use();
        self.write_segments(sku, in_use);
    }
}
