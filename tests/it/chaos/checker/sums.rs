//! The database against itself: counts against orders, and buyers against their limit.

use super::{Breach::*, Checker, group};
use crate::chaos::{
    books::Order,
    history::{BUNDLE, CATALOGUE, LIMIT, is_limited, share},
};

impl Checker<'_> {
    pub(super) fn the_books_balance(&mut self) {
        let books = self.books;
        let products = CATALOGUE.iter().map(|product| (product.sku, Some(product.stock)));
        for (sku, opening_stock) in products.chain([(BUNDLE, None)]) {
            let row = books.skus.iter().find(|row| row.sku == sku);
            self.require(row.is_some(), Lost, "a SKU that is gone", sku);
            let Some(row) = row else { continue };
            let ledger = books.adjustments.iter().filter(|entry| entry.sku == sku);
            let adjusted: i64 =
                ledger.clone().filter(|e| e.reason.is_some()).map(|e| e.delta).sum();
            let ordered = |status: &str| -> i64 {
                let orders = books.orders.iter().filter(|order| order.status == status);
                orders.map(|order| kept(order, |line| share(line, sku))).sum()
            };
            let left = row.stock + row.held + row.allocated;
            for (what, stored, recounted) in [
                ("supplied, by the ledger", row.supplied, ledger.map(|entry| entry.delta).sum()),
                ("supplied, by the restocks", row.supplied, opening_stock.unwrap_or(0) + adjusted),
                (
                    "supplied, by the counts",
                    row.supplied,
                    opening_stock.map_or(0, |_| left + row.sold),
                ),
                ("held, by the orders", row.held, ordered("held")),
                ("sold, by the orders", row.sold, ordered("confirmed")),
            ] {
                self.require(stored == recounted, Unbalanced, what, (recounted, row));
            }
            let as_lines: [i64; 2] = ["held", "confirmed"].map(|status| {
                let orders = books.orders.iter().filter(|order| order.status == status);
                orders.map(|order| kept(order, |line| (line == sku).into())).sum()
            });
            let agrees = row.in_sale.is_none_or(|counts| counts == as_lines);
            self.require(agrees, Unbalanced, "its sale's own counts", (as_lines, row));
            self.require(row.lowest >= 0, Unbalanced, "a count below zero", row);
            self.require(left == 0, Undersold, "units left at the end", row);
        }
    }

    /// What it set aside was either sold to its guests or released.
    pub(super) fn every_allocation_is_accounted_for(&mut self) {
        let guests = group(&self.books.orders, |order| order.allocation.as_deref());
        let releases =
            self.events().map(|it| it.1).filter(|it| it["type"] == "allocation.released");
        let releases = group(releases, |event| event["allocation"].as_str());
        for row in &self.books.allocations {
            let name = row.name.as_str();
            let sold = guests.get(name).into_iter().flatten().map(|order| kept(order, |_| 1));
            let released = releases.get(name).into_iter().flatten();
            let units: i64 =
                sold.chain(released.filter_map(|it| it["items"][0]["quantity"].as_i64())).sum();
            self.require(units == row.units, Unbalanced, "sold and released", (units, row));
        }
    }

    pub(super) fn no_limit_is_passed(&mut self) {
        let live = self.books.orders.iter().filter(|o| ["held", "confirmed"].contains(&&*o.status));
        for orders in group(live, |order| Some(&order.buyer)).values() {
            let units: i64 = orders.iter().map(|it| kept(it, |sku| is_limited(sku).into())).sum();
            self.require(units <= LIMIT, OverLimit, "one buyer's orders", orders);
        }
    }
}

fn kept(order: &Order, each: impl Fn(&str) -> i64) -> i64 {
    order.lines.iter().map(|line| (line.quantity - line.returned) * each(&line.sku)).sum()
}
