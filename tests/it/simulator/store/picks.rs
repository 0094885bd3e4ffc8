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
    pub(super) fn pick(&self, name: &SaleName, pick: Pick) -> Vec<&Entry> {
        let Some(sale) = self.sales.get(name) else { return Vec::new() };
        let mut entries: Vec<&Entry> = match pick {
            Pick::Claims if self.bug == Some(Bug::NoClaims) => Vec::new(),
            Pick::Claims => {
                self.candidates(name, 1, false).into_values().map(|it| it.entry).collect()
            }
            Pick::Turns(most) => return self.turns(name, sale, most.into()),
            Pick::Unranked(_) => self
                .entries
                .values()
                .filter(|it| it.sale == *name && it.rank.is_unranked())
                .collect(),
            Pick::Waiting(most) => {
                let first = self.places_in(name).take(most.into());
                first.map(|place| &self.entries[&place.entry_id]).collect()
            }
        };
        entries.sort_by_key(|entry| entry.rank);
        entries.dedup_by_key(|entry| entry.id);
        if let Pick::Unranked(most) = pick {
            entries.truncate(most.into());
        }
        entries
    }

    fn turns(&self, name: &SaleName, sale: &Sale, most: i64) -> Vec<&Entry> {
        let room = sale.waitlist.as_ref().map_or(most, |list| list.room(&sale.rules));
        let mut turns_left = room.min(most);
        let mut candidates = Vec::from_iter(self.candidates(name, turns_left, true).into_values());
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

    /// By SKU, quantity and rank.
    fn places_in(&self, sale: &SaleName) -> impl Iterator<Item = &Place> {
        self.places.values().filter(move |place| place.sale == *sale)
    }

    /// At most `per_group` for each SKU and quantity.
    fn candidates(
        &self,
        name: &SaleName,
        per_group: i64,
        skips_saved: bool,
    ) -> BTreeMap<Rank, Candidate<'_>> {
        let sale = &self.sales[name];
        let has_save_seconds = sale.rules.waitlist.is_some_and(|list| list.save_seconds > 0);
        let is_saving = has_save_seconds && self.bug != Some(Bug::SaversUnseen);
        let places = Vec::from_iter(self.places_in(name));
        let mut candidates = BTreeMap::new();
        for group in places.chunk_by(|a, b| (&a.sku, a.quantity) == (&b.sku, b.quantity)) {
            let Place { sku, quantity, .. } = group[0];
            let Some(product) = self.products.get(sku) else { continue };
            if product.sale.as_ref() != Some(name)
                || product.terms.archived
                || product.terms.part_only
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
                && within(rules.per_buyer_limit, *total.unwrap_or(&0))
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

/// Of the SKU or any of its parts, among the saves that are not over.
fn first_saver(sale: &Sale, sku: &Sku, product: &Product) -> Option<Rank> {
    let is_taken =
        |saved: &Sku| saved == sku || product.terms.uses.iter().any(|part| part.sku == *saved);
    let saves = sale.waitlist.iter().flat_map(|list| &list.saves);
    saves.filter(|save| !save.is_over && is_taken(&save.sku)).map(|save| save.rank).min()
}
