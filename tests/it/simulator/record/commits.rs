//! Commits and their events.

use std::collections::BTreeMap;

use flashstock::internals::domain::{self, Allocation, Event, EventOrder, Writes};

use super::{
    choices_in, entry, items, label, listed, name, order, parts, release_at, remaining, rules,
};
use crate::simulator::{checker::history::*, generator::DAMAGED, store::Store};

/// `writes` have just landed in `store`.
pub fn commit(writes: &Writes, store: &Store, now: Micros) -> Commit {
    let counts = |sku: &domain::Sku| {
        let product = store.products.get(sku)?;
        let sum = product.rows.iter().fold(domain::Counts::default(), |sum, row| sum + row.counts);
        let counts =
            [sum.stock, sum.held, sum.sold, sum.allocated, product.supplied, sum.shortfall];
        Some((name(sku), counts))
    };
    let left = |it: &Allocation| {
        Some((name(&it.allocation), remaining(store.allocations.get(&it.allocation)?)))
    };
    let orders = writes.new_orders.iter().chain(&writes.changed_orders);
    let entries = writes.new_entries.iter().chain(&writes.changed_entries);
    Commit {
        decided: writes.loaded_at.micros(),
        landed: now,
        changes: changes(&writes.events, store),
        counts: writes.outdated().skus.iter().filter_map(counts).collect(),
        orders: orders.filter_map(|written| store.orders.get(&written.id)).map(order).collect(),
        allocations: writes.allocations.iter().filter_map(left).collect(),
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

fn changes(events: &[Event], store: &Store) -> Vec<Change> {
    let each = events.iter().enumerate().map(|(n, event)| change(event, events.get(n + 1), store));
    let mut changes = Vec::from_iter(each.flatten());
    // Joins the adjustments of one request.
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

fn is_write_off(event: &Event, why: &str) -> bool {
    matches!(event, Event::StockAdjusted { reason, .. } if reason.as_deref() == Some(why))
}

fn change(event: &Event, next: Option<&Event>, store: &Store) -> Option<Change> {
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
        Event::SkuCreated { sku, stock, sale, uses, counts_as, part_only, .. } => {
            let terms = Terms { opening_stock: *stock, uses: parts(uses), counts_as: *counts_as };
            Change::NewSku { sku: name(sku), listed: listed(sale, false, *part_only), terms }
        }
        Event::SkuUpdated { sku, sale, archived, part_only, .. } => {
            Change::Sku(name(sku), listed(sale, *archived, *part_only))
        }
        Event::SaleCreated { sale, rules: it } | Event::SaleUpdated { sale, rules: it, .. } => {
            Change::Sale(name(sale), rules(it))
        }
        Event::SaleCancelled { sale } => Change::SaleCancelled(name(sale)),
        Event::SkuDeleted { sku } => Change::Deleted(Thing::Sku(name(sku))),
        Event::SaleDeleted { sale } => Change::Deleted(Thing::Sale(name(sale))),
        Event::AllocationDeleted { allocation } => {
            Change::Deleted(Thing::Allocation(name(allocation)))
        }
        // The checker works out for itself what a write-off takes from the supply.
        Event::StockAdjusted { .. }
            if is_write_off(event, DAMAGED) || is_write_off(event, "exchange") =>
        {
            return None;
        }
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
        Event::OrderExchanged { order, .. } => Change::Exchanged {
            id: name(order.order_id),
            lines: items(&order.items),
            buyer: order.buyer.as_ref().map(name),
            write_off: next.is_some_and(|next| is_write_off(next, "exchange")),
        },
        Event::AllocationCreated { allocation, items: set_aside, wave } => {
            Change::Allocated(name(allocation), items(set_aside), release_at(wave))
        }
        Event::AllocationChanged { allocation, items: left, wave, .. } => {
            Change::Reallocated(name(allocation), items(left), release_at(wave))
        }
        Event::AllocationReleased { allocation, .. } => Change::Released(name(allocation)),
        Event::EntryJoined { entry } => Change::Joined(Entry {
            id: name(entry.entry_id),
            sale: name(&entry.sale),
            buyer: label(&entry.buyer),
            line: (name(&entry.sku), entry.quantity),
            choices: choices_in(entry),
            weight: entry.weight.map_or(1, |it| it.get()),
            reference: label(&entry.reference),
            turn: Turn::Waiting,
            offer: None,
        }),
        Event::EntryChanged { entry, .. } => Change::Wants(name(entry.entry_id), choices_in(entry)),
        Event::EntrySaving { entry, saved_sku, saved_until } => Change::Saving {
            entry: name(entry.entry_id),
            sku: name(saved_sku),
            until: saved_until.micros(),
        },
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
    })
}
