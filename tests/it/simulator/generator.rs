//! What shoppers and operators ask for. There are few names and little stock, so that they collide.

use std::{fmt::Debug, str::FromStr};

use flashstock::internals::domain::*;
use rand::{Rng, rngs::StdRng, seq::IndexedRandom};
use serde::de::DeserializeOwned;

/// The last of each is not there at the start.
pub const SKUS: [&str; 5] = ["small", "large", "mug", "cap", "late"];
const SALES: [&str; 3] = ["drop", "gig", "encore"];
const BUYERS: [&str; 5] = ["ann", "bob", "cy", "di", "ed"];

/// Makes requests, each of one or more commands, that are sent to one instance close together.
pub type Move = fn(&mut Generator) -> Vec<Vec<Command>>;

/// With their weights.
pub const MOVES: &[(Move, u32)] = &[
    (Generator::buy, 30),
    (Generator::buy_many, 5),
    (Generator::swap, 5),
    (Generator::change_and_buy, 3),
    (Generator::act_on_hold, 20),
    (Generator::take_back, 8),
    (Generator::adjust, 10),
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
    labels: u32,
    keys: u32,
}

impl Generator {
    pub fn new(random: StdRng) -> Generator {
        let (orders, holds, labels, keys) = Default::default();
        Generator { random, now: Time::EPOCH, orders, holds, labels, keys }
    }

    /// The first two SKUs share a limit, the third is in a sale without one, the fourth in none.
    pub fn catalogue(&mut self) -> Vec<Command> {
        let limit = Some(Some(self.number(1, 4)));
        let mut commands = vec![
            Command::CreateSale(text(SALES[0]), RulesPatch { per_buyer_limit: limit, ..UNCHANGED }),
            Command::CreateSale(text(SALES[1]), UNCHANGED),
        ];
        for (sku, sale) in SKUS.iter().zip([Some(SALES[0]), Some(SALES[0]), Some(SALES[1]), None]) {
            let (stock, segments) = (self.number(0, 20), self.segments());
            commands.push(Command::CreateSku {
                sku: text(sku),
                stock,
                sale: sale.map(text),
                segments,
            });
        }
        commands
    }

    pub fn buy(&mut self) -> Vec<Vec<Command>> {
        one(Command::Buy(self.purchase()))
    }

    fn buy_many(&mut self) -> Vec<Vec<Command>> {
        let count = self.random.random_range(2..=6);
        vec![(0..count).map(|_| Command::Buy(self.purchase())).collect()]
    }

    /// A buyer cancels a hold and, without waiting, holds one of the SKUs that share a limit.
    pub fn swap(&mut self) -> Vec<Vec<Command>> {
        let cart = Cart::single(self.pick(&SKUS[..2]), Quantity::MIN);
        let purchase = Purchase { cart, hold: Some(self.number(1, 2)), ..self.purchase() };
        let Some((id, buyer)) = self.holds.pop() else { return one(Command::Buy(purchase)) };
        let commands =
            [Command::Order(id, Action::Cancel), Command::Buy(Purchase { buyer, ..purchase })];
        commands.map(|command| vec![command]).into()
    }

    /// A purchase shares its commit with a change that it may rest on.
    pub fn change_and_buy(&mut self) -> Vec<Vec<Command>> {
        let changes = [Self::act_on_hold, Self::adjust, Self::change_rules, Self::update_sku];
        let mut commands = changes.choose(&mut self.random).unwrap()(self).concat();
        commands.extend(self.buy_many().concat());
        vec![commands]
    }

    fn act_on_hold(&mut self) -> Vec<Vec<Command>> {
        let hold = self.holds.choose(&mut self.random).map(|(id, _)| *id);
        let id = hold.filter(|_| self.chance(0.8)).unwrap_or_else(|| self.any_order());
        let action = match self.random.random_range(0..5) {
            0 | 1 => Action::Confirm { reacquire: self.chance(0.6) },
            2 | 3 => Action::Cancel,
            _ => Action::Extend(self.number(1, 2)),
        };
        one(Command::Order(id, action))
    }

    fn take_back(&mut self) -> Vec<Vec<Command>> {
        let cart = self.chance(0.6).then(|| Cart::single(self.pick(&SKUS[..4]), Quantity::MIN));
        let key = self.key().map(IdempotencyKey::for_return);
        one(Command::Order(self.any_order(), Action::Return { cart, key }))
    }

    pub fn adjust(&mut self) -> Vec<Vec<Command>> {
        let change = match self.chance(0.85) {
            true => Change::By(self.number(-2, 6)),
            false => Change::To { stock: self.number(0, 5), expected: self.number(0, 1) },
        };
        let (sku, reason) = (self.sku(), Some(self.label()));
        let key = self.key().map(IdempotencyKey::for_adjustment);
        one(Command::Adjust(Adjustment { sku, change, reason, key }))
    }

    fn create_sku(&mut self) -> Vec<Vec<Command>> {
        let (stock, sale, segments) = (self.number(0, 9), self.sale(), self.segments());
        one(Command::CreateSku { sku: self.pick(&SKUS[3..]), stock, sale, segments })
    }

    fn update_sku(&mut self) -> Vec<Vec<Command>> {
        let sale = self.chance(0.5).then(|| self.sale());
        let segments = self.chance(0.7).then(|| self.segments());
        one(Command::UpdateSku { sku: self.sku(), sale, segments })
    }

    fn create_sale(&mut self) -> Vec<Vec<Command>> {
        one(Command::CreateSale(self.pick(&SALES[1..]), self.rules()))
    }

    fn change_rules(&mut self) -> Vec<Vec<Command>> {
        one(Command::UpdateSale(self.pick(&SALES), self.rules()))
    }

    pub fn end_soon(&mut self) -> Vec<Vec<Command>> {
        let patch = RulesPatch { ends_at: Some(Some(self.soon())), ..UNCHANGED };
        one(Command::UpdateSale(self.pick(&SALES[..2]), patch))
    }

    fn seal(&mut self) -> Vec<Vec<Command>> {
        one(Command::Seal(self.pick(&SALES[..2])))
    }

    fn purchase(&mut self) -> Purchase {
        let count = if self.chance(0.75) { 1 } else { self.random.random_range(2..=4) };
        let most = if self.chance(0.8) { 1 } else { 3 };
        let lines = (0..count).map(|_| (self.sku(), self.number(1, most))).collect();
        Purchase {
            cart: Cart::new(lines).unwrap(),
            buyer: self.chance(0.95).then(|| self.pick(&BUYERS)),
            reference: Some(self.label()),
            hold: self.chance(0.6).then(|| self.number(1, 2)),
            key: self.key().map(IdempotencyKey::for_order),
        }
    }

    /// Mostly they open the sale again.
    fn rules(&mut self) -> RulesPatch {
        RulesPatch {
            per_buyer_limit: self.chance(0.5).then(|| self.chance(0.7).then(|| self.number(1, 6))),
            starts_at: Some(self.chance(0.15).then(|| self.soon())),
            ends_at: self.chance(0.8).then_some(None),
            paused: Some(self.chance(0.2)),
        }
    }

    /// Now and then it repeats the last one, as a careless shop would.
    fn key(&mut self) -> Option<IdempotencyKey> {
        self.keys += u32::from(self.chance(0.95));
        self.chance(0.7).then(|| IdempotencyKey::new(self.keys.to_string()).unwrap())
    }

    /// A reference or a reason that no other command has, by which the checker knows its change.
    fn label<T: FromStr<Err: Debug>>(&mut self) -> T {
        self.labels += 1;
        text(&format!("#{}", self.labels))
    }

    fn any_order(&mut self) -> OrderId {
        self.orders.choose(&mut self.random).copied().unwrap_or(OrderId::floor(self.now))
    }

    fn sku(&mut self) -> Sku {
        let known = if self.chance(0.8) { 4 } else { 5 };
        self.pick(&SKUS[..known])
    }

    fn sale(&mut self) -> Option<SaleName> {
        self.chance(0.8).then(|| self.pick(&SALES))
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

const UNCHANGED: RulesPatch =
    RulesPatch { per_buyer_limit: None, starts_at: None, ends_at: None, paused: None };

fn one(command: Command) -> Vec<Vec<Command>> {
    vec![vec![command]]
}

fn text<T: FromStr<Err: Debug>>(text: &str) -> T {
    text.parse().unwrap()
}
