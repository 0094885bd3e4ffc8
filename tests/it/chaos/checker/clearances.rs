//! Every clearance is the same story, so each must leave the same rows.

use serde_json::{Value, json};

use super::{Breach::*, Checker};
use crate::chaos::clearances::PREFIX;

impl Checker<'_> {
    pub(super) fn every_clearance_ends_alike(&mut self) {
        let end = json!({
            "lamp": {"supplied": 4, "ledger": 4, "stock": 0, "held": 0, "sold": 4, "shortfall": 0},
            "vase": {"supplied": 9, "ledger": 9, "stock": 9, "held": 0, "sold": 0, "shortfall": 0},
        });
        // By their status, their units and whether they have a buyer.
        let orders =
            json!([["cancelled", 5, true], ["confirmed", 3, false], ["confirmed", 1, true]]);
        for (number, told) in self.books.told_in_clearances.iter().enumerate() {
            let stored = &self.books.stories[format!("{PREFIX}{number}")];
            self.require(stored["skus"] == end, Unbalanced, "a clearance's counts", stored);
            self.require(stored["orders"] == orders, Lost, "a clearance's orders", stored);
            self.require(
                stored["entries"] == json!(["closed"]),
                Lost,
                "a clearance's entry",
                stored,
            );
            let is_right =
                told.shortfall == 4 && told.winners <= 1 && told.after_the_end == "sale_ended";
            self.require(is_right, BadAnswer, "what a clearance was told", (number, told));
        }
    }
}

/// For the events of orders and entries, which are the ones that can name a buyer.
pub(super) fn is_of_a_clearance(event: &Value) -> bool {
    let sku = event["items"][0]["sku"].as_str().or(event["sku"].as_str());
    sku.is_some_and(|sku| sku.starts_with(PREFIX))
}
