//! The checker's own books, kept from the changes alone. Every count is worked out from the orders.

use std::collections::{BTreeMap, BTreeSet};

use super::history::{Change, Line, Micros, Name, Order, Rules, Status};

/// As a time at which to count: no hold has lapsed yet.
pub const BEFORE_ANY_LAPSE: Micros = Micros::MIN;

#[derive(Clone, Default)]
pub struct Books {
    pub supplied: BTreeMap<Name, i64>,
    pub sale_of: BTreeMap<Name, Option<Name>>,
    pub rules: BTreeMap<Name, Rules>,
    pub orders: BTreeMap<Name, Order>,
    /// Each adjustment has a reason of its own.
    pub reasons: BTreeSet<Name>,
}

impl Books {
    pub fn apply(&mut self, change: &Change) {
        match change {
            Change::Sku { sku, sale, opening_stock } => {
                *self.supplied.entry(sku.clone()).or_default() += opening_stock;
                self.sale_of.insert(sku.clone(), sale.clone());
            }
            Change::Sale(sale, rules) => drop(self.rules.insert(sale.clone(), *rules)),
            Change::Adjusted { sku, reason, delta } => {
                *self.supplied.entry(sku.clone()).or_default() += delta;
                self.reasons.insert(reason.clone());
            }
            Change::Made { id, reference, buyer, lines, status } => {
                let order = Order {
                    id: id.clone(),
                    reference: reference.clone(),
                    buyer: buyer.clone(),
                    lines: self.lines(lines),
                    status: *status,
                };
                self.orders.insert(id.clone(), order);
            }
            Change::Became(id, status) => {
                self.orders.entry(id.clone()).and_modify(|order| order.status = *status);
            }
            Change::Returned(id, returned) => {
                for line in self.orders.get_mut(id).into_iter().flat_map(|order| &mut order.lines) {
                    line.returned += units_of(&line.sku, returned);
                }
            }
        }
    }

    /// The lines that a cart would have if it were bought now.
    pub fn lines(&self, cart: &[(Name, i64)]) -> Vec<Line> {
        let line = |(sku, quantity): &(Name, i64)| {
            let sale = self.sale_of.get(sku).cloned().flatten();
            Line { sku: sku.clone(), sale, quantity: *quantity, returned: 0 }
        };
        cart.iter().map(line).collect()
    }

    pub fn rules(&self, sale: &Name) -> Rules {
        self.rules.get(sale).copied().unwrap_or_default()
    }

    /// Stock, held, sold and supplied. Holds that have lapsed by `now` count as back in stock.
    pub fn counts(&self, sku: &Name, now: Micros) -> [i64; 4] {
        let (mut held, mut sold) = (0, 0);
        for order in self.live(now) {
            let count = if order.status == Status::Confirmed { &mut sold } else { &mut held };
            *count += kept(&order.lines, |line| line.sku == *sku);
        }
        let supplied = self.supplied.get(sku).copied().unwrap_or(0);
        [supplied - held - sold, held, sold, supplied]
    }

    pub fn stock(&self, sku: &Name, now: Micros) -> i64 {
        self.counts(sku, now)[0]
    }

    pub fn total(&self, sale: &Name, buyer: &Option<Name>, now: Micros) -> i64 {
        let own = self.live(now).filter(|order| order.buyer == *buyer);
        own.map(|order| kept(&order.lines, |line| line.sale.as_ref() == Some(sale))).sum()
    }

    fn live(&self, now: Micros) -> impl Iterator<Item = &Order> {
        self.orders.values().filter(move |order| match order.status {
            Status::HeldUntil(end) => now < end,
            status => status == Status::Confirmed,
        })
    }
}

/// The units of the chosen lines, less returns.
pub fn kept(lines: &[Line], chosen: impl Fn(&Line) -> bool) -> i64 {
    lines.iter().filter(|line| chosen(line)).map(|line| line.quantity - line.returned).sum()
}

pub fn units_of(sku: &Name, cart: &[(Name, i64)]) -> i64 {
    cart.iter().filter(|(name, _)| name == sku).map(|(_, units)| units).sum()
}
