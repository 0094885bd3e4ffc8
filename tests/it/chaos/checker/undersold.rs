//! A refusal for stock is false if the stock cannot have been too low at any moment of the call.
//!
//! The least it can have been is what had surely arrived when the call was sent, less all that may
//! have left by the time it was answered.

use std::{collections::HashSet, time::Duration};

use super::{Breach::Undersold, Checker};
use crate::chaos::{
    books::Line,
    history::{ALLOCATED, CATALOGUE, Product, Purchase, Request, share},
};

/// Running totals of units, by time.
struct Totals(Vec<(Duration, i64)>);

impl Totals {
    fn new(mut moves: Vec<(Duration, i64)>) -> Self {
        moves.sort_unstable();
        for next in 1..moves.len() {
            moves[next].1 += moves[next - 1].1;
        }
        Self(moves)
    }

    fn by(&self, time: Duration) -> i64 {
        self.0[..self.0.partition_point(|(at, _)| *at <= time)].last().map_or(0, |(_, sum)| *sum)
    }
}

impl Checker<'_> {
    pub(super) fn no_refusal_had_stock(&mut self) {
        for Product { sku, stock, .. } in CATALOGUE {
            let (arrived, left) = (self.arrivals(sku), self.departures(sku));
            for call in self.history.iter().filter(|call| call.code() == "insufficient_stock") {
                let wanted = match &call.request {
                    Request::Buy(Purchase { allocation: None, lines, .. })
                    | Request::Amend { lines, .. }
                    | Request::Exchange { lines, .. } => {
                        lines.iter().map(|(line, units)| units * share(line, sku)).sum()
                    }
                    Request::Allocate { units, .. } => *units,
                    _ => continue,
                };
                let named = call.problem().and_then(|problem| problem["sku"].as_str());
                if named.is_some_and(|line| share(line, sku) > 0) {
                    let least = stock + arrived.by(call.sent) - left.by(call.ended);
                    let what = "refused with this many in stock";
                    self.require(wanted > least, Undersold, what, (least, call));
                }
            }
        }
    }

    /// Restocks and returns count from their first 2xx, and all else from its event.
    fn arrivals(&self, wanted: &str) -> Totals {
        let mut keys = HashSet::new();
        let answered = self.history.iter().filter(|call| call.success().is_some());
        let mut moves: Vec<_> = answered
            .filter_map(|call| {
                let (sku, key, units) = match &call.request {
                    Request::Restock { sku, key, delta } => (sku, key, *delta),
                    Request::ReturnOne { sku, key, restock: true, .. } => (sku, key, 1),
                    _ => return None,
                };
                keys.insert(key).then_some((call.ended, units * share(sku, wanted)))
            })
            .collect();
        for (call, event) in self.events() {
            let order = event["order_id"].as_str().and_then(|id| self.orders_by_id.get(id));
            let units = match (event["type"].as_str().unwrap_or_default(), order) {
                ("allocation.released", _) if event["items"][0]["sku"] == wanted => {
                    event["items"][0]["quantity"].as_i64().unwrap_or(0)
                }
                ("order.amended" | "order.exchanged", Some(order)) => {
                    units(&order.first_lines, wanted)
                }
                // A hold that expired and was reacquired counts as never having come back.
                (kind, Some(order))
                    if order.status != "confirmed" && kind == format!("order.{}", order.status) =>
                {
                    units(&order.lines, wanted)
                }
                _ => continue,
            };
            moves.push((call.ended, units));
        }
        Totals::new(moves)
    }

    /// Units count from when they were first asked for.
    fn departures(&self, sku: &str) -> Totals {
        let asked = |subject| {
            self.calls_about(subject).iter().map(|call| call.sent).min().unwrap_or_default()
        };
        let mut moves = Vec::new();
        for order in self.books.orders.iter().filter(|order| order.allocation.is_none()) {
            moves.push((asked(&order.reference), units(order.as_bought(), sku)));
            moves.extend(order.is_amended().then(|| (asked(&order.id), units(&order.lines, sku))));
        }
        let allocations = self.books.allocations.iter().filter(|_| sku == ALLOCATED);
        moves.extend(allocations.map(|allocation| (asked(&allocation.name), allocation.units)));
        Totals::new(moves)
    }
}

fn units(lines: &[Line], sku: &str) -> i64 {
    lines.iter().map(|line| line.quantity * share(&line.sku, sku)).sum()
}
