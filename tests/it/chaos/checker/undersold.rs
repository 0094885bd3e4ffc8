//! A refusal for stock is false if the stock cannot have been too low at any moment of the call.
//!
//! The least it can have been is what had surely arrived when the call was sent, less all that may
//! have left by the time it was answered.

use std::{collections::HashSet, time::Duration};

use super::{Breach::Undersold, Checker};
use crate::chaos::history::{CATALOGUE, Request};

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
        for product in CATALOGUE {
            let (arrived, left) = (self.arrivals(product.sku), self.departures(product.sku));
            for call in self.history.iter().filter(|call| call.code() == "insufficient_stock") {
                let Request::Buy(purchase) = &call.request else { continue };
                if call.problem().is_some_and(|problem| problem["sku"] == product.sku) {
                    let least = product.stock + arrived.by(call.sent) - left.by(call.ended);
                    let short = |&(sku, wanted): &(&str, i64)| sku == product.sku && wanted > least;
                    let short = purchase.lines.iter().any(short);
                    self.require(
                        short,
                        Undersold,
                        "refused with this many in stock",
                        (least, call),
                    );
                }
            }
        }
    }

    /// Restocks and returns count from their first 2xx, and released holds from their event.
    fn arrivals(&self, wanted: &str) -> Totals {
        let mut keys = HashSet::new();
        let answered = self.history.iter().filter(|call| call.success().is_some());
        let mut moves: Vec<_> = answered
            .filter_map(|call| {
                let (sku, key, units) = match &call.request {
                    Request::Restock { sku, key, delta } => (sku, key, *delta),
                    Request::ReturnOne { sku, key, .. } => (sku, key, 1),
                    _ => return None,
                };
                (*sku == wanted && keys.insert(key)).then_some((call.ended, units))
            })
            .collect();
        for (call, event) in self.events() {
            let order = event["order_id"].as_str().and_then(|id| self.orders_by_id.get(id));
            // A hold that expired and was reacquired counts as never having come back.
            let released = order.filter(|order| {
                order.status != "confirmed" && event["type"] == format!("order.{}", order.status)
            });
            let lines = released.iter().flat_map(|order| &order.lines);
            moves.extend(lines.filter(|l| l.sku == wanted).map(|line| (call.ended, line.quantity)));
        }
        Totals::new(moves)
    }

    /// An order counts from when it was first sent.
    fn departures(&self, sku: &str) -> Totals {
        let moves = self.books.orders.iter().flat_map(|order| {
            let sent = self.calls_about(&order.reference).iter().map(|call| call.sent).min();
            let lines = order.lines.iter().filter(|line| line.sku == sku);
            lines.map(move |line| (sent.unwrap_or_default(), line.quantity))
        });
        Totals::new(moves.collect())
    }
}
