//! The database against itself: counts against orders, and buyers against their limit.

use super::{Breach::*, Checker, group};
use crate::chaos::{
    books::Order,
    history::{CATALOGUE, LIMIT},
};

impl Checker<'_> {
    pub(super) fn the_books_balance(&mut self) {
        let books = self.books;
        for product in CATALOGUE {
            let row = books.skus.iter().find(|row| row.sku == product.sku);
            self.require(row.is_some(), Lost, "a SKU that is gone", product.sku);
            let Some(row) = row else { continue };
            let ledger = books.adjustments.iter().filter(|entry| entry.sku == row.sku);
            let restocked: i64 =
                ledger.clone().filter(|e| e.reason.is_some()).map(|e| e.delta).sum();
            let ordered = |status: &str| -> i64 {
                let orders = books.orders.iter().filter(|order| order.status == status);
                orders.map(|order| kept(order, |sku| sku == row.sku)).sum()
            };
            for (what, stored, recounted) in [
                ("supplied, by the ledger", row.supplied, ledger.map(|entry| entry.delta).sum()),
                ("supplied, by the restocks", row.supplied, product.stock + restocked),
                ("supplied, by the counts", row.supplied, row.stock + row.held + row.sold),
                ("held, by the orders", row.held, ordered("held")),
                ("sold, by the orders", row.sold, ordered("confirmed")),
            ] {
                self.require(stored == recounted, Unbalanced, what, (recounted, row));
            }
            self.require(row.lowest >= 0, Unbalanced, "a count below zero", row);
            self.require(row.stock + row.held == 0, Undersold, "units left at the end", row);
        }
    }

    pub(super) fn no_limit_is_passed(&mut self) {
        let limited = |sku: &str| CATALOGUE.iter().any(|p| p.limited && p.sku == sku);
        let live = self.books.orders.iter().filter(|o| ["held", "confirmed"].contains(&&*o.status));
        for orders in group(live, |order| Some(&order.buyer)).values() {
            let units: i64 = orders.iter().map(|order| kept(order, limited)).sum();
            self.require(units <= LIMIT, OverLimit, "one buyer's orders", orders);
        }
    }
}

fn kept(order: &Order, counts: impl Fn(&str) -> bool) -> i64 {
    order.lines.iter().filter(|line| counts(&line.sku)).map(|l| l.quantity - l.returned).sum()
}
