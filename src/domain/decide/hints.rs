//! Guessing a command's footprint from what earlier batches loaded, which spares a sale a second
//! load per batch. A wrong guess costs a round and nothing else.

use std::{
    collections::{HashMap, HashSet},
    sync::Arc,
};

use crate::domain::{
    Action, Cart, Command, Counts, Footprint, Need, NewEntry, Order, OrderId, Part, Phase, Product,
    Read, Reads, SaleName, SegmentSet, Sku, Snapshot, Status, books::reads::Known,
};

const MAX_SKUS: usize = 65_536;
const MAX_HOLDS: usize = 16_384;
const MAX_HOLD_LINES: usize = 8;
/// Loading this many segments, or items of an allocation, costs about as much as one order line does.
const ROWS_PER_LINE: usize = 16;

#[derive(Default)]
pub struct Hints {
    /// Only SKUs that differ from `PLAIN` have an entry.
    skus: HashMap<Sku, SkuHint>,
    /// Recent holds, whose confirms then need no load to find their SKUs.
    holds: HashMap<OrderId, Arc<Order>>,
    sales_with_waiting_entries: HashSet<SaleName>,
}

#[derive(PartialEq)]
struct SkuHint {
    sale: Option<SaleName>,
    uses: Vec<Part>,
    is_limited: bool,
    phase: Phase,
    /// The running waitlists over it, those of them that are not at rest, and those that may have claims.
    waitlists: Vec<SaleName>,
    restless: Vec<SaleName>,
    claiming: Vec<SaleName>,
    segments: u8,
    in_stock: SegmentSet,
    holding: SegmentSet,
}

static PLAIN: SkuHint = SkuHint {
    sale: None,
    uses: Vec::new(),
    is_limited: false,
    phase: Phase::Open,
    waitlists: Vec::new(),
    restless: Vec::new(),
    claiming: Vec::new(),
    segments: 1,
    in_stock: FIRST,
    holding: FIRST,
};
const FIRST: SegmentSet = SegmentSet::only(0);

impl Hints {
    pub fn guess(&self, command: &Command) -> Footprint {
        self.guess_with(command, self)
    }

    pub(super) fn guess_with(&self, command: &Command, known: &dyn Known) -> Footprint {
        let mut reads = Reads { known, all: Vec::new() };
        command.guess_reads(&mut reads);
        let rows = reads.all.iter().map(|read| match read {
            Read::Sku(sku) => ROWS_PER_LINE + usize::from(self.sku(sku).segments - 1),
            Read::Allocation(name) => known.allocation(name).map_or(0, |it| it.items.len()),
            _ => 0,
        });
        let own_lines = match command.bare() {
            Command::Order(id, _) => known.order(*id).map_or(0, Order::width),
            _ => 0,
        };
        Footprint {
            lines: command.lines().max(own_lines).max(rows.sum::<usize>() / ROWS_PER_LINE),
            needs: self.needs(command, known).unwrap_or_default(),
            reads: reads.all,
            ..Footprint::default()
        }
    }

    /// `None` if the command will be refused, which needs no lock, or if there is no telling.
    fn needs(&self, command: &Command, known: &dyn Known) -> Option<Vec<Need>> {
        match command.bare() {
            Command::Buy(purchase) if purchase.allocation.is_none() => {
                self.needs_to_buy(&purchase.cart, purchase.presale)
            }
            Command::Order(id, action) => {
                let order = known.order(*id).filter(|order| action.may_change(order))?;
                let mut needs = match action {
                    Action::Amend { cart, .. } => self.needs_to_buy(cart, order.presale)?,
                    _ => Vec::new(),
                };
                let is_plain = matches!(action, Action::Confirm { .. } | Action::Extend(_))
                    && order.entry_id.is_none();
                for sku in order.items.iter().flat_map(|item| self.with_parts(&item.sku)) {
                    let hint = self.sku(sku);
                    needs.push(Need::Segment(sku.clone(), hint.holding));
                    let lists = if is_plain { &hint.restless } else { &hint.waitlists };
                    needs.extend(lists.iter().map(Need::sale));
                }
                needs.extend(order.allocation.iter().map(Need::allocation));
                Some(needs)
            }
            Command::CreateSku(sku, _) => Some(vec![Need::Segment(sku.clone(), FIRST)]),
            // They come in long runs, in which each wrong guess would cost all the rest a round.
            Command::CreateOrAdjust(_, adjustments) => {
                let sku = &adjustments.each.first()?.sku;
                let hint = self.sku(sku);
                let segments = Need::each_segment(sku, SegmentSet::first(hint.segments));
                Some(segments.chain(hint.waitlists.iter().map(Need::sale)).collect())
            }
            Command::Join(NewEntry { sale, .. }) | Command::Advance(sale, ..) => {
                Some(vec![Need::sale(sale)])
            }
            _ => None,
        }
    }

    fn needs_to_buy(&self, cart: &Cart, presale: bool) -> Option<Vec<Need>> {
        let mut needs = Vec::new();
        for line in cart.skus() {
            let hint = Some(self.sku(line)).filter(|hint| hint.phase.takes_orders(presale))?;
            needs.extend(hint.sale.iter().filter(|_| hint.is_limited).map(Need::sale));
            for sku in self.with_parts(line) {
                let hint = self.sku(sku);
                if hint.in_stock.is_empty() || !hint.claiming.is_empty() {
                    return None;
                }
                needs.push(Need::Segment(sku.clone(), hint.in_stock));
                needs.extend(hint.restless.iter().map(Need::sale));
            }
        }
        Some(needs)
    }

    fn sku(&self, sku: &Sku) -> &SkuHint {
        self.skus.get(sku).unwrap_or(&PLAIN)
    }

    fn with_parts<'a>(&'a self, sku: &'a Sku) -> impl Iterator<Item = &'a Sku> {
        std::iter::once(sku).chain(self.sku(sku).uses.iter().map(|part| &part.sku))
    }

    pub(super) fn learn(&mut self, books: &Snapshot) {
        if self.skus.len() > MAX_SKUS {
            self.skus.clear();
            self.sales_with_waiting_entries.clear();
        }
        for (name, sale) in &books.rows.sales {
            if sale.has_waiting_entries(books.now) {
                self.sales_with_waiting_entries.insert(name.clone());
            } else {
                self.sales_with_waiting_entries.remove(name);
            }
        }
        for (sku, product) in &books.rows.products {
            match SkuHint::of(sku, product, books) {
                hint if hint == PLAIN => self.skus.remove(sku),
                hint => self.skus.insert(sku.clone(), hint),
            };
        }
        if self.holds.len() > MAX_HOLDS {
            self.holds.clear();
        }
        for order in books.rows.orders.values() {
            if order.status == Status::Held && order.width() <= MAX_HOLD_LINES {
                self.holds.insert(order.id, order.clone());
            } else if order.hold_seconds.is_some() {
                self.holds.remove(&order.id);
            }
        }
    }
}

impl SkuHint {
    fn of(sku: &Sku, product: &Product, books: &Snapshot) -> SkuHint {
        let sale = product.sale.as_ref().and_then(|sale| books.rows.sales.get(sale));
        let rules = sale.map(|sale| sale.rules).unwrap_or_default();
        let holding = product.able_to(Counts::held(-1));
        let restless =
            books.waitlists_over(sku).filter(|(_, sale)| sale.has_restless_waitlist(books.now));
        SkuHint {
            sale: product.sale.clone(),
            uses: product.terms.uses.clone(),
            is_limited: rules.per_buyer_limit.is_some(),
            phase: product.terms.phase(&rules, books.now),
            waitlists: books.waitlists_over(sku).map(|(name, _)| name.clone()).collect(),
            restless: restless.map(|(name, _)| name.clone()).collect(),
            claiming: books.claims_on(sku).into_iter().cloned().collect(),
            segments: product.segments,
            in_stock: product.able_to(product.own(Counts::sold(1))),
            holding: if holding.is_empty() { product.in_use() } else { holding },
        }
    }
}

impl Known for Hints {
    fn order(&self, id: OrderId) -> Option<&Order> {
        self.holds.get(&id).map(|order| &**order)
    }

    fn sale_of(&self, sku: &Sku) -> Option<&SaleName> {
        self.sku(sku).sale.as_ref()
    }

    fn parts_of(&self, sku: &Sku) -> &[Part] {
        &self.sku(sku).uses
    }

    fn claims_on(&self, sku: &Sku) -> Vec<&SaleName> {
        self.sku(sku).claiming.iter().collect()
    }

    fn has_waiting_entries(&self, sale: &SaleName) -> bool {
        self.sales_with_waiting_entries.contains(sale)
    }
}
