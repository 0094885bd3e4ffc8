//! The entries that a load picks from a waitlist.

use std::collections::BTreeMap;

use flashstock::internals::domain::{Entry, EntryStatus, Pick, SaleName, Sku};

use super::Store;
use crate::simulator::bugs::Bug;

impl Store {
    pub(super) fn pick(&self, sale: &SaleName, pick: Pick) -> Vec<&Entry> {
        let mut entries = Vec::from_iter(self.entries.values().filter(|it| it.sale == *sale));
        entries.sort_by_key(|entry| entry.rank);
        let most = match pick {
            Pick::Claims if self.bug == Some(Bug::NoClaims) => 0,
            Pick::Claims => {
                self.keep_fitting(&mut entries, 1);
                usize::MAX
            }
            Pick::Turns(most) => {
                if self.bug == Some(Bug::TurnsReversed) {
                    entries.reverse();
                }
                let sale = &self.sales[sale];
                let turns = sale.waitlist.as_ref().unwrap().room(&sale.rules).min(most.into());
                self.keep_fitting(&mut entries, turns);
                turns as usize
            }
            Pick::Unranked(most) => {
                entries.retain(|entry| entry.rank.is_unranked());
                most.into()
            }
            Pick::Waiting(most) => {
                entries.retain(|entry| entry.status == EntryStatus::Waiting);
                entries.sort_by_key(|entry| (&entry.sku, entry.quantity));
                most.into()
            }
        };
        entries.truncate(most);
        entries
    }

    fn keep_fitting(&self, entries: &mut Vec<&Entry>, per_group: i64) {
        let mut kept = BTreeMap::<_, i64>::new();
        entries.retain(|&entry| {
            let (product, rules) = (&self.products[&entry.sku], self.sales[&entry.sale].rules);
            let counted = entry.quantity * product.terms.counts_as;
            let within = |limit: Option<i64>, has| {
                counted == 0 || limit.is_none_or(|it| has + counted <= it)
            };
            let may_have = entry.status == EntryStatus::Waiting
                && product.sale.as_ref() == Some(&entry.sale)
                && !product.terms.archived
                && within(rules.per_order_limit, 0)
                && within(rules.per_buyer_limit, self.total_of(entry));
            let in_stock = self.bounds(&entry.sku).filter_map(|(_, bound)| bound).min().unwrap();
            let kept = kept.entry((&entry.sku, entry.quantity)).or_default();
            let fits = may_have && *kept < per_group.min(in_stock / entry.quantity);
            *kept += i64::from(fits);
            fits
        });
    }

    /// A SKU and its parts, each with how many of the SKU its stock allows.
    pub(super) fn bounds<'a>(
        &'a self,
        sku: &'a Sku,
    ) -> impl Iterator<Item = (&'a Sku, Option<i64>)> {
        let stock =
            |sku: &Sku| self.products[sku].rows.iter().map(|row| row.counts.stock).sum::<i64>();
        let terms = &self.products[sku].terms;
        let parts =
            terms.uses.iter().map(move |part| (&part.sku, Some(stock(&part.sku) / part.quantity)));
        parts.chain([(sku, terms.capped.then(|| stock(sku)))])
    }

    pub(super) fn total_of(&self, entry: &Entry) -> i64 {
        entry.sale_and_buyer().and_then(|total| self.totals.get(&total)).copied().unwrap_or(0)
    }
}
