//! Guessing a command's footprint from what earlier batches loaded, which spares a sale a second
//! load per batch. A wrong guess costs a round and nothing else: `decide` has the last word.

use std::{collections::HashMap, sync::Arc};

use super::{
    Action, Allocation, AllocationName, Cart, Command, Counts, Entry, Footprint, Need, Order,
    OrderId, Part, Product, Read, SaleName, SegmentSet, Sku, Snapshot, Status, footprint::Known,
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
}

#[derive(PartialEq)]
struct SkuHint {
    sale: Option<SaleName>,
    uses: Vec<Part>,
    limited: bool,
    /// The running waitlists over it, each with whether it has claims.
    waitlists: Vec<(SaleName, bool)>,
    /// To ordinary orders, and to presale orders.
    open: [bool; 2],
    segments: u8,
    in_stock: SegmentSet,
    holding: SegmentSet,
}

static PLAIN: SkuHint = SkuHint {
    sale: None,
    uses: Vec::new(),
    limited: false,
    waitlists: Vec::new(),
    open: [true; 2],
    segments: 1,
    in_stock: FIRST,
    holding: FIRST,
};
const FIRST: SegmentSet = SegmentSet::only(0);

impl Hints {
    pub fn guess(&self, command: &Command) -> Footprint {
        self.guess_with(command, self)
    }

    pub(super) fn guess_with(&self, command: &Command, known: &impl Known) -> Footprint {
        let mut reads = Vec::new();
        command.reads(known, |read| reads.push(read));
        let rows = reads.iter().map(|read| match read {
            Read::Sku(sku) => ROWS_PER_LINE + usize::from(self.sku(sku).segments - 1),
            Read::Allocation(name) => known.allocation(name).map_or(0, |it| it.items.len()),
            _ => 0,
        });
        let own_lines = match command.unsigned() {
            Command::Order(id, _) => known.order(*id).map_or(0, Order::width),
            _ => 0,
        };
        let lines = command.lines().max(own_lines).max(rows.sum::<usize>() / ROWS_PER_LINE);
        Footprint {
            lines,
            reads,
            needs: self.needs(command, known).unwrap_or_default(),
            exact: false,
        }
    }

    /// `None` if the command will be refused, which needs no lock, or if there is no telling.
    fn needs(&self, command: &Command, known: &impl Known) -> Option<Vec<Need>> {
        match command.unsigned() {
            Command::Buy(purchase) if purchase.allocation.is_none() => {
                self.needs_to_buy(&purchase.cart, purchase.presale)
            }
            Command::Order(id, action) => {
                let order = known.order(*id).filter(|order| action.may_change(order))?;
                let mut needs = match action {
                    Action::Amend { cart, .. } => self.needs_to_buy(cart, order.presale)?,
                    _ => Vec::new(),
                };
                for sku in order.items.iter().flat_map(|item| self.with_parts(&item.sku)) {
                    let SkuHint { holding, waitlists, .. } = self.sku(sku);
                    needs.push(Need::Segment(sku.clone(), *holding));
                    needs.extend(waitlists.iter().map(|(sale, _)| Need::sale(sale)));
                }
                needs.extend(order.allocation.iter().map(Need::allocation));
                Some(needs)
            }
            Command::CreateSku(sku, _) => Some(vec![Need::Segment(sku.clone(), FIRST)]),
            // They come in long runs, in which each wrong guess would cost all the rest a round.
            Command::CreateOrAdjust(_, adjustments) => {
                let sku = &adjustments.each[0].sku;
                let SkuHint { segments, waitlists, .. } = self.sku(sku);
                let each = (0..*segments).map(|n| Need::Segment(sku.clone(), SegmentSet::only(n)));
                Some(each.chain(waitlists.iter().map(|(sale, _)| Need::sale(sale))).collect())
            }
            Command::Join(entry) => Some(vec![Need::sale(&entry.sale)]),
            _ => None,
        }
    }

    fn needs_to_buy(&self, cart: &Cart, presale: bool) -> Option<Vec<Need>> {
        let mut needs = Vec::new();
        for line in cart.skus() {
            let hint = Some(self.sku(line)).filter(|hint| hint.open[usize::from(presale)])?;
            needs.extend(hint.sale.iter().filter(|_| hint.limited).map(Need::sale));
            for sku in self.with_parts(line) {
                let SkuHint { in_stock, waitlists, .. } = self.sku(sku);
                if in_stock.is_empty()
                    || waitlists.iter().any(|(_, may_have_claims)| *may_have_claims)
                {
                    return None;
                }
                needs.push(Need::Segment(sku.clone(), *in_stock));
                needs.extend(waitlists.iter().map(|(sale, _)| Need::sale(sale)));
            }
        }
        Some(needs)
    }

    fn sku(&self, sku: &Sku) -> &SkuHint {
        self.skus.get(sku).unwrap_or(&PLAIN)
    }

    pub(super) fn learn(&mut self, books: &Snapshot) {
        if self.skus.len() > MAX_SKUS {
            self.skus.clear();
        }
        for (sku, product) in books.products.iter() {
            match product
                .map(|product| SkuHint::of(sku, product, books))
                .filter(|hint| *hint != PLAIN)
            {
                Some(hint) => self.skus.insert(sku.clone(), hint),
                None => self.skus.remove(sku),
            };
        }
        if self.holds.len() > MAX_HOLDS {
            self.holds.clear();
        }
        for order in books.orders.iter().filter_map(|(_, order)| order) {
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
        let sale = product.sale.as_ref().and_then(|sale| books.sales.get(sale));
        let rules = sale.map(|sale| sale.rules).unwrap_or_default();
        let is_open =
            |presale| !product.terms.archived && rules.closed(books.now, presale).is_none();
        let holding = product.able_to(Counts::held(-1));
        let running =
            books.waitlists_over(sku).filter(|(_, it)| it.has_running_waitlist(books.now));
        SkuHint {
            waitlists: running
                .map(|(name, it)| (name.clone(), it.may_have_claims(books.now)))
                .collect(),
            sale: product.sale.clone(),
            uses: product.terms.uses.clone(),
            limited: rules.per_buyer_limit.is_some(),
            open: [false, true].map(is_open),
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

    fn allocation(&self, _: &AllocationName) -> Option<&Allocation> {
        None
    }

    fn sale_of(&self, sku: &Sku) -> Option<&SaleName> {
        self.sku(sku).sale.as_ref()
    }

    fn parts_of(&self, sku: &Sku) -> &[Part] {
        &self.sku(sku).uses
    }

    fn claims_on(&self, sku: &Sku) -> impl Iterator<Item = &SaleName> {
        self.sku(sku)
            .waitlists
            .iter()
            .filter(|(_, may_have_claims)| *may_have_claims)
            .map(|(sale, _)| sale)
    }

    fn entries(&self, _: &Read) -> Vec<&Entry> {
        Vec::new()
    }
}
