//! The contract at its plainest: one command at a time, no segments, no locks, counts added up afresh.

mod admin;
mod admission;
mod allocations;
mod counts;
mod deletion;
mod exchange;
mod orders;
mod supply;

use std::collections::{BTreeMap, BTreeSet, HashMap};

use crate::domain::*;

/// What a caller can tell from an answer.
#[derive(Debug, PartialEq)]
pub enum Seen {
    /// The lines are (SKU, quantity, returned), and the time is the hold's end.
    Order(OrderId, Status, Vec<(Sku, i64, i64)>, Option<Time>, bool),
    /// Stock, held, sold and the shortfall as they are shown, and the sale and segments.
    Sku([i64; 4], Option<SaleName>, i64),
    Adjusted(Vec<Seen>, bool),
    Sale(Rules),
    Allocation,
    Deleted,
    Refused(String),
}

impl Seen {
    pub fn of(answer: &Result<Reply, Refusal>) -> Seen {
        match answer {
            Ok(Reply::Order { order, replayed }) => {
                let lines = order.items.iter().map(|i| (i.sku.clone(), i.quantity, i.returned));
                Seen::Order(order.id, order.status, lines.collect(), order.expires_at, *replayed)
            }
            Ok(Reply::Sku(listing)) => Seen::listed(listing),
            Ok(Reply::Adjusted { listings, replayed }) => {
                Seen::Adjusted(listings.iter().map(Seen::listed).collect(), *replayed)
            }
            Ok(Reply::Sale(_, rules)) => Seen::Sale(*rules),
            Ok(Reply::Deleted) => Seen::Deleted,
            Ok(Reply::Allocation { .. }) => Seen::Allocation,
            Ok(Reply::Entry { .. } | Reply::Draw(_)) => {
                unreachable!("the simulator has the waitlists")
            }
            Err(refusal) => Seen::Refused(
                format!("{refusal:?}").chars().take_while(|c| c.is_alphabetic()).collect(),
            ),
        }
    }

    fn listed(it: &Listing) -> Seen {
        Seen::Sku([it.stock, it.held, it.sold, it.shortfall], it.sale.clone(), it.segments.into())
    }

    pub fn order_id(&self) -> Option<OrderId> {
        if let Seen::Order(id, ..) = self { Some(*id) } else { None }
    }
}

type Verdict = Result<Seen, &'static str>;

#[derive(Clone, PartialEq)]
struct Stocked {
    supplied: Option<i64>,
    shortfall: i64,
    sale: Option<SaleName>,
    segments: i64,
    uses: Vec<Part>,
    counts_as: i64,
    archived: bool,
    part_only: bool,
}

struct SetAside {
    units: BTreeMap<Sku, i64>,
    open: bool,
    /// Every SKU that its orders have had.
    ordered: BTreeSet<Sku>,
}

#[derive(Clone)]
struct Placed {
    id: OrderId,
    /// With the buyer that it has now.
    asked: Purchase,
    first_buyer: Option<Buyer>,
    exchanged: bool,
    status: Status,
    items: Vec<Item>,
    created: i64,
    ends: Option<i64>,
    extended: bool,
}

#[derive(Default)]
pub struct Model {
    /// In seconds.
    pub now: i64,
    pub events: Vec<EventKind>,
    skus: BTreeMap<Sku, Stocked>,
    sales: BTreeMap<SaleName, Rules>,
    allocations: BTreeMap<AllocationName, SetAside>,
    orders: Vec<Placed>,
    receipts: HashMap<Digest, String>,
    /// The SKUs and sales that a stored order has had.
    ordered: BTreeSet<Name>,
}

impl Model {
    /// Ids are random, so a new order takes the one that `decide` gave it.
    pub fn apply(&mut self, command: &Command, new_id: Option<OrderId>) -> Seen {
        let verdict = match command {
            Command::Buy(purchase) => self.buy(purchase, new_id),
            Command::Order(id, action) => self.act(*id, action),
            Command::Seal(sale) => Ok(Seen::Sale(self.sales[sale])),
            Command::Allocate(name, cart, _) => self.allocate(name, cart),
            Command::ChangeAllocation(name, asked) => self.resize(name, asked),
            Command::Release(name) => self.release(name),
            Command::Delete(name) => self.delete(name),
            _ => self.administer(command),
        };
        self.settle();
        self.note_guests();
        verdict.unwrap_or_else(|refusal| Seen::Refused(refusal.into()))
    }

    fn is_repeat(&self, key: Option<Digest>, request: &str) -> Result<bool, &'static str> {
        let first = key.and_then(|key| self.receipts.get(&key));
        refuse_if(first.is_some_and(|first| first != request), "KeyReused")?;
        Ok(first.is_some())
    }
}

fn refuse_if(condition: bool, refusal: &'static str) -> Result<(), &'static str> {
    if condition { Err(refusal) } else { Ok(()) }
}
