//! A sale's SKUs as a product page shows them, rendered once for all their readers.

use std::{collections::BTreeSet, sync::Arc};

use axum::body::Bytes;
use parking_lot::Mutex;
use serde::{Deserialize, Serialize};

use crate::{
    domain::{Claimed, Phase, Rules, SaleName, SkuCounts, State, Stock, Time},
    store::UnitsInSale,
};

pub(super) const MAX_PAGE_SKUS: usize = 2000;

#[derive(Serialize, Deserialize)]
pub struct Page {
    skus: Vec<(SkuCounts, UnitsInSale)>,
    pub truncated: bool,
    /// The earliest of its SKUs'.
    pub more_at: Option<Time>,
    other_lists: BTreeSet<SaleName>,
    #[serde(skip)]
    rendered: Mutex<Option<Rendering>>,
}

struct Rendering {
    /// Why the sale was closed, if it was. The rules and the time touch every SKU alike.
    state: Option<State>,
    lists: Vec<Arc<Claimed>>,
    json: Bytes,
}

impl Page {
    /// `skus` has one to spare if the sale has more than a page holds.
    pub(super) fn new(mut skus: Vec<(SkuCounts, UnitsInSale)>) -> Page {
        let truncated = skus.len() > MAX_PAGE_SKUS;
        skus.truncate(MAX_PAGE_SKUS);
        let more_at = skus.iter().filter_map(|(sku, _)| sku.more_at()).min();
        let other_lists =
            skus.iter().flat_map(|(sku, _)| sku.outlook.other_lists.clone()).collect();
        Page { skus, truncated, more_at, other_lists, rendered: Mutex::default() }
    }

    /// The sales whose waitlists could stand in the way of a purchase from the page of `sale`.
    pub fn lists_to_ask<'a>(
        &'a self,
        sale: &'a SaleName,
        rules: &Rules,
        now: Time,
    ) -> Vec<&'a SaleName> {
        if rules.phase(now) != Phase::Open {
            return Vec::new();
        }
        self.other_lists.iter().chain(rules.waitlist.map(|_| sale)).collect()
    }

    /// A JSON array of `Stock`, whose `held` and `sold` are the sale's own.
    pub fn skus_json(&self, rules: &Rules, now: Time, lists: Vec<Arc<Claimed>>) -> Bytes {
        let state = rules.phase(now).closed_state();
        let mut rendered = self.rendered.lock();
        rendered.take_if(|last| last.state != state || last.lists != lists);
        let rendering = rendered.get_or_insert_with(|| {
            let shown = |(sku, own): &(SkuCounts, UnitsInSale)| Stock {
                held: own.held + sku.counts.allocated,
                sold: own.sold,
                ..Claimed::mark(sku.stock(rules, now), sku, &lists)
            };
            let skus = Vec::from_iter(self.skus.iter().map(shown));
            let json = serde_json::to_vec(&skus).expect("stock is plain data").into();
            Rendering { state, lists, json }
        });
        rendering.json.clone()
    }
}

#[cfg(test)]
mod tests {
    use serde_json::{Value, json};

    use super::*;
    use crate::domain::{Counts, Outlook, SkuTerms};

    #[test]
    fn readers_share_the_bytes_until_the_sale_opens_pauses_or_ends() {
        let row = |sku: &str, stock| SkuCounts {
            sku: sku.parse().unwrap(),
            sale: None,
            counts: Counts { stock, ..Counts::default() },
            terms: SkuTerms::default(),
            parts: Vec::new(),
            outlook: Outlook::default(),
        };
        let page = Page::new(
            [row("cap", 1), row("hat", 0)].map(|sku| (sku, UnitsInSale::default())).into(),
        );
        let at = |micros| Time::EPOCH.plus_micros(micros);
        let rules = Rules { starts_at: Some(at(10)), ends_at: Some(at(20)), ..Rules::default() };
        let states = |rules, micros| {
            let skus: Value =
                serde_json::from_slice(&page.skus_json(&rules, at(micros), Vec::new())).unwrap();
            json!([skus[0]["state"], skus[1]["state"]])
        };

        let first = page.skus_json(&rules, at(0), Vec::new());
        let second = page.skus_json(&rules, at(9), Vec::new());
        assert_eq!(first.as_ptr(), second.as_ptr());

        assert_eq!(states(rules, 9), json!(["upcoming", "upcoming"]));
        assert_eq!(states(rules, 10), json!(["on_sale", "sold_out"]));
        assert_eq!(states(Rules { paused: true, ..rules }, 11), json!(["paused", "paused"]));
        assert_eq!(states(rules, 19), json!(["on_sale", "sold_out"]));
        assert_eq!(states(rules, 20), json!(["ended", "ended"]));
    }
}
