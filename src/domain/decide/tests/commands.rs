//! Random commands over so few names and units that they keep colliding.

use proptest::{collection::vec, option, prelude::*, sample::select};

use super::tables::Tables;
use crate::domain::*;

const SKUS: [&str; 4] = ["a", "b", "c", "d"];
const SALES: [&str; 3] = ["drop", "later", "last"];
const MAX_SEGMENTS: u8 = 4;

/// An order is named by its age, since its id is not known beforehand.
#[derive(Clone, Debug)]
pub enum Draft {
    Ready(Command),
    OnOrder(usize, Action),
}

impl Draft {
    pub fn command(&self, tables: &Tables) -> Command {
        match self {
            Draft::Ready(command) => command.clone(),
            Draft::OnOrder(age, action) => {
                Command::Order(tables.order_of_age(*age), action.clone())
            }
        }
    }
}

pub fn every_lock() -> impl Iterator<Item = LockKey> {
    let segments =
        |sku: &'static str| (0..MAX_SEGMENTS).map(|n| LockKey::Stock(sku.parse().unwrap(), n));
    SKUS.into_iter()
        .flat_map(segments)
        .chain(SALES.map(|sale| LockKey::Sale(sale.parse().unwrap())))
}

/// Two rounds: a sale, and then three SKUs.
pub fn opening() -> [Vec<Command>; 2] {
    let sale: SaleName = "drop".parse().unwrap();
    let limit = Some(Some(BuyerLimit(4)));
    let rules = RulesPatch { per_buyer_limit: limit, starts_at: None, ends_at: None, paused: None };
    let sku = |sku: &str, sale, segments| Command::CreateSku {
        sku: sku.parse().unwrap(),
        stock: Units(12),
        sale,
        segments: Segments(segments),
    };
    let skus =
        vec![sku("a", Some(sale.clone()), 3), sku("b", Some(sale.clone()), 1), sku("c", None, 4)];
    [vec![Command::CreateSale(sale, rules)], skus]
}

pub fn draft() -> impl Strategy<Value = Draft> {
    let segments = || (1..=i64::from(MAX_SEGMENTS)).prop_map(Segments);
    let buy =
        (cart(), option::weighted(0.9, name(&["ann", "bob", "cy"])), option::of(hold()), key())
            .prop_map(|(cart, buyer, hold, key)| Purchase {
                cart,
                buyer,
                reference: None,
                hold,
                key,
            });
    let change = prop_oneof![
        8 => (-4..9i64).prop_map(|delta| Change::By(Delta(delta))),
        1 => Just(Change::By(Delta::MAX)),
        4 => (0..12i64, 0..6i64).prop_map(|(to, from)| Change::To { stock: Units(to), expected: Units(from) }),
    ];
    let adjust = (name(&SKUS), change, key()).prop_map(|(sku, change, key)| Adjustment {
        sku,
        change,
        reason: None,
        key,
    });
    let create = (name(&SKUS), 0..9i64, option::of(name(&SALES)), segments()).prop_map(
        |(sku, stock, sale, segments)| Command::CreateSku {
            sku,
            stock: Units(stock),
            sale,
            segments,
        },
    );
    let update = (name(&SKUS), option::of(option::of(name(&SALES))), option::of(segments()))
        .prop_map(|(sku, sale, segments)| Command::UpdateSku { sku, sale, segments });
    let ready = prop_oneof![
        12 => buy.prop_map(Command::Buy),
        3 => adjust.prop_map(Command::Adjust),
        1 => create,
        1 => update,
        1 => (name(&SALES), rules()).prop_map(|(sale, rules)| Command::CreateSale(sale, rules)),
        1 => (name(&SALES), rules()).prop_map(|(sale, rules)| Command::UpdateSale(sale, rules)),
    ];
    let action = prop_oneof![
        any::<bool>().prop_map(|reacquire| Action::Confirm { reacquire }),
        Just(Action::Cancel),
        Just(Action::Expire),
        hold().prop_map(Action::Extend),
        (option::of(cart()), key()).prop_map(|(cart, key)| Action::Return { cart, key }),
    ];
    prop_oneof![
        3 => ready.prop_map(Draft::Ready),
        2 => (0..5usize, action).prop_map(|(age, action)| Draft::OnOrder(age, action)),
    ]
}

fn name<T: std::str::FromStr<Err = BadText> + std::fmt::Debug>(
    names: &'static [&str],
) -> impl Strategy<Value = T> {
    select(names).prop_map(|name| name.parse().unwrap())
}

fn cart() -> impl Strategy<Value = Cart> {
    let quantity = prop_oneof![4 => Just(1), 1 => 2..6i64].prop_map(Quantity);
    let line = (prop_oneof![5 => name(&SKUS[..3]), 1 => name(&SKUS)], quantity).boxed();
    prop_oneof![3 => vec(line.clone(), 1), 1 => vec(line, 2..4)]
        .prop_map(|lines| Cart::new(lines).unwrap())
}

fn hold() -> impl Strategy<Value = HoldSeconds> {
    select(&[2, 2, 5, 86_400][..]).prop_map(HoldSeconds)
}

fn key() -> impl Strategy<Value = Option<Digest>> {
    option::weighted(0.3, select(&["k", "l", "m"][..]).prop_map(|key| Digest::of([key])))
}

fn rules() -> impl Strategy<Value = RulesPatch> {
    let time =
        || option::weighted(0.3, option::of((0..20i64).prop_map(|s| Time::EPOCH.plus_seconds(s))));
    let limit = option::of(option::of((1..6i64).prop_map(BuyerLimit)));
    (limit, time(), time(), option::of(prop::bool::weighted(0.3))).prop_map(
        |(per_buyer_limit, starts_at, ends_at, paused)| RulesPatch {
            per_buyer_limit,
            starts_at,
            ends_at,
            paused,
        },
    )
}
