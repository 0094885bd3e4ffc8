//! The service's values, as the checker's plain ones.

use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};

use flashstock::internals::{
    domain::{
        self, Action, Cart, Command, Digest, Event, EventOrder, Refusal, Reply, Time, Writes,
    },
    scheduler::{Answer, Failure},
};

use super::{checker::history::*, store::Store};

pub fn ask(command: &Command) -> Ask {
    match command {
        Command::Buy(purchase) => Ask::Buy {
            reference: label(&purchase.reference),
            buyer: purchase.buyer.as_ref().map(name),
            lines: cart(&purchase.cart),
        },
        Command::Order(id, action) => Ask::Order(
            name(id),
            match action {
                Action::Confirm { .. } => Act::Confirm,
                Action::Cancel => Act::Cancel,
                Action::Extend(seconds) => Act::Extend(seconds.get() * SECOND),
                Action::Return { cart: lines, .. } => Act::Return(lines.as_ref().map(cart)),
                Action::Expire => Act::Expire,
            },
        ),
        Command::Adjust(adjustment) => Ask::Adjust {
            sku: name(&adjustment.sku),
            reason: label(&adjustment.reason),
            delta: match adjustment.change {
                domain::Change::By(delta) => delta.get(),
                domain::Change::To { stock, expected } => stock.get() - expected.get(),
            },
        },
        Command::CreateSku { sku, .. } | Command::UpdateSku { sku, .. } => Ask::SetSku(name(sku)),
        Command::CreateSale(sale, _) | Command::UpdateSale(sale, _) | Command::Seal(sale) => {
            Ask::SetSale(name(sale))
        }
    }
}

pub fn key(command: &Command) -> Option<u64> {
    let key: Digest = match command {
        Command::Buy(purchase) => purchase.key?,
        Command::Order(_, Action::Return { key, .. }) => (*key)?,
        Command::Adjust(adjustment) => adjustment.key?,
        _ => return None,
    };
    Some(BuildHasherDefault::<DefaultHasher>::default().hash_one(key))
}

pub fn outcome(answer: &Answer) -> Outcome {
    match answer {
        Ok(Reply::Order { order: it, replayed }) => {
            Outcome::Order { order: order(it), replayed: *replayed }
        }
        Ok(Reply::Sku { listing, .. }) => {
            Outcome::Sku { sku: name(&listing.sku), sale: listing.sale.as_ref().map(name) }
        }
        Ok(Reply::Sale(sale, it)) => Outcome::Sale(name(sale), rules(it)),
        Err(Failure::Refused(refusal)) => Outcome::Refused(why(refusal)),
        Err(Failure::Overloaded | Failure::Unavailable) => Outcome::TurnedAway,
        Err(Failure::OutcomeUnknown(_)) => Outcome::Unknown,
        Err(Failure::Rejected) => Outcome::Rejected,
    }
}

fn why(refusal: &Refusal) -> Why {
    match refusal {
        Refusal::InsufficientStock { sku, .. } => Why::Stock(name(sku)),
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
        _ => Why::Other,
    }
}

/// `writes` have just landed in `store`.
pub fn commit(writes: &Writes, store: &Store, now: Micros) -> Commit {
    let counts = |sku: &domain::Sku| {
        let product = &store.products[sku];
        let sum = product.rows.iter().fold(domain::Counts::default(), |sum, row| sum + row.counts);
        (name(sku), [sum.stock, sum.held, sum.sold, product.supplied])
    };
    let orders = writes.new_orders.iter().chain(&writes.changed_orders);
    Commit {
        decided: writes.loaded_at.micros(),
        landed: now,
        changes: writes.events.iter().map(change).collect(),
        counts: writes.outdated().skus.iter().map(counts).collect(),
        orders: orders.filter_map(|written| store.orders.get(&written.id)).map(order).collect(),
    }
}

fn change(event: &Event) -> Change {
    let lines = |it: &EventOrder| it.items.iter().map(|i| (name(&i.sku), i.quantity)).collect();
    let became = |order: &EventOrder, status| Change::Became(name(order.order_id), status);
    let made = |order: &EventOrder, status| Change::Made {
        id: name(order.order_id),
        reference: label(&order.reference),
        buyer: order.buyer.as_ref().map(name),
        lines: lines(order),
        status,
    };
    match event {
        Event::SkuCreated { sku, stock, sale, .. } => {
            Change::Sku { sku: name(sku), sale: sale.as_ref().map(name), opening_stock: *stock }
        }
        Event::SkuUpdated { sku, sale, .. } => {
            Change::Sku { sku: name(sku), sale: sale.as_ref().map(name), opening_stock: 0 }
        }
        Event::SaleCreated { sale, rules: it } | Event::SaleUpdated { sale, rules: it } => {
            Change::Sale(name(sale), rules(it))
        }
        Event::StockAdjusted { sku, delta, reason } => {
            Change::Adjusted { sku: name(sku), reason: label(reason), delta: *delta }
        }
        Event::OrderHeld { order, expires_at } => {
            made(order, Status::HeldUntil(expires_at.micros()))
        }
        Event::OrderConfirmed { order, previous_status: None } => made(order, Status::Confirmed),
        Event::OrderConfirmed { order, .. } => became(order, Status::Confirmed),
        Event::OrderExtended { order, expires_at } => {
            became(order, Status::HeldUntil(expires_at.micros()))
        }
        Event::OrderCancelled { order } => became(order, Status::Cancelled),
        Event::OrderExpired { order } => became(order, Status::Expired),
        Event::OrderReturned { order } => Change::Returned(name(order.order_id), lines(order)),
    }
}

fn order(order: &domain::Order) -> Order {
    let line = |item: &domain::Item| Line {
        sku: name(&item.sku),
        sale: item.sale.as_ref().map(name),
        quantity: item.quantity,
        returned: item.returned,
    };
    Order {
        id: name(order.id),
        reference: label(&order.reference),
        buyer: order.buyer.as_ref().map(name),
        lines: order.items.iter().map(line).collect(),
        status: status(order.status, order.expires_at),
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
    let [starts, ends] = [rules.starts_at, rules.ends_at].map(|at| at.map(Time::micros));
    Rules { limit: rules.per_buyer_limit, starts, ends, paused: rules.paused }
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
