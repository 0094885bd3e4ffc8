//! What an order's lines come to on each SKU that they reach: their own, and their parts.

use std::mem;

use super::books::Books;
use crate::domain::{AllocationName, Counts, Sku};

pub(super) struct Transfer {
    /// One for each SKU.
    pub moves: Vec<Move>,
    /// An open allocation that the units come from or go back to, as far as it lists them.
    pub allocation: Option<AllocationName>,
}

#[derive(Clone)]
pub(super) struct Move {
    pub sku: Sku,
    pub change: Counts,
    /// A line that takes these units, to name in a refusal.
    pub line: Sku,
}

impl Books {
    /// `lines` are distinct SKUs that exist. A part is judged on their sum, so a cart may reach it
    /// through several lines, and an amendment may swap two of its bundles when none of it is left.
    pub(super) fn transfer<'a>(
        &self,
        lines: impl IntoIterator<Item = (&'a Sku, Counts)>,
        allocation: &Option<AllocationName>,
    ) -> Transfer {
        let (mut moves, mut any_parts) = (Vec::new(), false);
        for (line, change) in lines {
            let to = |sku: &Sku, change| Move { sku: sku.clone(), change, line: line.clone() };
            let parts = &self.existing(line).terms.uses;
            moves.push(to(line, change));
            moves.extend(parts.iter().map(|part| to(&part.sku, change.times(part.quantity))));
            any_parts |= !parts.is_empty();
        }
        if any_parts {
            moves = add_up(moves);
        }

        let open = allocation.as_ref().and_then(|name| self.state.allocations.get(name));
        let open = open.filter(|open| open.released_at.is_none());
        let open = open.filter(|_| moves.iter().any(|it| it.change.stock != 0));
        for Move { sku, change, .. } in &mut moves {
            if open.is_some_and(|open| open.item(sku).is_some()) {
                change.allocated = mem::take(&mut change.stock);
            } else if any_parts {
                *change = self.existing(sku).own(*change);
            }
        }
        Transfer { moves, allocation: open.map(|open| open.allocation.clone()) }
    }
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
