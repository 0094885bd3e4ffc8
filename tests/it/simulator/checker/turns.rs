//! Whose turn it is on a list, and what the list keeps from everybody else.
//!
//! No event says that a save is over, or what the order is before the draw. So there may be several
//! readings of a list, and whatever one of them allows is allowed.

use std::collections::BTreeMap;

use sha2::{Digest, Sha256};

use super::{
    books::{BEFORE_ANY_LAPSE, Books, counted},
    history::{Entry, Micros, Name, Turn},
};

/// A choice that nothing but the stock could stand in the way of.
#[derive(Clone)]
pub struct Wish<'a> {
    pub entry: &'a Entry,
    pub choice: &'a (Name, i64),
    needs: Vec<Need>,
}

/// Of a SKU that has a cap.
#[derive(Clone)]
struct Need {
    sku: Name,
    units: i64,
    stock: i64,
    supplied: i64,
}

/// What is found by going down a list.
#[derive(Default)]
pub struct Reading<'a> {
    /// In the list's order, and each entry's best first.
    pub fitting: Vec<Wish<'a>>,
    /// By SKU.
    pub savers: BTreeMap<Name, Saver<'a>>,
}

pub struct Saver<'a> {
    pub entry: &'a Entry,
    is_over: bool,
}

impl Books {
    pub fn entries_of(&self, sale: &Name, turn: Turn) -> impl Iterator<Item = &Entry> {
        let all = self.entries.iter().map(|(entry, _)| entry);
        all.filter(move |it| it.sale == *sale && it.turn == turn)
    }

    pub fn can_make_offers(&self, sale: &Name, now: Micros) -> bool {
        let rules = self.rules(sale);
        let open_offers = self.entries_of(sale, Turn::Offered).count() as i64;
        rules.waitlist.is_some_and(|list| list.max_offers.is_none_or(|most| open_offers < most))
            && self.draws.contains_key(sale)
            && !rules.paused
            && !rules.has_ended(now)
    }

    /// Whether the SKU and the limits allow it, which is what joining checks.
    pub fn may_choose(&self, entry: &Entry, choice: &(Name, i64)) -> bool {
        let rules = self.rules(&entry.sale);
        let lines = self.lines(std::slice::from_ref(choice), &None);
        let counts = counted(&lines, &entry.sale);
        let has = self.total(&entry.sale, &Some(entry.buyer.clone()), BEFORE_ANY_LAPSE);
        let within =
            |limit: Option<i64>, has| counts == 0 || limit.is_none_or(|it| has + counts <= it);
        lines[0].sale.as_ref() == Some(&entry.sale)
            && self.is_orderable(&choice.0)
            && within(rules.order_limit, 0)
            && within(rules.limit, has)
    }

    /// Those of each waiting entry that has any, as they arrived.
    pub fn wishes(&self, sale: &Name) -> Vec<Vec<Wish<'_>>> {
        let each = self.entries_of(sale, Turn::Waiting).map(|entry| {
            let allowed = entry.choices.iter().filter(|choice| self.may_choose(entry, choice));
            Vec::from_iter(allowed.map(|choice| Wish { entry, choice, needs: self.needs(choice) }))
        });
        each.filter(|wishes| !wishes.is_empty()).collect()
    }

    fn needs(&self, choice: &(Name, i64)) -> Vec<Need> {
        let lines = self.lines(std::slice::from_ref(choice), &None);
        let need = |sku: Name| {
            let supplied = *self.supplied.get(&sku)?;
            let stock = self.available(&sku, &None, BEFORE_ANY_LAPSE)?;
            Some(Need { units: self.units(&lines, &sku), stock, supplied, sku })
        };
        self.reached(&lines).into_iter().filter_map(need).collect()
    }

    pub fn readings(&self, sale: &Name, now: Micros) -> Vec<Reading<'_>> {
        let mut wishes = self.wishes(sale);
        let is_saving = self.is_saving(sale);
        let orders = match self.draws.get(sale) {
            Some(drawn_with) => {
                wishes.sort_by_cached_key(|own| self.place(own[0].entry, drawn_with));
                vec![wishes]
            }
            None if is_saving => permutations(wishes),
            None => vec![wishes],
        };
        let mut sets_over = vec![Vec::new()];
        for ((of, sku), (entry, until)) in &self.saves {
            if of == sale && *until <= now {
                let with_it = sets_over.iter().map(|set| [&set[..], &[(sku, entry)]].concat());
                sets_over.extend(Vec::from_iter(with_it));
            }
        }
        let each = orders
            .iter()
            .flat_map(|order| sets_over.iter().map(|over| read(order, over, is_saving)));
        each.collect()
    }

    /// Those who came late follow the rest, as they arrived. Each weight is one more try at a low ticket.
    fn place(&self, entry: &Entry, drawn_with: &str) -> Result<Vec<u8>, usize> {
        let arrival = self.entries.iter().position(|(it, _)| it.id == entry.id).unwrap();
        if self.entries[arrival].1 {
            return Err(arrival);
        }
        let tickets = (1..=entry.weight).map(|n| match n {
            1 => Sha256::digest(format!("{drawn_with}{}", entry.id)),
            _ => Sha256::digest(format!("{drawn_with}{}:{n}", entry.id)),
        });
        Ok(tickets.min().unwrap().to_vec())
    }

    /// What it saves, or else the most that it could take if all who wait were like those who fit.
    pub fn claim(&self, sale: &Name, reading: &Reading, sku: &Name) -> i64 {
        if reading.saves(sku) {
            return self.stock(sku);
        }
        let waiting = self.entries_of(sale, Turn::Waiting).count() as i64;
        let mut by_sku = BTreeMap::new();
        let mut largest = 0;
        for Wish { choice: (wanted, quantity), needs, .. } in &reading.fitting {
            let Some(takes) = needs.iter().find(|it| it.sku == *sku).map(|it| it.units) else {
                continue;
            };
            let in_stock = needs.iter().map(|it| it.stock / (it.units / quantity)).min().unwrap();
            let most = by_sku.entry(wanted).or_insert(0);
            *most = (in_stock.min(waiting * quantity) * takes / quantity).max(*most);
            largest = takes.max(largest);
        }
        by_sku.values().sum::<i64>().min(waiting * largest)
    }
}

impl Wish<'_> {
    pub fn has_stock(&self) -> bool {
        self.needs.iter().all(|it| it.stock >= it.units)
    }

    fn could_save(&self) -> bool {
        self.needs.iter().all(|it| it.stock > 0 && it.supplied >= it.units)
    }
}

impl Reading<'_> {
    fn saves(&self, sku: &Name) -> bool {
        self.savers.get(sku).is_some_and(|saver| !saver.is_over)
    }
}

/// `over` has the SKU and the entry of each save that is over.
fn read<'a>(order: &[Vec<Wish<'a>>], over: &[(&Name, &Name)], is_saving: bool) -> Reading<'a> {
    let mut reading = Reading::default();
    for wishes in order {
        let unsaved = Vec::from_iter(
            wishes.iter().filter(|wish| !wish.needs.iter().any(|it| reading.saves(&it.sku))),
        );
        for wish in unsaved {
            if wish.has_stock() {
                reading.fitting.push(wish.clone());
            } else if is_saving && wish.could_save() {
                for Need { sku, .. } in wish.needs.iter().filter(|it| it.stock < it.units) {
                    let is_over = over.contains(&(sku, &wish.entry.id));
                    reading
                        .savers
                        .entry(sku.clone())
                        .or_insert(Saver { entry: wish.entry, is_over });
                }
            }
        }
    }
    reading
}

fn permutations<T: Clone>(items: Vec<T>) -> Vec<Vec<T>> {
    let mut all = vec![Vec::new()];
    for item in items {
        let with_item = |order: &Vec<T>, place| {
            [&order[..place], std::slice::from_ref(&item), &order[place..]].concat()
        };
        all = all
            .iter()
            .flat_map(|order| (0..=order.len()).map(|place| with_item(order, place)))
            .collect();
    }
    all
}
