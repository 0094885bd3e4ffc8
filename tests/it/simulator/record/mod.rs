//! The service's values, as the checker's plain ones.

mod calls;
mod commits;

use flashstock::internals::domain::{self, Allocation, Cart, EntryStatus, EventItem, Part, Time};

pub use self::{
    calls::{ask, key, outcome, pass},
    commits::commit,
};
use super::checker::history::*;

fn order(order: &domain::Order) -> Order {
    let line = |item: &domain::Item| Line {
        sku: name(&item.sku),
        sale: item.sale.as_ref().map(name),
        quantity: item.quantity,
        returned: item.returned,
        counts_as: item.counts_as,
    };
    Order {
        id: name(order.id),
        reference: order.reference.as_ref().map(name).unwrap_or_default(),
        buyer: order.buyer.as_ref().map(name),
        lines: order.items.iter().map(line).collect(),
        status: status(order.status, order.expires_at),
        presale: order.presale,
        allocation: order.allocation.as_ref().map(name),
    }
}

fn entry(entry: &domain::Entry) -> Entry {
    Entry {
        id: name(entry.id),
        sale: name(&entry.sale),
        buyer: label(&entry.buyer),
        line: (name(&entry.sku), entry.quantity),
        choices: choices(&entry.choices),
        weight: entry.weight.get(),
        reference: label(&entry.reference),
        turn: turn(entry.status),
        offer: entry.order_id.map(name),
    }
}

fn turn(status: EntryStatus) -> Turn {
    match status {
        EntryStatus::Waiting => Turn::Waiting,
        EntryStatus::Offered => Turn::Offered,
        EntryStatus::Bought => Turn::Bought,
        EntryStatus::Lapsed => Turn::Lapsed,
        EntryStatus::Cancelled => Turn::Cancelled,
        EntryStatus::Closed => Turn::Closed,
    }
}

fn status(status: domain::Status, expires_at: Option<Time>) -> Status {
    match status {
        domain::Status::Held => Status::HeldUntil(expires_at.map_or(Micros::MAX, Time::micros)),
        domain::Status::Confirmed => Status::Confirmed,
        domain::Status::Cancelled => Status::Cancelled,
        domain::Status::Expired => Status::Expired,
    }
}

fn rules(rules: &domain::Rules) -> Rules {
    Rules {
        limit: rules.per_buyer_limit,
        order_limit: rules.per_order_limit,
        presale_starts: rules.presale_starts_at.map(Time::micros),
        starts: rules.starts_at.map(Time::micros),
        ends: rules.ends_at.map(Time::micros),
        paused: rules.paused,
        hold: rules.hold_seconds.map(|seconds| seconds * SECOND),
        archived: rules.archived,
        cancelled: rules.cancelled,
        waitlist: rules.waitlist.map(|it| Waitlist {
            max_offers: it.max_offers,
            waits_for_value: it.wait_for_value,
            saves_for: it.save_seconds * SECOND,
        }),
    }
}

fn listed(sale: &Option<domain::SaleName>, archived: bool, part_only: bool) -> Listed {
    Listed { sale: sale.as_ref().map(name), archived, part_only }
}

fn thing(named: &domain::Name) -> Thing {
    match named {
        domain::Name::Sku(sku) => Thing::Sku(name(sku)),
        domain::Name::Sale(sale) => Thing::Sale(name(sale)),
        domain::Name::Allocation(allocation) => Thing::Allocation(name(allocation)),
    }
}

fn release_at(wave: &domain::Wave) -> Option<Micros> {
    wave.release_at.map(Time::micros)
}

fn choices(choices: &[domain::Choice]) -> Lines {
    choices.iter().map(|choice| (name(&choice.sku), choice.quantity)).collect()
}

fn choices_in(entry: &domain::EventEntry) -> Lines {
    entry.choices.as_deref().map_or_else(|| vec![(name(&entry.sku), entry.quantity)], choices)
}

fn remaining(allocation: &Allocation) -> Lines {
    allocation.items.iter().map(|item| (name(&item.sku), item.remaining)).collect()
}

fn parts(uses: &[Part]) -> Lines {
    uses.iter().map(|part| (name(&part.sku), part.quantity)).collect()
}

fn items(items: &[EventItem]) -> Lines {
    items.iter().map(|item| (name(&item.sku), item.quantity)).collect()
}

fn cart(cart: &Cart) -> Lines {
    cart.lines().iter().map(|(sku, quantity)| (name(sku), *quantity)).collect()
}

fn name(it: impl ToString) -> Name {
    it.to_string().into()
}

fn label(text: &Option<impl ToString>) -> Name {
    text.as_ref().expect("the generator labels purchases and adjustments").to_string().into()
}
