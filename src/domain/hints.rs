//! Guessing a command's footprint from what earlier batches loaded, which spares a sale a second
//! load per batch. A wrong guess costs a round and nothing else: `decide` has the last word.

use std::{collections::HashMap, sync::Arc};

use super::{
    Command, Counts, Footprint, Need, Order, OrderId, Product, Read, SaleName, SegmentSet, Sku,
    Snapshot, Status, footprint::Known,
};

const MAX_SKUS: usize = 65_536;
const MAX_HOLDS: usize = 16_384;
const MAX_HOLD_LINES: usize = 4;
/// Loading this many segments costs about as much as one order line does.
const SEGMENTS_PER_LINE: usize = 16;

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
    limited: bool,
    segments: u8,
    /// Empty if a purchase would be refused.
    for_sale: SegmentSet,
    holding: SegmentSet,
}

static PLAIN: SkuHint =
    SkuHint { sale: None, limited: false, segments: 1, for_sale: FIRST, holding: FIRST };
const FIRST: SegmentSet = SegmentSet::only(0);

impl Hints {
    pub fn guess(&self, command: &Command) -> Footprint {
        self.guess_with(command, self)
    }

    pub(super) fn guess_with(&self, command: &Command, known: &impl Known) -> Footprint {
        let mut reads = Vec::new();
        command.reads(known, |read| reads.push(read));
        let (mut lines, mut needs) = (command.lines(), Vec::new());
        match command {
            Command::Buy(purchase) => {
                let skus = purchase.cart.lines().iter().map(|(sku, _)| sku);
                needs = self.needs_to_buy(skus).unwrap_or_default();
            }
            Command::Order(id, action) => {
                let order = known.order(*id);
                lines = lines.max(order.map_or(0, |order| order.items.len()));
                let items = order.filter(|order| action.may_change(order)).map(|o| &o.items);
                let need = |sku: &Sku| Need::Segment(sku.clone(), self.sku(sku).holding);
                needs.extend(items.into_iter().flatten().map(|item| need(&item.sku)));
            }
            Command::CreateSku { sku, .. } => needs.push(Need::Segment(sku.clone(), FIRST)),
            _ => {}
        }
        let segments = reads.iter().map(|read| match read {
            Read::Sku(sku) => usize::from(self.sku(sku).segments - 1),
            _ => 0,
        });
        lines += segments.sum::<usize>() / SEGMENTS_PER_LINE;
        Footprint { lines, reads, needs, exact: false }
    }

    /// `None` if the purchase will be refused, and a refusal needs no lock.
    fn needs_to_buy<'a>(&self, skus: impl Iterator<Item = &'a Sku>) -> Option<Vec<Need>> {
        let mut needs = Vec::new();
        for sku in skus {
            let hint = Some(self.sku(sku)).filter(|hint| !hint.for_sale.is_empty())?;
            needs.push(Need::Segment(sku.clone(), hint.for_sale));
            needs.extend(hint.sale.clone().filter(|_| hint.limited).map(Need::Sale));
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
            match product.map(|product| SkuHint::of(product, books)).filter(|hint| *hint != PLAIN) {
                Some(hint) => self.skus.insert(sku.clone(), hint),
                None => self.skus.remove(sku),
            };
        }
        if self.holds.len() > MAX_HOLDS {
            self.holds.clear();
        }
        for order in books.orders.iter().filter_map(|(_, order)| order) {
            if order.status == Status::Held && order.items.len() <= MAX_HOLD_LINES {
                self.holds.insert(order.id, order.clone());
            } else if order.hold_seconds.is_some() {
                self.holds.remove(&order.id);
            }
        }
    }
}

impl SkuHint {
    fn of(product: &Product, books: &Snapshot) -> SkuHint {
        let sale = product.sale.as_ref().and_then(|sale| books.sales.get(sale));
        let rules = sale.map(|sale| sale.rules).unwrap_or_default();
        let open = rules.closed(books.now).is_none();
        let holding = product.able_to(Counts::held(-1));
        SkuHint {
            sale: product.sale.clone(),
            limited: rules.per_buyer_limit.is_some(),
            segments: product.segments,
            for_sale: if open { product.able_to(Counts::sold(1)) } else { SegmentSet::NONE },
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
}
