//! The entries that a load picks from a waitlist.

use std::collections::BTreeMap;

use flashstock::internals::domain::{
    Entry, Pick, Place, Product, Rank, Rules, Sale, SaleName, Sku,
};

use super::Store;
use crate::simulator::bugs::Bug;

/// An entry that is worth judging.
struct Candidate<'a> {
    entry: &'a Entry,
    /// If not, it could only save units.
    fits: bool,
}

impl Store {
    pub(super) fn pick(&self, name: &SaleName, pick: &Pick) -> Vec<&Entry> {
        let Some(sale) = self.sales.get(name) else { return Vec::new() };
        match pick {
            Pick::Claims(_) if self.bug == Some(Bug::NoClaims) => Vec::new(),
            Pick::Claims(taken) => {
                let candidates = self.candidates(name, taken.as_ref(), 1, false);
                candidates.into_values().map(|it| it.entry).collect()
            }
            Pick::Turns(most) => self.turns(name, sale, (*most).into()),
            Pick::Unranked(most) => self.unranked(name, sale, (*most).into()),
            Pick::Waiting(most) => {
                let first = self.places_in(name).take((*most).into());
                let by_rank = BTreeMap::from_iter(first.map(|it| (it.rank, it.entry_id)));
                by_rank.values().map(|id| &self.entries[id]).collect()
            }
        }
    }

    fn unranked(&self, name: &SaleName, sale: &Sale, most: i64) -> Vec<&Entry> {
        let waits_for_value = sale.rules.waitlist.is_some_and(|list| list.wait_for_value);
        let Some(list) = sale.waitlist.as_ref().filter(|_| waits_for_value) else {
            return Vec::new();
        };
        let numbers = list.ranked + 1..=list.entrants.min(list.ranked + most);
        let is_next = |entry: &&Entry| entry.sale == *name && numbers.contains(&entry.number);
        let mut entries = Vec::from_iter(self.entries.values().filter(is_next));
        entries.sort_by_key(|entry| entry.number);
        entries
    }

    fn turns(&self, name: &SaleName, sale: &Sale, most: i64) -> Vec<&Entry> {
        let room = sale.waitlist.as_ref().map_or(most, |list| list.room(&sale.rules));
        let mut turns_left = room.min(most);
        let mut candidates =
            Vec::from_iter(self.candidates(name, None, turns_left, true).into_values());
        if self.bug == Some(Bug::TurnsReversed) {
            candidates.reverse();
        }
        let mut entries = Vec::new();
        for Candidate { entry, fits } in candidates {
            if turns_left > 0 {
                entries.push(entry);
            }
            turns_left -= i64::from(fits);
        }
        entries
    }

    /// By SKU, quantity, total and rank.
    fn places_in(&self, sale: &SaleName) -> impl Iterator<Item = &Place> {
        self.places.values().filter(move |place| place.sale == *sale)
    }

    /// At most `per_group` for each SKU, quantity and total. With `taken`, only of that SKU and its bundles.
    fn candidates(
        &self,
        name: &SaleName,
        taken: Option<&Sku>,
        per_group: i64,
        skips_saved: bool,
    ) -> BTreeMap<Rank, Candidate<'_>> {
        let sale = &self.sales[name];
        let has_save_seconds = sale.rules.waitlist.is_some_and(|list| list.save_seconds > 0);
        let is_saving = has_save_seconds && self.bug != Some(Bug::SaversUnseen);
        let places = Vec::from_iter(self.places_in(name));
        let mut candidates = BTreeMap::new();
        for group in
            places.chunk_by(|a, b| (&a.sku, a.quantity, a.total) == (&b.sku, b.quantity, b.total))
        {
            let Place { sku, quantity, .. } = group[0];
            let Some(product) = self.products.get(sku) else { continue };
            if product.sale.as_ref() != Some(name)
                || product.terms.archived
                || product.terms.part_only
                || taken.is_some_and(|taken| !takes(sku, product, taken))
            {
                continue;
            }
            let in_stock = self.least(sku, |stock, _, per_unit| stock / per_unit);
            let could_save = is_saving
                && self.least(sku, |stock, _, _| stock) > 0
                && self.least(sku, |_, supplied, per_unit| supplied / per_unit) >= *quantity;
            let fits = *quantity <= in_stock;
            if !fits && !could_save {
                continue;
            }
            let last_rank = first_saver(sale, sku, product).filter(|_| skips_saved && is_saving);
            let worth_judging = group.iter().filter(|place| {
                last_rank.is_none_or(|last| place.rank <= last)
                    && self.is_within_limits(place, product, &sale.rules)
            });
            let mut turns_left = in_stock / quantity + i64::from(is_saving);
            for place in worth_judging.take(per_group as usize) {
                let entry = &self.entries[&place.entry_id];
                candidates.entry(place.rank).or_insert(Candidate { entry, fits }).fits |= fits;
                turns_left -= i64::from(place.is_only);
                if turns_left == 0 {
                    break;
                }
            }
        }
        candidates
    }

    fn is_within_limits(&self, place: &Place, product: &Product, rules: &Rules) -> bool {
        let counted = place.quantity * product.terms.counts_as;
        let total =
            place.buyer.clone().and_then(|buyer| self.totals.get(&(place.sale.clone(), buyer)));
        let within =
            |limit: Option<i64>, has: i64| limit.is_none_or(|limit| has + counted <= limit);
        counted == 0
            || within(rules.per_order_limit, 0)
                && within(rules.per_buyer_limit, place.total.max(*total.unwrap_or(&0)))
    }

    /// Over a SKU's own cap and its parts. `of` is given the stock, the supply, and what one unit takes.
    fn least(&self, sku: &Sku, of: fn(i64, i64, i64) -> i64) -> i64 {
        let terms = &self.products[sku].terms;
        let parts = terms.uses.iter().map(|part| (&part.sku, part.quantity));
        let each = parts.chain(terms.capped.then_some((sku, 1))).map(|(sku, per_unit)| {
            let product = &self.products[sku];
            let stock = product.rows.iter().map(|row| row.counts.stock).sum();
            of(stock, product.supplied, per_unit)
        });
        each.min().expect("a SKU has a cap or parts")
    }
}

fn takes(sku: &Sku, product: &Product, taken: &Sku) -> bool {
    sku == taken || product.terms.uses.iter().any(|part| part.sku == *taken)
}

/// Of the SKU or any of its parts, among the saves that are not over.
fn first_saver(sale: &Sale, sku: &Sku, product: &Product) -> Option<Rank> {
    let saves = sale.waitlist.iter().flat_map(|list| &list.saves);
    saves.filter(|save| !save.is_over && takes(sku, product, &save.sku)).map(|save| save.rank).min()
}
