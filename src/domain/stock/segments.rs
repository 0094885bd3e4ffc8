//! Putting a change of a SKU's sums on as few of its segments as will do.

use crate::domain::{Counts, HeldLocks, Need, Product, Segment, SegmentSet, Sku};

/// It takes one segment that can bear the change alone, so that instances commit side by side. If none
/// can, or the change `is_whole`, it takes them all and evens them out. All their versions then move,
/// which is also what fences a change to the SKU's own row.
///
/// Gives the segments that it has written, and adds their locks to `needs`.
pub fn place(
    sku: &Sku,
    before: Option<&Product>,
    after: &mut Product,
    is_whole: bool,
    held: &HeldLocks,
    needs: &mut Vec<Need>,
) -> SegmentSet {
    if let Some(before) = before.filter(|_| !is_whole) {
        let moved = after.counts() - before.counts();
        let able = before.able_to(moved);
        if let Some(chosen) = (able & held.segments(sku)).pick(0).or(able.pick(0)) {
            for ((n, row), old) in (0..).zip(&mut after.rows).zip(&before.rows) {
                row.counts = if n == chosen { old.counts + moved } else { old.counts };
            }
            needs.push(Need::Segment(sku.clone(), able));
            return SegmentSet::only(chosen);
        }
    }
    even_out(after);
    // Nobody else can see a segment before the commit that brings it into use.
    let visible = before.map_or(SegmentSet::only(0), Product::in_use);
    needs.extend(Need::each_segment(sku, visible));
    visible | after.in_use()
}

/// Shares the stock among the segments in use. Of the other counts, only the sums mean anything.
fn even_out(product: &mut Product) {
    let total = product.counts();
    let in_use = i64::from(product.segments);
    product.rows.resize(product.rows.len().max(product.segments.into()), Segment::default());
    for (segment, row) in (0..).zip(&mut product.rows) {
        let share = total.stock / in_use + i64::from(segment < total.stock % in_use);
        row.counts = match segment {
            0 => Counts { stock: share, ..total },
            _ if segment < in_use => Counts { stock: share, ..Counts::default() },
            _ => Counts::default(),
        };
    }
}
