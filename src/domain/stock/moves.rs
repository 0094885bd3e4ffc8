//! Moving units between stock, held, sold and allocated.

use crate::domain::{
    Allocation, Counts, Draft, Outlook, Refusal, Resource, Shortage, Sku, SkuCounts, Stop,
    allocations::waves,
};

/// What some lines come to on one SKU.
#[derive(Clone)]
pub struct Move {
    pub sku: Sku,
    pub change: Counts,
    /// A line that takes these units, to name in a refusal.
    pub line: Sku,
}

/// One move for each of the SKUs and their parts. A part is judged on their sum, so a cart may reach
/// it through several lines, and an amendment may swap two of its bundles when none of it is left.
pub fn of_lines<'a>(
    draft: &Draft,
    lines: impl IntoIterator<Item = (&'a Sku, Counts)>,
) -> Result<Vec<Move>, Stop> {
    let mut moves = Vec::new();
    for (line, change) in lines {
        let on = |sku: &Sku, change| Move { sku: sku.clone(), change, line: line.clone() };
        let product = draft.product(line)?;
        moves.push(on(line, product.own(change)));
        moves.extend(
            product.terms.uses.iter().map(|part| on(&part.sku, change.times(part.quantity))),
        );
    }
    let has_parts = moves.iter().any(|it| it.sku != it.line);
    Ok(if has_parts { add_up(moves) } else { moves })
}

fn add_up(mut moves: Vec<Move>) -> Vec<Move> {
    moves.sort_by(|a, b| (&a.sku, a.change.stock).cmp(&(&b.sku, b.change.stock)));
    let sum = |same: &[Move]| {
        let change = same.iter().fold(Counts::default(), |sum, it| sum + it.change);
        // A line that comes to nothing stays, since only a write fences it against its SKU's changes.
        let stays = change != Counts::default() || same.iter().any(|it| it.line == it.sku);
        stays.then(|| Move { change, ..same[0].clone() })
    };
    moves.chunk_by(|a, b| a.sku == b.sku).filter_map(sum).collect()
}

/// `allocation` is where the moves take their allocated units from.
pub fn check_stock(
    draft: &Draft,
    moves: &[Move],
    allocation: Option<&Allocation>,
) -> Result<(), Stop> {
    for Move { sku, change, line } in moves {
        let counts = draft.product(sku)?.counts();
        let source = allocation.filter(|_| change.allocated < 0);
        let (has, wanted) = match source {
            Some(allocation) => (allocation.left_to_order(sku, counts), -change.allocated),
            None => (counts.stock, -change.stock),
        };
        if has >= wanted {
            continue;
        }
        if source.is_none() && counts.allocated > 0 {
            waves::check_none_due(draft, sku)?;
        }
        let allocation = source.map(|it| it.allocation.clone());
        let shortage = Shortage { sku: sku.clone(), allocation, is_closed: false, has, wanted };
        let refusal = insufficient(draft, line, shortage)?;
        return Err(match has + counts.held < wanted {
            true => refusal.into(),
            false => Stop::short_of(Resource::Units(sku.clone()), refusal),
        });
    }
    Ok(())
}

pub fn insufficient(draft: &Draft, line: &Sku, shortage: Shortage) -> Result<Refusal, Stop> {
    let counts = sku_counts(draft, line)?;
    let shown = counts.stock(&draft.rules(&counts.sale)?, draft.now);
    let stock = match shortage.allocation {
        Some(_) => shortage.has / counts.terms.per_unit(line, &shortage.sku),
        None => shown.stock,
    };
    Ok(Refusal::InsufficientStock { sku: shown.sku, stock, state: shown.state, shortage })
}

pub fn make(draft: &mut Draft, moves: &[Move]) -> Result<(), Stop> {
    for Move { sku, change, .. } in moves {
        draft.edit_product(sku)?.add(*change);
    }
    Ok(())
}

pub fn sku_counts(draft: &Draft, sku: &Sku) -> Result<SkuCounts, Stop> {
    let product = draft.product(sku)?;
    let parts = product.terms.uses.iter().map(|part| Ok(draft.product(&part.sku)?.counts()));
    Ok(SkuCounts {
        sku: sku.clone(),
        sale: product.sale.clone(),
        counts: product.counts(),
        terms: product.terms.clone(),
        parts: parts.collect::<Result<_, Stop>>()?,
        outlook: Outlook::default(),
    })
}
