//! The checker's own books, kept from the changes alone. Every count is worked out from the orders.

use std::collections::{BTreeMap, BTreeSet};

use super::history::{
    Change, Count, Entry, Line, Lines, Listed, Micros, Name, Order, Rules, Status, Sum, Terms,
};

/// As a time at which to count: no hold has lapsed yet.
pub const BEFORE_ANY_LAPSE: Micros = Micros::MIN;

#[derive(Clone, Default)]
pub struct Books {
    pub terms: BTreeMap<Name, Terms>,
    pub listed: BTreeMap<Name, Listed>,
    /// Only SKUs with a cap of their own have a supply.
    supplied: BTreeMap<Name, i64>,
    shortfalls: BTreeMap<Name, i64>,
    pub rules: BTreeMap<Name, Rules>,
    pub orders: BTreeMap<Name, Order>,
    /// What each has set aside, less write-offs.
    pub allocations: BTreeMap<Name, Lines>,
    pub released: BTreeSet<Name>,
    /// Each adjustment has a reason of its own.
    pub reasons: BTreeSet<Name>,
    /// As they arrived, each with whether that was after its sale's opening.
    pub entries: Vec<(Entry, bool)>,
    /// The text that comes before an entry's id in what is hashed.
    pub draws: BTreeMap<Name, String>,
    /// The sales that have run with a waitlist and no opening time.
    has_run: BTreeSet<Name>,
}

impl Books {
    pub fn apply(&mut self, change: &Change, now: Micros) {
        match change {
            Change::NewSku { sku, sale, terms } => {
                self.supplied.extend(terms.opening_stock.map(|stock| (sku.clone(), stock)));
                self.terms.insert(sku.clone(), terms.clone());
                self.listed.insert(sku.clone(), Listed { sale: sale.clone(), archived: false });
            }
            Change::Sku(sku, listed) => drop(self.listed.insert(sku.clone(), listed.clone())),
            Change::Sale(sale, rules) => self.set_rules(sale, *rules),
            Change::Adjusted { reason, lines } => {
                for (sku, delta, shortfall) in lines {
                    self.supplied.entry(sku.clone()).and_modify(|supplied| *supplied += delta);
                    self.shortfalls.insert(sku.clone(), *shortfall);
                }
                self.reasons.insert(reason.clone());
            }
            Change::Settled(sku, units) => {
                for counts in [&mut self.supplied, &mut self.shortfalls] {
                    counts.entry(sku.clone()).and_modify(|count| *count -= units);
                }
            }
            Change::Made { id, purchase, status } => {
                let order = Order {
                    id: id.clone(),
                    reference: purchase.reference.clone(),
                    buyer: purchase.buyer.clone(),
                    lines: self.lines(&purchase.lines, &purchase.allocation),
                    status: *status,
                    presale: purchase.presale,
                    allocation: purchase.allocation.clone(),
                };
                self.orders.insert(id.clone(), order);
                if let Some(entry) = &purchase.entry {
                    self.change_entry(entry, |entry| entry.offer = Some(id.clone()));
                }
            }
            Change::Became(id, status) => {
                self.orders.entry(id.clone()).and_modify(|order| order.status = *status);
            }
            Change::Amended(id, cart) => {
                let Some(lines) = self.orders.get(id).map(|it| self.amended(it, cart)) else {
                    return;
                };
                self.orders.entry(id.clone()).and_modify(|order| order.lines = lines);
            }
            Change::Returned { id, lines, write_off } => {
                let Some(order) = self.orders.get_mut(id) else { return };
                order.lines.iter_mut().for_each(|line| line.returned += units_of(&line.sku, lines));
                if let (true, allocation) = (write_off, order.allocation.clone()) {
                    self.write_off(&self.lines(lines, &None), &allocation);
                }
            }
            Change::Allocated(name, lines) => {
                self.allocations.insert(name.clone(), lines.clone());
            }
            Change::Released(name) => drop(self.released.insert(name.clone())),
            Change::Joined(entry) => {
                self.entries.push((entry.clone(), self.has_opened(&entry.sale, now)));
            }
            Change::Wants(id, line) => self.change_entry(id, |entry| entry.line = line.clone()),
            Change::Turned(id, turn) => self.change_entry(id, |entry| entry.turn = *turn),
            Change::Erased(buyer) => {
                for order in self.orders.values_mut().filter(|it| it.buyer.as_ref() == Some(buyer))
                {
                    (order.buyer, order.reference) = (None, Name::default());
                }
            }
            Change::Drawn { sale, seed, public_value } => {
                self.draws.insert(sale.clone(), format!("{seed}:{public_value}:"));
            }
        }
    }

    fn set_rules(&mut self, sale: &Name, rules: Rules) {
        let terms = |it: Rules| (it.starts, it.waitlist.map(|list| list.waits_for_value));
        let has_entries = self.entries.iter().any(|(entry, _)| entry.sale == *sale);
        if !has_entries && terms(rules) != terms(self.rules(sale)) {
            self.draws.remove(sale);
            self.has_run.remove(sale);
        }
        if rules.waitlist.is_some() && rules.starts.is_none() && !rules.paused {
            self.has_run.insert(sale.clone());
        }
        self.rules.insert(sale.clone(), rules);
    }

    /// Of the sale's waitlist.
    pub fn has_opened(&self, sale: &Name, now: Micros) -> bool {
        self.rules(sale).starts.map_or(self.has_run.contains(sale), |start| start <= now)
    }

    /// A bundle is only ever listed together with its parts.
    pub fn covers(&self, allocation: &Option<Name>, sku: &Name) -> bool {
        let open = allocation.as_ref().filter(|name| !self.released.contains(*name));
        let Some(items) = open.and_then(|name| self.allocations.get(name)) else { return false };
        let is_listed = |sku: &Name| items.iter().any(|(listed, _)| listed == sku);
        match self.uses(sku) {
            [] => is_listed(sku),
            parts => parts.iter().all(|(part, _)| is_listed(part)),
        }
    }

    pub fn entry(&self, id: &Name) -> Option<&Entry> {
        self.entries.iter().map(|(entry, _)| entry).find(|entry| entry.id == *id)
    }

    fn change_entry(&mut self, id: &Name, change: impl Fn(&mut Entry)) {
        self.entries
            .iter_mut()
            .filter(|(entry, _)| entry.id == *id)
            .for_each(|(entry, _)| change(entry));
    }

    fn write_off(&mut self, lines: &[Line], allocation: &Option<Name>) {
        for sku in self.reached(lines) {
            let units = self.units(lines, &sku);
            self.supplied.entry(sku.clone()).and_modify(|supplied| *supplied -= units);
            let left = self.supplied.get(&sku).copied().unwrap_or(0);
            self.shortfalls
                .entry(sku.clone())
                .and_modify(|shortfall| *shortfall = left.min(*shortfall));
            let items = allocation.as_ref().and_then(|name| self.allocations.get_mut(name));
            items.into_iter().flatten().filter(|it| it.0 == sku).for_each(|it| it.1 -= units);
        }
    }

    /// The lines that a cart would have if it were bought now.
    pub fn lines(&self, cart: &[(Name, i64)], allocation: &Option<Name>) -> Vec<Line> {
        let line = |(sku, quantity): &(Name, i64)| {
            let sale = self.listed.get(sku).and_then(|listed| listed.sale.clone());
            let terms = self.terms.get(sku).filter(|_| !self.covers(allocation, sku));
            let counts_as = terms.map_or(0, |terms| terms.counts_as);
            Line { sku: sku.clone(), sale, quantity: *quantity, returned: 0, counts_as }
        };
        cart.iter().map(line).collect()
    }

    /// A line that does not grow keeps the sale that it was bought in.
    pub fn amended(&self, order: &Order, cart: &[(Name, i64)]) -> Vec<Line> {
        let keep = |new: Line| {
            let old = order.lines.iter().find(|old| old.sku == new.sku && !grows(order, &new));
            old.map(|old| Line { quantity: new.quantity, ..old.clone() }).unwrap_or(new)
        };
        self.lines(cart, &order.allocation).into_iter().map(keep).collect()
    }

    pub fn rules(&self, sale: &Name) -> Rules {
        self.rules.get(sale).copied().unwrap_or_default()
    }

    pub fn is_archived(&self, sku: &Name) -> bool {
        self.listed.get(sku).is_some_and(|listed| {
            listed.archived || listed.sale.as_ref().is_some_and(|sale| self.rules(sale).archived)
        })
    }

    pub fn uses(&self, sku: &Name) -> &[(Name, i64)] {
        self.terms.get(sku).map_or(&[], |terms| &terms.uses)
    }

    /// The SKUs of `lines`, and their parts.
    pub fn reached(&self, lines: &[Line]) -> BTreeSet<Name> {
        let parts = lines.iter().flat_map(|line| self.uses(&line.sku)).map(|(part, _)| part);
        lines.iter().map(|line| &line.sku).chain(parts).cloned().collect()
    }

    /// What `lines` take of `sku`, as a line or as a part, less returns.
    pub fn units(&self, lines: &[Line], sku: &Name) -> i64 {
        let each = |line: &Line| i64::from(line.sku == *sku) + units_of(sku, self.uses(&line.sku));
        lines.iter().map(|line| (line.quantity - line.returned) * each(line)).sum()
    }

    /// Stock, held, sold, allocated, supplied and the shortfall. Holds that have lapsed by `now` count as given back.
    pub fn counts(&self, sku: &Name, now: Micros) -> [i64; 6] {
        let (mut held, mut sold) = (0, 0);
        for order in self.live(now) {
            let count = if order.status == Status::Confirmed { &mut sold } else { &mut held };
            *count += self.units(&order.lines, sku);
        }
        let allocated = self.allocations.keys().filter_map(|it| self.left_in(it, sku, now)).sum();
        let supplied = self.supplied.get(sku);
        let stock = supplied.map_or(0, |supplied| supplied - held - sold - allocated);
        [stock, held, sold, allocated, supplied.copied().unwrap_or(0), self.shortfall(sku)]
    }

    pub fn shortfall(&self, sku: &Name) -> i64 {
        self.shortfalls.get(sku).copied().unwrap_or(0)
    }

    /// The units that there really are, in stock or out.
    pub fn real(&self, sku: &Name) -> i64 {
        self.supplied.get(sku).unwrap_or(&0) - self.shortfall(sku)
    }

    /// The units in orders.
    pub fn out(&self, sku: &Name, now: Micros) -> i64 {
        self.live(now).map(|order| self.units(&order.lines, sku)).sum()
    }

    /// How many more real units `count` says that there are.
    pub fn more(&self, sku: &Name, count: Count) -> i64 {
        let stock = self.counts(sku, BEFORE_ANY_LAPSE)[0];
        match count {
            Count::More(units) => units,
            Count::InStock(units) => units - stock + self.shortfall(sku) * units.signum(),
            Count::Supplied(units) => units - self.real(sku),
        }
    }

    /// What an order on `allocation` could take of `sku`. `None` if nothing bounds it.
    pub fn available(&self, sku: &Name, allocation: &Option<Name>, now: Micros) -> Option<i64> {
        let set_aside = allocation.as_ref().and_then(|name| self.left_in(name, sku, now));
        let set_aside = set_aside.map(|left| match self.shortfall(sku) {
            0 => left,
            _ => left.min((self.real(sku) - self.out(sku, now)).max(0)),
        });
        let in_stock = || {
            let stock = self.counts(sku, now)[0];
            stock - self.shortfall(sku).min(stock.max(0))
        };
        set_aside.or_else(|| self.supplied.contains_key(sku).then(in_stock))
    }

    /// For each SKU that the allocation lists.
    pub fn remaining(&self, name: &Name) -> Option<Lines> {
        let left = |sku: &Name| self.left_in(name, sku, BEFORE_ANY_LAPSE).unwrap_or(0);
        Some(self.allocations.get(name)?.iter().map(|(sku, _)| (sku.clone(), left(sku))).collect())
    }

    /// `None` unless the allocation is open and lists `sku`.
    fn left_in(&self, name: &Name, sku: &Name, now: Micros) -> Option<i64> {
        let items = self.allocations.get(name).filter(|_| !self.released.contains(name))?;
        let (_, set_aside) = items.iter().find(|(listed, _)| listed == sku)?;
        let own = self.live(now).filter(|order| order.allocation.as_ref() == Some(name));
        Some(set_aside - own.map(|order| self.units(&order.lines, sku)).sum::<i64>())
    }

    pub fn total(&self, sale: &Name, buyer: &Option<Name>, now: Micros) -> i64 {
        let own = self.live(now).filter(|order| order.buyer == *buyer);
        own.map(|order| counted(&order.lines, sale)).sum()
    }

    /// Those that are not zero.
    pub fn sums(&self) -> BTreeMap<Sum, i64> {
        let mut sums = BTreeMap::new();
        let mut add = |sum, units: i64| *sums.entry(sum).or_default() += units;
        for order in self.orders.values() {
            for sale in BTreeSet::from_iter(order.lines.iter().flat_map(|line| &line.sale)) {
                add(Sum::Orders(sale.clone()), 1);
            }
        }
        for order in self.live(BEFORE_ANY_LAPSE) {
            let sum = if order.status == Status::Confirmed { Sum::Sold } else { Sum::Held };
            for line in &order.lines {
                let Some(sale) = &line.sale else { continue };
                let kept = line.quantity - line.returned;
                add(sum(sale.clone(), line.sku.clone()), kept);
                if let Some(buyer) = &order.buyer {
                    add(Sum::OfBuyer(sale.clone(), buyer.clone()), kept * line.counts_as);
                }
            }
        }
        sums.retain(|_, sum| *sum != 0);
        sums
    }

    fn live(&self, now: Micros) -> impl Iterator<Item = &Order> {
        self.orders.values().filter(move |order| match order.status {
            Status::HeldUntil(end) => now < end,
            status => status == Status::Confirmed,
        })
    }
}

/// What `lines` count against the limits of `sale`.
pub fn counted(lines: &[Line], sale: &Name) -> i64 {
    let own = lines.iter().filter(|line| line.sale.as_ref() == Some(sale));
    own.map(|line| (line.quantity - line.returned) * line.counts_as).sum()
}

/// The units of the order's own line of `sku`, less returns.
pub fn kept(order: &Order, sku: &Name) -> i64 {
    let own = order.lines.iter().filter(|line| line.sku == *sku);
    own.map(|line| line.quantity - line.returned).sum()
}

pub fn grows(order: &Order, line: &Line) -> bool {
    kept(order, &line.sku) < line.quantity
}

pub fn units_of(sku: &Name, cart: &[(Name, i64)]) -> i64 {
    cart.iter().filter(|(name, _)| name == sku).map(|(_, units)| units).sum()
}
