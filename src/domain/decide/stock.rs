//! Moving units between stock, held and sold, on as few segments as will do.

use super::{books::Books, stop::Stop};
use crate::domain::{Counts, Holder, Item, Need, Refusal, SegmentSet, Sku};

impl Books {
    pub(super) fn check_stock(&self, items: &[Item]) -> Result<(), Stop> {
        items.iter().try_for_each(|item| self.check_units(&item.sku, item.quantity))
    }

    /// Judges the sum of all segments, held or not.
    pub(super) fn check_units(&self, sku: &Sku, wanted: i64) -> Result<(), Stop> {
        let product = self.product(sku)?;
        let counts @ Counts { stock, held, .. } = product.counts();
        if stock >= wanted {
            return Ok(());
        }
        let state = self.rules(&product.sale).state(counts, self.state.now);
        let refusal = Refusal::InsufficientStock { sku: sku.clone(), stock, wanted, state };
        if stock + held < wanted {
            return Err(refusal.into());
        }
        Err(self.refuse_unless_lapsed(Holder::Sku(sku.clone()), refusal))
    }

    pub(super) fn every_segment(&self, sku: &Sku) -> Result<Vec<Need>, Refusal> {
        let need = |segment| Need::Segment(sku.clone(), SegmentSet::only(segment));
        Ok(self.product(sku)?.in_use().iter().map(need).collect())
    }

    /// Applies `change` to every line or to none. It takes `needs` and, for each line, one segment
    /// that can bear the change alone, or else all of them.
    pub(super) fn move_units(
        &mut self,
        items: &[Item],
        mut needs: Vec<Need>,
        change: impl Fn(&Item) -> Counts,
    ) -> Result<(), Stop> {
        for item in items {
            match self.product(&item.sku)?.able_to(change(item)) {
                SegmentSet::NONE => needs.extend(self.every_segment(&item.sku)?),
                choices => needs.push(Need::Segment(item.sku.clone(), choices)),
            }
        }
        self.require(needs)?;
        for item in items {
            let (held, change) = (self.held.segments(&item.sku), change(item));
            self.note_freed(|| Holder::Sku(item.sku.clone()), change.stock);
            let product = self.product_mut(&item.sku);
            if let Some(segment) = (product.able_to(change) & held).pick(0) {
                let row = &mut product.rows[usize::from(segment)];
                row.counts = row.counts + change;
                self.write_segments(&item.sku, SegmentSet::only(segment));
            } else {
                self.even_out(&item.sku, change);
            }
        }
        Ok(())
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
