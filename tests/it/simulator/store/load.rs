//! The load: a line for each table.

use std::collections::BTreeSet;

use flashstock::internals::domain::{
    AllocationItem, Entry, Found, Order, OrderId, Pick, Resource, SaleName, Scope, Sku, Snapshot,
    Time, TooWide,
};

use super::Store;
use crate::simulator::bugs::Bug;

impl Store {
    pub fn load(&self, scope: Scope, now: Time) -> Snapshot {
        let picks = found(&scope.picks, |(sale, pick)| Some(self.pick(sale, pick)));
        let mut entries = Vec::from_iter(self.entries.values().filter(|it| {
            let is_asked =
                || it.sale_and_buyer().is_some_and(|it| scope.live_entries.contains(&it));
            scope.entry_ids.contains(&it.id) || it.status.is_live() && is_asked()
        }));
        entries.extend(picks.iter().flat_map(|(_, picked)| picked));
        let fitting =
            picks.iter().filter(|((_, pick), _)| matches!(pick, Pick::Claims(_) | Pick::Turns(_)));
        let fitting: Vec<&Entry> = fitting.flat_map(|(_, picked)| picked.clone()).collect();
        let mut totals = found(&scope.totals, |total| self.totals.get(total).copied());
        totals.extend(
            fitting.iter().filter_map(|it| Some((it.sale_and_buyer()?, self.total_of(it)))),
        );
        totals.retain(|((sale, _), _)| {
            self.sales.get(sale).is_some_and(|it| it.rules.per_buyer_limit.is_some())
        });

        let choices = fitting.iter().flat_map(|entry| entry.choices.iter());
        let wanted = choices.flat_map(|choice| self.with_parts(&choice.sku));
        let products =
            found(scope.skus.iter().chain(wanted), |sku| self.products.get(sku).cloned());
        let sales = scope.sales.iter().chain(products.iter().flat_map(|(_, it)| it.sales()));
        let sales = sales.chain(entries.iter().map(|entry| &entry.sale));
        let ids =
            |(pick, picked): (_, Vec<&Entry>)| (pick, picked.iter().map(|it| it.id).collect());
        let (orders, too_wide) = self.read_orders(&scope);
        let is_loaded = |item: &AllocationItem| products.iter().any(|(sku, _)| *sku == item.sku);
        let any_allocated =
            products.iter().flat_map(|(_, it)| &it.rows).any(|row| row.counts.allocated > 0);
        let sees_due = any_allocated && self.bug != Some(Bug::WavesUnseen);
        let due = self.due_allocations(now).filter(|it| sees_due && it.items.iter().any(is_loaded));
        let named = scope.allocations.iter().flat_map(|it| self.allocations.get(it));
        let allocations = named.chain(due).cloned().collect();
        let mut found = Found {
            sales: found(sales, |sale| self.sales.get(sale).cloned()),
            products,
            allocations,
            orders,
            too_wide,
            receipts: found(&scope.receipts, |key| self.receipts.get(key).copied()),
            totals,
            entries: entries.into_iter().cloned().collect(),
            picks: picks.into_iter().map(ids).collect(),
            lapsed: found(&scope.lapsed, |resource| self.read_lapsed(resource, now)),
            any_lapsed: self.lapsed(now).next().is_some(),
            uses: found(&scope.uses, |name| self.use_of(name)),
            parts: found(&scope.parts, |sale| Some(self.parts_in(sale))),
        };
        match self.bug {
            Some(Bug::NoSeal) => {
                found.sales.iter_mut().for_each(|(_, sale)| sale.sealed_at = sale.rules.ends_at);
            }
            Some(Bug::LapsedHoldsCount) => found.any_lapsed = false,
            Some(Bug::PartsUnseen) => found.parts.clear(),
            Some(Bug::ShortfallUnseen) => {
                let rows = found.products.iter_mut().flat_map(|(_, product)| &mut product.rows);
                rows.for_each(|row| row.counts.shortfall = 0);
            }
            _ => {}
        }
        Snapshot::new(scope, now, found)
    }

    fn with_parts<'a>(&'a self, sku: &'a Sku) -> impl Iterator<Item = &'a Sku> {
        let parts = self.products.get(sku).into_iter().flat_map(|it| &it.terms.uses);
        parts.map(|part| &part.sku).chain([sku])
    }

    fn parts_in(&self, sale: &SaleName) -> Vec<Sku> {
        let members = self.products.values().filter(|it| it.sale.as_ref() == Some(sale));
        let parts = members.flat_map(|it| &it.terms.uses).map(|part| part.sku.clone());
        BTreeSet::from_iter(parts).into_iter().collect()
    }

    fn total_of(&self, entry: &Entry) -> i64 {
        entry.sale_and_buyer().and_then(|total| self.totals.get(&total)).copied().unwrap_or(0)
    }

    /// The narrowest first, as far as the scope's lines go, and the widths of the rest.
    fn read_orders(&self, scope: &Scope) -> (Vec<Order>, Vec<TooWide>) {
        let keyed = scope.order_keys.iter().filter_map(|key| self.order_keys.get(key));
        let ids = BTreeSet::from_iter(scope.order_ids.iter().chain(keyed));
        let mut orders = Vec::from_iter(ids.into_iter().filter_map(|id| self.orders.get(id)));
        orders.sort_by_key(|order| order.width());
        let mut lines = 0;
        let (read, left): (Vec<_>, Vec<_>) = orders.into_iter().partition(|order| {
            lines += order.width();
            lines <= scope.max_order_lines
        });
        let left = left.iter().map(|it| TooWide { id: it.id, key: it.key, lines: it.width() });
        (read.into_iter().cloned().collect(), left.collect())
    }

    fn read_lapsed(&self, resource: &Resource, now: Time) -> Option<Vec<OrderId>> {
        let holds = self.lapsed(now).filter(|hold| match resource {
            Resource::Units(sku) => {
                hold.items.iter().flat_map(|item| self.with_parts(&item.sku)).any(|it| it == sku)
            }
            Resource::Limit(sale, buyer) => {
                hold.buyer.as_ref() == Some(buyer)
                    && hold.items.iter().any(|item| item.sale.as_ref() == Some(sale))
            }
        });
        let ids = Vec::from_iter(holds.map(|hold| hold.id).take(Scope::MAX_LAPSED));
        Some(ids).filter(|ids| !ids.is_empty())
    }
}

fn found<'a, K: Clone + 'a, V>(
    asked: impl IntoIterator<Item = &'a K>,
    read: impl Fn(&K) -> Option<V>,
) -> Vec<(K, V)> {
    asked.into_iter().filter_map(|name| Some((name.clone(), read(name)?))).collect()
}
