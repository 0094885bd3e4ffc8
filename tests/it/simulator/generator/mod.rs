//! What shoppers and operators ask for. There are few names and little stock, so that they collide.

mod adjustments;
mod passes;
mod waitlists;

use std::{fmt::Debug, str::FromStr};

use flashstock::internals::domain::*;
use rand::{Rng, rngs::StdRng, seq::IndexedRandom};
use serde::de::DeserializeOwned;

pub use self::waitlists::WAITLIST_MOVES;

/// The last of each is not there at the start.
pub const SKUS: [&str; 7] = ["small", "large", "mug", "cap", "kit", "family", "late"];
const ALLOCATIONS: [&str; 3] = ["press", "band", "crew"];
const SALES: [&str; 3] = ["drop", "gig", "encore"];
const BUYERS: [&str; 5] = ["ann", "bob", "cy", "di", "ed"];
/// The reason of every write-off by a return.
pub const DAMAGED: &str = "damaged";

/// Makes requests, each of one or more commands, that are sent to one instance close together.
pub type Move = fn(&mut Generator) -> Vec<Vec<Command>>;

/// With their weights.
pub const MOVES: &[(Move, u32)] = &[
    (Generator::buy, 30),
    (Generator::buy_many, 5),
    (Generator::buy_allocated, 5),
    (Generator::swap, 5),
    (Generator::buy_by_pass, 6),
    (Generator::act_by_pass, 6),
    (Generator::change_and_take, 4),
    (Generator::act_on_hold, 20),
    (Generator::amend, 10),
    (Generator::take_back, 8),
    (Generator::allocate, 2),
    (Generator::release, 1),
    (Generator::adjust, 10),
    (Generator::recount, 4),
    (Generator::adjust_two, 2),
    (Generator::create_sku, 1),
    (Generator::update_sku, 2),
    (Generator::create_sale, 1),
    (Generator::change_rules, 3),
    (Generator::end_soon, 2),
    (Generator::seal, 1),
];

pub struct Generator {
    pub random: StdRng,
    pub now: Time,
    /// The orders that answers have named, oldest first.
    pub orders: Vec<OrderId>,
    /// Those of them that were last seen held, with their buyers.
    pub holds: Vec<(OrderId, Option<Buyer>)>,
    pub entries: Vec<EntryId>,
    has_waitlists: bool,
    labels: u32,
    keys: u32,
}

impl Generator {
    pub fn new(random: StdRng, has_waitlists: bool) -> Generator {
        let (orders, holds, entries, labels, keys) = Default::default();
        Generator { random, now: Time::EPOCH, orders, holds, entries, has_waitlists, labels, keys }
    }

    /// The first two SKUs share a limit, the third is in a sale without one, the fourth in none.
    /// Two bundles share the third: one with a cap of its own, and one that counts twice.
    pub fn catalogue(&mut self) -> Vec<Command> {
        let [small, large, mug, cap, kit, family, _] = SKUS;
        let [drop, gig, _] = SALES;
        let part = |sku, quantity| Part { sku: text(sku), quantity };
        let limited = RulesPatch {
            per_buyer_limit: Some(Some(self.number(1, 4))),
            hold_seconds: Some(Some(self.number(1, 2))),
            ..RulesPatch::default()
        };
        let limited = if self.has_waitlists { self.with_raffle(limited) } else { limited };
        let uncapped = Definition { stock: None, counts_as: 2, ..self.definition(Some(drop)) };
        let skus = [
            (small, self.definition(Some(drop))),
            (large, self.definition(Some(drop))),
            (mug, self.definition(Some(gig))),
            (cap, self.definition(None)),
            (
                kit,
                Definition {
                    uses: vec![part(small, 1), part(mug, 1)],
                    ..self.definition(Some(gig))
                },
            ),
            (family, Definition { uses: vec![part(mug, 2)], ..uncapped }),
        ];
        let mut commands = vec![
            Command::CreateSale(text(drop), limited, self.seed()),
            Command::CreateSale(text(gig), RulesPatch::default(), self.seed()),
        ];
        commands.extend(skus.map(|(sku, definition)| Command::CreateSku(text(sku), definition)));
        let set_aside = [large, family].map(|sku| (text(sku), self.number(1, 3)));
        commands.push(Command::Allocate(
            text(ALLOCATIONS[0]),
            Cart::new(set_aside.into()).unwrap(),
            Wave::default(),
        ));
        commands
    }

    pub fn buy(&mut self) -> Vec<Vec<Command>> {
        one(Command::Buy(self.purchase()))
    }

    fn buy_many(&mut self) -> Vec<Vec<Command>> {
        let count = self.random.random_range(2..=6);
        vec![(0..count).map(|_| Command::Buy(self.purchase())).collect()]
    }

    pub fn buy_allocated(&mut self) -> Vec<Vec<Command>> {
        let known = if self.chance(0.7) { 1 } else { 3 };
        let allocation = Some(self.pick(&ALLOCATIONS[..known]));
        one(Command::Buy(Purchase { allocation, ..self.purchase() }))
    }

    /// A buyer cancels a hold and, without waiting, holds one of the SKUs that share a limit.
    fn swap(&mut self) -> Vec<Vec<Command>> {
        let cart = Cart::single(self.pick(&SKUS[..2]), Quantity::MIN);
        let purchase = Purchase { cart, hold: Some(self.number(1, 2)), ..self.purchase() };
        let Some((id, buyer)) = self.holds.pop() else { return one(Command::Buy(purchase)) };
        let commands = [
            Command::Order(id, Action::Cancel { is_final: false }),
            Command::Buy(Purchase { buyer, ..purchase }),
        ];
        commands.map(|command| vec![command]).into()
    }

    /// Requests share their commit with a change that they may rest on.
    pub fn change_and_take(&mut self) -> Vec<Vec<Command>> {
        let frees: [Move; 4] = [Self::act_on_hold, Self::adjust, Self::amend, Self::take_back];
        let allows: [Move; 4] =
            [Self::change_rules, Self::update_sku, Self::allocate, Self::release];
        let takes: [Move; 2] = [Self::buy_many, Self::buy_allocated];
        let mut commands =
            [frees, allows].concat().choose(&mut self.random).unwrap()(self).concat();
        for moves in [&frees[..], &takes] {
            commands.extend(moves.choose(&mut self.random).unwrap()(self).concat());
        }
        vec![commands]
    }

    fn act_on_hold(&mut self) -> Vec<Vec<Command>> {
        let id = self.likely_hold();
        let action = match self.random.random_range(0..5) {
            0 | 1 => Action::Confirm {
                reacquire: self.chance(0.6),
                paid_for: self.chance(0.2).then(|| self.cart()),
            },
            2 | 3 => Action::Cancel { is_final: self.chance(0.3) },
            _ => Action::Extend(self.number(1, 2)),
        };
        one(Command::Order(id, action))
    }

    fn amend(&mut self) -> Vec<Vec<Command>> {
        let (cart, key) = (self.cart(), self.key().map(IdempotencyKey::for_amendment));
        one(Command::Order(self.likely_hold(), Action::Amend { cart, key }))
    }

    fn take_back(&mut self) -> Vec<Vec<Command>> {
        let cart = self.chance(0.5).then(|| Cart::single(self.sku(), Quantity::MIN));
        let (restock, key) = (self.chance(0.6), self.key().map(IdempotencyKey::for_return));
        let reason = (!restock).then(|| text(DAMAGED));
        one(Command::Order(self.any_order(), Action::Return(Return { cart, restock, reason, key })))
    }

    fn allocate(&mut self) -> Vec<Vec<Command>> {
        one(Command::Allocate(self.pick(&ALLOCATIONS), self.cart(), Wave::default()))
    }

    fn release(&mut self) -> Vec<Vec<Command>> {
        one(Command::Release(self.pick(&ALLOCATIONS)))
    }

    fn create_sku(&mut self) -> Vec<Vec<Command>> {
        let uses = Vec::from_iter(self.chance(0.5).then(|| Part { sku: self.sku(), quantity: 1 }));
        let definition = Definition { uses, sale: self.sale(), ..self.definition(None) };
        one(Command::CreateSku(self.pick(&SKUS[5..]), definition))
    }

    fn update_sku(&mut self) -> Vec<Vec<Command>> {
        let sale = self.chance(0.5).then(|| self.sale());
        let segments = self.chance(0.7).then(|| self.segments());
        let archived = Some(self.chance(0.15));
        one(Command::UpdateSku(
            self.sku(),
            SkuChanges { sale, segments, archived, part_only: None },
        ))
    }

    fn create_sale(&mut self) -> Vec<Vec<Command>> {
        one(Command::CreateSale(self.pick(&SALES[1..]), self.rules(), self.seed()))
    }

    fn change_rules(&mut self) -> Vec<Vec<Command>> {
        one(Command::UpdateSale(self.pick(&SALES), self.rules(), self.seed()))
    }

    pub fn end_soon(&mut self) -> Vec<Vec<Command>> {
        let patch = RulesPatch { ends_at: Some(Some(self.soon())), ..RulesPatch::default() };
        one(Command::UpdateSale(self.pick(&SALES[..2]), patch, self.seed()))
    }

    fn seal(&mut self) -> Vec<Vec<Command>> {
        one(Command::Seal(self.pick(&SALES[..2])))
    }

    fn definition(&mut self, sale: Option<&str>) -> Definition {
        let most = if self.has_waitlists { 5 } else { 24 };
        let (stock, segments) = (Some(self.number(0, most)), self.segments());
        Definition {
            stock,
            sale: sale.map(text),
            segments,
            uses: Vec::new(),
            counts_as: 1,
            part_only: false,
        }
    }

    fn cart(&mut self) -> Cart {
        let count = if self.chance(0.75) { 1 } else { self.random.random_range(2..=4) };
        let most = if self.chance(0.8) { 1 } else { 3 };
        Cart::new((0..count).map(|_| (self.sku(), self.number(1, most))).collect()).unwrap()
    }

    fn purchase(&mut self) -> Purchase {
        Purchase {
            actor: None,
            cart: self.cart(),
            presale: self.chance(0.3),
            allocation: None,
            buyer: self.chance(0.95).then(|| self.pick(&BUYERS)),
            reference: Some(self.label()),
            hold: self.chance(0.6).then(|| self.number(1, 2)),
            key: self.key().map(IdempotencyKey::for_order),
        }
    }

    /// Mostly they open the sale again.
    fn rules(&mut self) -> RulesPatch {
        let starts_at = self.chance(0.25).then(|| self.soon());
        RulesPatch {
            per_buyer_limit: self.chance(0.5).then(|| self.chance(0.7).then(|| self.number(1, 6))),
            per_order_limit: Some(self.chance(0.3).then(|| self.number(1, 3))),
            presale_starts_at: Some(starts_at.filter(|_| self.chance(0.6)).map(|_| self.now)),
            // A waitlist that has opened with an entry refuses any other opening, and with it the whole patch.
            starts_at: Some(starts_at).filter(|it| it.is_some() || !self.has_waitlists),
            waitlist: None,
            hold_seconds: Some(self.chance(0.8).then(|| self.number(1, 2))),
            ends_at: self.chance(0.8).then_some(None),
            paused: Some(self.chance(0.2)),
            archived: Some(self.chance(0.05)),
        }
    }

    /// Now and then it repeats the last one, as a careless shop would.
    fn key(&mut self) -> Option<IdempotencyKey> {
        self.keys += u32::from(self.chance(0.95));
        self.chance(0.7).then(|| IdempotencyKey::new(&self.keys.to_string()).unwrap())
    }

    /// A reference or a reason that no other command has, by which the checker knows its change.
    fn label<T: FromStr<Err: Debug>>(&mut self) -> T {
        self.labels += 1;
        text(&format!("#{}", self.labels))
    }

    fn likely_hold(&mut self) -> OrderId {
        let hold = self.holds.choose(&mut self.random).map(|(id, _)| *id);
        hold.filter(|_| self.chance(0.8)).unwrap_or_else(|| self.any_order())
    }

    fn any_order(&mut self) -> OrderId {
        self.orders.choose(&mut self.random).copied().unwrap_or(OrderId::floor(self.now))
    }

    fn sku(&mut self) -> Sku {
        let known = if self.chance(0.4) { 4 } else { SKUS.len() - usize::from(self.chance(0.7)) };
        self.pick(&SKUS[..known])
    }

    fn sale(&mut self) -> Option<SaleName> {
        self.chance(0.8).then(|| self.pick(&SALES))
    }

    fn seed(&mut self) -> Seed {
        Seed::new(self.random.random())
    }

    fn segments(&mut self) -> Segments {
        if self.chance(0.5) { Segments::MIN } else { self.number(2, 4) }
    }

    fn soon(&mut self) -> Time {
        self.now.plus_micros(self.random.random_range(0..300_000))
    }

    fn chance(&mut self, of: f64) -> bool {
        self.random.random_bool(of)
    }

    fn pick<T: FromStr<Err: Debug>>(&mut self, names: &[&str]) -> T {
        text(names.choose(&mut self.random).unwrap())
    }

    fn number<T: DeserializeOwned>(&mut self, least: i64, most: i64) -> T {
        serde_json::from_value(self.random.random_range(least..=most).into()).unwrap()
    }
}

fn one(command: Command) -> Vec<Vec<Command>> {
    vec![vec![command]]
}

fn text<T: FromStr<Err: Debug>>(text: &str) -> T {
    text.parse().unwrap()
}
