//! Changing an open allocation: what is left of its SKUs, and the time of its release.

use std::collections::BTreeMap;

use super::{commands, waves};
use crate::domain::{
    Allocation, AllocationName, Counts, Digest, Draft, Event, EventItem, Move, Read, Reads,
    Refusal, Reply, Sku, Stop, Time, Wave, stock::moves,
};

/// Whatever is left out stays as it is.
#[derive(Clone, Debug, Default)]
pub struct AllocationChanges {
    pub remaining: BTreeMap<Sku, i64>,
    pub release_at: Option<Option<Time>>,
    pub announce: Option<bool>,
    pub key: Option<Digest>,
}

impl AllocationChanges {
    /// Its key and its fingerprint. Stored receipts rest on this form, so it cannot change.
    fn receipt(&self, name: &AllocationName) -> Option<(Digest, Digest)> {
        let key = self.key?;
        let release_at = match self.release_at {
            Some(Some(at)) => at.to_string(),
            Some(None) => "never".into(),
            None => String::new(),
        };
        let announce = self.announce.map(|it| it.to_string()).unwrap_or_default();
        let mut parts = vec![name.to_string(), release_at, announce];
        for (sku, units) in &self.remaining {
            parts.extend([sku.to_string(), units.to_string()]);
        }
        Some((key, Digest::of(parts.iter().map(String::as_str))))
    }
}

pub fn reads(reads: &mut Reads, name: &AllocationName, asked: &AllocationChanges) {
    reads.all.extend(asked.key.map(Read::Receipt));
    commands::reads_of_items(reads, name);
    asked.remaining.keys().for_each(|sku| reads.sku_with_parts(sku));
}

pub fn change(
    draft: &mut Draft,
    name: &AllocationName,
    asked: &AllocationChanges,
) -> Result<Reply, Stop> {
    let receipt = asked.receipt(name);
    let replayed = draft.has_receipt(receipt)?;
    waves::check_not_due(draft, name)?;
    let before = draft.allocation(name)?.clone();
    if replayed {
        return Ok(Reply::Allocation { allocation: before, replayed });
    }
    if before.released_at.is_some() {
        return Err(Refusal::AllocationReleased(name.clone()).into());
    }
    waves::check_ahead(draft, asked.release_at.flatten())?;
    let resized = resize(draft, &before, &asked.remaining)?;
    moves::check_stock(draft, &resized, None)?;
    moves::make(draft, &resized)?;

    let wave = Wave {
        release_at: asked.release_at.unwrap_or(before.wave.release_at),
        announce: asked.announce.unwrap_or(before.wave.announce),
    };
    let mut after = Allocation { wave, ..before.clone() };
    resized.iter().for_each(|it| after.add_listed(&it.sku, it.change.allocated));
    if wave != before.wave {
        // Their public entries show the time.
        before.items.iter().try_for_each(|item| draft.edit_product(&item.sku).map(drop))?;
    }
    if after != before {
        let left_in = |allocation: &Allocation| {
            let item = |it: &Move| EventItem {
                sku: it.sku.clone(),
                quantity: allocation.remaining(&it.sku),
            };
            resized.iter().map(item).collect()
        };
        draft.tell(Event::AllocationChanged {
            allocation: name.clone(),
            items: left_in(&after),
            previous_items: left_in(&before),
            wave,
        });
    }
    draft.keep_receipt(receipt);
    draft.change.rows.allocations.insert(name.clone(), after.clone());
    Ok(Reply::Allocation { allocation: after, replayed: false })
}

/// A part follows its bundles, unless it is named itself.
fn resize(
    draft: &Draft,
    allocation: &Allocation,
    remaining: &BTreeMap<Sku, i64>,
) -> Result<Vec<Move>, Stop> {
    let more_of = |sku: &Sku| remaining.get(sku).map(|units| units - allocation.remaining(sku));
    let lines = remaining.keys().map(|sku| (sku, Counts::allocated(more_of(sku).unwrap_or(0))));
    let mut resized = Vec::new();
    for Move { sku, change, line } in moves::of_lines(draft, lines)? {
        // Other orders may have had the parts that a bundle would give back.
        let more = more_of(&sku).unwrap_or(change.allocated.max(-allocation.remaining(&sku)));
        // A bundle's parts are listed with it, or its orders would take them from the stock.
        let comes_with_bundle = change.allocated > 0 && !allocation.lists(&sku);
        if more == 0 && !comes_with_bundle {
            continue;
        }
        // Those units came from the stock, and would go back to the allocation.
        if !allocation.lists(&sku) && allocation.ordered.contains(&sku) {
            let allocation = allocation.allocation.clone();
            return Err(Refusal::OrderedUnlisted { allocation, sku }.into());
        }
        let change = draft.product(&sku)?.own(Counts::allocated(more));
        resized.push(Move { sku, change, line });
    }
    Ok(resized)
}
