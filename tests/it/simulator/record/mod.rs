//! The service's values, as the checker's plain ones.

use std::{
    collections::BTreeMap,
    hash::{BuildHasher, BuildHasherDefault, DefaultHasher},
};

use flashstock::internals::{
    domain::{
        self, Action, Allocation, Cart, Command, Digest, EntryStatus, Event, EventItem, EventOrder,
        Part, Refusal, Reply, Time, Writes,
    },
    scheduler::{Answer, Failure},
};

use super::{checker::history::*, generator::DAMAGED, store::Store};

pub fn ask(command: &Command) -> Ask {
    match command {
        Command::Buy(purchase) => Ask::Buy(Purchase {
            reference: label(&purchase.reference),
            buyer: purchase.buyer.as_ref().map(name),
            lines: cart(&purchase.cart),
            presale: purchase.presale,
            allocation: purchase.allocation.as_ref().map(name),
            entry: None,
        }),
        Command::Order(id, action) => Ask::Order(
            name(id),
            match action {
                Action::Confirm { paid_for, .. } => Act::Confirm(paid_for.as_ref().map(cart)),
                Action::Cancel { is_final } => Act::Cancel { is_final: *is_final },
                Action::Extend(seconds) => Act::Extend(seconds.get() * SECOND),
                Action::Amend { cart: lines, .. } => Act::Amend(cart(lines)),
                Action::Return(it) => {
                    Act::Return { lines: it.cart.as_ref().map(cart), write_off: !it.restock }
                }
                Action::Expire => Act::Expire,
                Action::Exchange(_) => unreachable!("not generated"),
            },
        ),
        // The generator imports only SKUs that exist.
        Command::Adjust(asked) | Command::CreateOrAdjust(_, asked) => Ask::Adjust {
            reason: label(&asked.each[0].reason),
            counts: asked.each.iter().map(|it| (name(&it.sku), count(it.change))).collect(),
            defer: asked.each[0].defer,
        },
        Command::CreateSku(sku, definition) => Ask::SetSku(name(sku), parts(&definition.uses)),
        Command::UpdateSku(sku, _) => Ask::SetSku(name(sku), Vec::new()),
        Command::Allocate(allocation, lines, _) => Ask::Allocate(name(allocation), cart(lines)),
        Command::Release(allocation) => Ask::Release(name(allocation)),
        Command::CreateSale(sale, ..) | Command::UpdateSale(sale, ..) | Command::Seal(sale) => {
            Ask::SetSale(name(sale))
        }
        Command::Join(new) => Ask::Join {
            sale: name(&new.sale),
            buyer: name(&new.buyer),
            line: (name(&new.choices.best().sku), new.choices.best().quantity),
            reference: label(&new.reference),
        },
        Command::ChangeEntry(id, domain::EntryChanges::Single { sku, quantity }) => {
            Ask::ChangeEntry(name(id), sku.as_ref().map(name), quantity.map(|it| it.get()))
        }
        Command::Leave(id) => Ask::Leave(name(id)),
        Command::GiveValue(..) => Ask::GiveValue,
        Command::Advance(..) => Ask::Step,
        Command::Signed(_, command) | Command::ByPass { command, .. } => ask(command),
        _ => unreachable!("not generated"),
    }
}

pub fn pass(command: &Command) -> Option<Pass> {
    let Command::ByPass { buyer, sale, .. } = command else { return None };
    Some(Pass { buyer: name(buyer), sale: name(sale) })
}

pub fn key(command: &Command) -> Option<u64> {
    let key: Digest = match command.bare() {
        Command::Buy(purchase) => purchase.key?,
        Command::Order(_, Action::Amend { key, .. }) => (*key)?,
        Command::Order(_, Action::Return(asked)) => asked.key?,
        Command::Adjust(asked) | Command::CreateOrAdjust(_, asked) => asked.key?,
        _ => return None,
    };
    Some(BuildHasherDefault::<DefaultHasher>::default().hash_one(key))
}

pub fn outcome(answer: &Answer) -> Outcome {
    match answer {
        Ok(Reply::Order { order: it, replayed }) => {
            Outcome::Order { order: order(it), replayed: *replayed }
        }
        Ok(Reply::Adjusted { .. }) => Outcome::Adjusted,
        Ok(Reply::Sku(listing)) => {
            let listed =
                Listed { sale: listing.sale.as_ref().map(name), archived: listing.archived };
            Outcome::Sku { sku: name(&listing.sku), listed }
        }
        Ok(Reply::Sale(sale, it)) => Outcome::Sale(name(sale), rules(it)),
        Ok(Reply::Allocation { allocation: it, .. }) => Outcome::Allocation {
            name: name(&it.allocation),
            remaining: remaining(it),
            is_open: it.released_at.is_none(),
        },
        Ok(Reply::Entry { entry: it, .. }) => Outcome::Entry(entry(it)),
        Ok(Reply::Draw(draw)) => {
            Outcome::Draw { sale: name(&draw.sale), is_drawn: draw.seed.is_some() }
        }
        Ok(Reply::Deleted) => unreachable!("not generated"),
        Err(Failure::Refused(refusal)) => Outcome::Refused(why(refusal)),
        Err(Failure::Overloaded | Failure::Unavailable) => Outcome::TurnedAway,
        Err(Failure::OutcomeUnknown(_)) => Outcome::Unknown,
        Err(Failure::Rejected) => Outcome::Rejected,
    }
}

fn why(refusal: &Refusal) -> Why {
    match refusal {
        Refusal::InsufficientStock { shortage, .. } => Why::Stock(name(&shortage.sku)),
        Refusal::MoreThanSupplied { sku, .. } => Why::MoreThanSupplied(name(sku)),
        Refusal::UnknownAllocation(allocation) => Why::UnknownAllocation(name(allocation)),
        Refusal::Archived(sku) => Why::Archived(name(sku)),
        Refusal::OrderLimitExceeded { sale, limit, .. } => Why::OrderLimit(name(sale), *limit),
        Refusal::BuyerLimitReached { sale, limit, .. } => Why::Limit(name(sale), *limit),
        Refusal::BuyerRequired(sale) => Why::BuyerRequired(name(sale)),
        Refusal::SaleEnded(sale) => Why::Ended(name(sale)),
        Refusal::SalePaused(sale) => Why::Paused(name(sale)),
        Refusal::SaleNotStarted(sale, _) => Why::NotStarted(name(sale)),
        Refusal::UnknownOrder(_) => Why::Status(None),
        Refusal::OrderCancelled => Why::Status(Some(Status::Cancelled)),
        Refusal::OrderConfirmed => Why::Status(Some(Status::Confirmed)),
        Refusal::HoldExpired => Why::Status(Some(Status::Expired)),
        Refusal::OrderNotConfirmed(it) => Why::Status(Some(status(*it, None))),
        Refusal::ReturnExceedsOrder { sku, .. } => Why::NothingToReturn(name(sku)),
        Refusal::WaitlistFirst { sale, .. } => Why::WaitlistFirst(name(sale)),
        Refusal::EntryNotWaiting(it) => Why::NotWaiting(turn(*it)),
        Refusal::OrderChanged => Why::OrderChanged,
        Refusal::EntryExists(id) => Why::EntryExists(name(id)),
        Refusal::OrderInPayment => Why::InPayment,
        Refusal::TakesNoPasses { sale, .. } => Why::TakesNoPasses(name(sale)),
        _ => Why::Other,
    }
}

/// `writes` have just landed in `store`.
pub fn commit(writes: &Writes, store: &Store, now: Micros) -> Commit {
    let counts = |sku: &domain::Sku| {
        let product = &store.products[sku];
        let sum = product.rows.iter().fold(domain::Counts::default(), |sum, row| sum + row.counts);
        (name(sku), [sum.stock, sum.held, sum.sold, sum.allocated, product.supplied, sum.shortfall])
    };
    let left =
        |it: &Allocation| (name(&it.allocation), remaining(&store.allocations[&it.allocation]));
    let orders = writes.new_orders.iter().chain(&writes.changed_orders);
    let entries = writes.new_entries.iter().chain(&writes.changed_entries);
    Commit {
        decided: writes.loaded_at.micros(),
        landed: now,
        changes: by_request(writes.events.iter().filter_map(|event| change(event, store))),
        counts: writes.outdated().skus.iter().map(counts).collect(),
        orders: orders.filter_map(|written| store.orders.get(&written.id)).map(order).collect(),
        allocations: writes.allocations.iter().map(left).collect(),
        entries: entries.map(|written| entry(&store.entries[&written.id])).collect(),
        sums: Some(sums(store)),
    }
}

fn sums(store: &Store) -> BTreeMap<Sum, i64> {
    let mut sums = BTreeMap::new();
    for (sale, orders) in &store.orders_in_sale {
        sums.insert(Sum::Orders(name(sale)), *orders);
    }
    for ((sale, sku), [held, sold]) in &store.sale_counts {
        sums.insert(Sum::Held(name(sale), name(sku)), *held);
        sums.insert(Sum::Sold(name(sale), name(sku)), *sold);
    }
    for ((sale, buyer), units) in &store.totals {
        sums.insert(Sum::OfBuyer(name(sale), name(buyer)), *units);
    }
    sums.retain(|_, sum| *sum != 0);
    sums
}

/// Joins the adjustments of one request.
fn by_request(changes: impl Iterator<Item = Change>) -> Vec<Change> {
    let mut changes = Vec::from_iter(changes);
    changes.dedup_by(|next, first| match (next, first) {
        (Change::Adjusted { reason, lines }, Change::Adjusted { reason: same, lines: all })
            if reason == same =>
        {
            all.append(lines);
            true
        }
        _ => false,
    });
    changes
}

fn count(change: domain::Amount) -> Count {
    match change {
        domain::Amount::By(delta) => Count::More(delta.get()),
        domain::Amount::To { stock, .. } => Count::InStock(stock.get()),
        domain::Amount::Supplied(total) => Count::Supplied(total.get()),
    }
}

fn change(event: &Event, store: &Store) -> Option<Change> {
    let became = |order: &EventOrder, status| Change::Became(name(order.order_id), status);
    let made = |order: &EventOrder, status| {
        let purchase = Purchase {
            reference: label(&order.reference),
            buyer: order.buyer.as_ref().map(name),
            lines: items(&order.items),
            presale: store.orders[&order.order_id].presale,
            allocation: order.allocation.as_ref().map(name),
            entry: store.orders[&order.order_id].entry_id.map(name),
        };
        Change::Made { id: name(order.order_id), purchase, status }
    };
    Some(match event {
        Event::SkuCreated { sku, stock, sale, uses, counts_as, .. } => {
            let terms = Terms { opening_stock: *stock, uses: parts(uses), counts_as: *counts_as };
            Change::NewSku { sku: name(sku), sale: sale.as_ref().map(name), terms }
        }
        Event::SkuUpdated { sku, sale, archived, .. } => {
            Change::Sku(name(sku), Listed { sale: sale.as_ref().map(name), archived: *archived })
        }
        Event::SaleCreated { sale, rules: it } | Event::SaleUpdated { sale, rules: it, .. } => {
            Change::Sale(name(sale), rules(it))
        }
        // The checker works out for itself what a write-off takes from the supply.
        Event::StockAdjusted { reason, .. } if reason.as_deref() == Some(DAMAGED) => return None,
        Event::StockAdjusted { sku, delta, reason, .. }
            if reason.as_deref() == Some("shortfall") =>
        {
            Change::Settled(name(sku), -delta)
        }
        Event::StockAdjusted { sku, delta, shortfall, reason, .. } => {
            Change::Adjusted { reason: label(reason), lines: vec![(name(sku), *delta, *shortfall)] }
        }
        Event::OrderHeld { order, expires_at } => {
            made(order, Status::HeldUntil(expires_at.micros()))
        }
        Event::OrderConfirmed { order, previous_status: None } => made(order, Status::Confirmed),
        Event::OrderConfirmed { order, .. } => became(order, Status::Confirmed),
        Event::OrderExtended { order, expires_at } => {
            became(order, Status::HeldUntil(expires_at.micros()))
        }
        Event::OrderCancelled { order, .. } => became(order, Status::Cancelled),
        Event::OrderExpired { order } => became(order, Status::Expired),
        Event::OrderAmended { order, .. } => {
            Change::Amended(name(order.order_id), items(&order.items))
        }
        Event::OrderReturned { order, reason, .. } => Change::Returned {
            id: name(order.order_id),
            lines: items(&order.items),
            write_off: reason.as_deref() == Some(DAMAGED),
        },
        Event::AllocationCreated { allocation, items: set_aside, .. } => {
            Change::Allocated(name(allocation), items(set_aside))
        }
        Event::AllocationReleased { allocation, .. } => Change::Released(name(allocation)),
        Event::EntryJoined { entry } => Change::Joined(Entry {
            id: name(entry.entry_id),
            sale: name(&entry.sale),
            buyer: label(&entry.buyer),
            line: (name(&entry.sku), entry.quantity),
            reference: label(&entry.reference),
            turn: Turn::Waiting,
            offer: None,
        }),
        Event::EntryChanged { entry, .. } => {
            Change::Wants(name(entry.entry_id), (name(&entry.sku), entry.quantity))
        }
        Event::EntryOffered { entry, .. } => Change::Turned(name(entry.entry_id), Turn::Offered),
        Event::EntryBought { entry } => Change::Turned(name(entry.entry_id), Turn::Bought),
        Event::EntryLapsed { entry } => Change::Turned(name(entry.entry_id), Turn::Lapsed),
        Event::EntryCancelled { entry } => Change::Turned(name(entry.entry_id), Turn::Cancelled),
        Event::EntryClosed { entry } => Change::Turned(name(entry.entry_id), Turn::Closed),
        Event::SaleValueGiven { .. } | Event::BuyerErased { .. } => return None,
        Event::SaleDrawn { draw } => Change::Drawn {
            sale: name(&draw.sale),
            seed: serde_json::json!(draw.seed).as_str()?.into(),
            public_value: label(&draw.public_value),
        },
        _ => unreachable!("not generated"),
    })
}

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
        waitlist: rules
            .waitlist
            .map(|it| Waitlist { max_offers: it.max_offers, waits_for_value: it.wait_for_value }),
    }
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
