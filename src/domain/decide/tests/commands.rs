//! Random commands over so few names and units that they keep colliding.

use proptest::{
    collection::{btree_map, vec},
    option,
    prelude::*,
    sample::select,
};

use super::tables::Tables;
use crate::domain::*;

const SKUS: [&str; 6] = ["a", "b", "c", "kit", "pair", "new"];
const SALES: [&str; 3] = ["drop", "later", "last"];
const ALLOCATIONS: [&str; 2] = ["press", "crew"];
const BUYERS: [&str; 3] = ["ann", "bob", "cy"];
const MAX_SEGMENTS: u8 = 4;

/// An order is named by its age, since its id is not known beforehand.
#[derive(Clone, Debug)]
pub enum Sketch {
    Ready(Command),
    OnOrder(usize, Action),
}

impl Sketch {
    pub fn command(&self, tables: &Tables) -> Command {
        match self {
            Sketch::Ready(command) => command.clone(),
            Sketch::OnOrder(age, action) => {
                Command::Order(tables.order_of_age(*age), action.clone())
            }
        }
    }
}

pub fn every_lock() -> impl Iterator<Item = LockKey> {
    let segments =
        |sku: &'static str| (0..MAX_SEGMENTS).map(|n| LockKey::Stock(sku.parse().unwrap(), n));
    let sales = SALES.map(|sale| LockKey::Sale(sale.parse().unwrap()));
    let allocations = ALLOCATIONS.map(|name| LockKey::Allocation(name.parse().unwrap()));
    SKUS.into_iter().flat_map(segments).chain(sales).chain(allocations)
}

/// Four rounds: a sale, three plain SKUs, two bundles of them, and an allocation.
pub fn opening() -> [Vec<Command>; 4] {
    let sale: SaleName = "drop".parse().unwrap();
    let rules = RulesPatch { per_buyer_limit: Some(Some(BuyerLimit(5))), ..RulesPatch::default() };
    let sku = |sku: &str, stock: Option<i64>, in_sale: bool, segments, uses: &[(&str, i64)]| {
        let part =
            |(sku, quantity): &(&str, i64)| Part { sku: sku.parse().unwrap(), quantity: *quantity };
        let definition = Definition {
            stock: stock.map(Units),
            sale: in_sale.then(|| sale.clone()),
            segments: Segments(segments),
            uses: uses.iter().map(part).collect(),
            counts_as: if sku == "pair" { 2 } else { 1 },
            part_only: false,
        };
        Command::CreateSku(sku.parse().unwrap(), definition)
    };
    let plain = vec![
        sku("a", Some(12), true, 3, &[]),
        sku("b", Some(12), true, 1, &[]),
        sku("c", Some(14), false, 4, &[]),
    ];
    let bundles = vec![
        sku("kit", Some(5), false, 2, &[("a", 1), ("c", 1)]),
        sku("pair", None, true, 2, &[("c", 2)]),
    ];
    let press = ["pair", "a"].map(|sku| (sku.parse().unwrap(), Quantity(2)));
    let press = Command::Allocate(
        "press".parse().unwrap(),
        Cart::new(press.into()).unwrap(),
        Wave::default(),
    );
    [vec![Command::CreateSale(sale.clone(), rules, seed())], plain, bundles, vec![press]]
}

pub fn sketch() -> impl Strategy<Value = Sketch> {
    let action = prop_oneof![
        2 => (any::<bool>(), option::weighted(0.3, cart()))
            .prop_map(|(reacquire, paid_for)| Action::Confirm { reacquire, paid_for }),
        2 => any::<bool>().prop_map(|is_final| Action::Cancel { is_final }),
        2 => Just(Action::Expire),
        1 => hold().prop_map(Action::Extend),
        4 => (cart(), key()).prop_map(|(cart, key)| Action::Amend { cart, key }),
        2 => (option::of(cart()), any::<bool>(), key())
            .prop_map(|(cart, restock, key)| Action::Return(Return { cart, restock, reason: None, key })),
        4 => (option::weighted(0.7, cart()), option::of(name(&BUYERS)), any::<bool>(), key())
            .prop_map(|(cart, buyer, restock, key)| Action::Exchange(Exchange { cart, buyer, restock, key })),
    ];
    prop_oneof![
        2 => purchase().prop_map(|purchase| Sketch::Ready(Command::Buy(purchase))),
        2 => (0..5usize, action).prop_map(|(age, action)| Sketch::OnOrder(age, action)),
        1 => administration().prop_map(Sketch::Ready),
    ]
}

fn purchase() -> impl Strategy<Value = Purchase> {
    let buyer = option::weighted(0.9, name(&BUYERS));
    let claims = (prop::bool::weighted(0.3), option::weighted(0.25, name(&ALLOCATIONS)));
    (cart(), buyer, option::weighted(0.6, hold()), key(), claims).prop_map(
        |(cart, buyer, hold, key, (presale, allocation))| Purchase {
            actor: None,
            cart,
            buyer,
            reference: None,
            hold,
            presale,
            allocation,
            key,
        },
    )
}

fn administration() -> impl Strategy<Value = Command> {
    let segments = || (1..=i64::from(MAX_SEGMENTS)).prop_map(Segments);
    let change = prop_oneof![
        10 => (-9..9i64).prop_map(|delta| Amount::By(Delta(delta))),
        1 => Just(Amount::By(Delta::MAX)),
        4 => (0..12i64, 0..6i64).prop_map(|(to, from)| Amount::To { stock: Units(to), expected: Units(from) }),
        3 => (0..14i64).prop_map(|total| Amount::Supplied(Units(total))),
    ];
    let adjustment = (name(&SKUS), change, any::<bool>())
        .prop_map(|(sku, change, defer)| Adjustment { sku, change, defer, reason: None })
        .boxed();
    let adjustments = |most| {
        (vec(adjustment.clone(), 1..=most), key()).prop_map(|(mut each, key)| {
            each.dedup_by(|a, b| a.sku == b.sku);
            Adjustments { each, key, is_delivery: false }
        })
    };
    let part = (name(&SKUS), 1..3i64).prop_map(|(sku, quantity)| Part { sku, quantity });
    let terms = (option::of(part), 0..3i64, prop::bool::weighted(0.1));
    let definition = (0..9i64, option::of(name(&SALES)), segments(), terms)
        .prop_map(|(stock, sale, segments, (part, counts_as, part_only))| Definition {
            stock: Some(Units(stock)).filter(|_| part.is_none() || stock % 2 == 0),
            sale,
            segments,
            uses: Vec::from_iter(part),
            counts_as,
            part_only,
        })
        .boxed();
    let changes =
        (option::of(option::of(name(&SALES))), option::of(segments()), seldom(), seldom())
            .prop_map(|(sale, segments, archived, part_only)| SkuChanges {
                sale,
                segments,
                archived,
                part_only,
            });
    let resize =
        (btree_map(name::<Sku>(&SKUS), 0..4i64, 0..3), key()).prop_map(|(remaining, key)| {
            AllocationChanges { remaining, key, ..AllocationChanges::default() }
        });
    let deleted = prop_oneof![
        name(&SKUS[2..]).prop_map(Name::Sku),
        name(&SALES).prop_map(Name::Sale),
        name(&ALLOCATIONS).prop_map(Name::Allocation),
    ];
    prop_oneof![
        7 => adjustments(2).prop_map(Command::Adjust),
        2 => (definition.clone(), adjustments(1)).prop_map(|(new, it)| Command::CreateOrAdjust(new, it)),
        3 => (name(&SKUS[4..]), definition).prop_map(|(sku, it)| Command::CreateSku(sku, it)),
        2 => (name(&SKUS), changes).prop_map(|(sku, changes)| Command::UpdateSku(sku, changes)),
        2 => (name(&SALES), rules()).prop_map(|(sale, rules)| Command::CreateSale(sale, rules, seed())),
        4 => (name(&SALES), rules()).prop_map(|(sale, rules)| Command::UpdateSale(sale, rules, seed())),
        2 => (name(&ALLOCATIONS), cart()).prop_map(|(name, cart)| Command::Allocate(name, cart, Wave::default())),
        1 => name(&ALLOCATIONS).prop_map(Command::Release),
        4 => (name(&ALLOCATIONS), resize).prop_map(|(name, asked)| Command::ChangeAllocation(name, asked)),
        1 => name(&SALES).prop_map(Command::CancelSale),
        4 => deleted.prop_map(Command::Delete),
    ]
}

fn name<T: std::str::FromStr<Err = BadText> + std::fmt::Debug>(
    names: &'static [&str],
) -> impl Strategy<Value = T> {
    select(names).prop_map(|name| name.parse().unwrap())
}

fn cart() -> impl Strategy<Value = Cart> {
    let quantity = prop_oneof![4 => Just(1), 1 => 2..6i64].prop_map(Quantity);
    let line = (prop_oneof![5 => name(&SKUS[..5]), 1 => name(&SKUS)], quantity).boxed();
    prop_oneof![3 => vec(line.clone(), 1), 1 => vec(line, 2..4)]
        .prop_map(|lines| Cart::new(lines).unwrap())
}

fn seed() -> Seed {
    Seed::new([0; 32])
}

fn hold() -> impl Strategy<Value = HoldSeconds> {
    select(&[2, 2, 5, 86_400][..]).prop_map(HoldSeconds)
}

fn key() -> impl Strategy<Value = Option<Digest>> {
    option::weighted(0.3, select(&["k", "l", "m"][..]).prop_map(|key| Digest::of([key])))
}

fn seldom() -> impl Strategy<Value = Option<bool>> {
    option::of(prop::bool::weighted(0.2))
}

fn rules() -> impl Strategy<Value = RulesPatch> {
    let time =
        || option::weighted(0.3, option::of((0..20i64).prop_map(|s| Time::EPOCH.plus_seconds(s))));
    let limit = || option::of(option::of((1..6i64).prop_map(BuyerLimit)));
    let paused = option::of(prop::bool::weighted(0.3));
    ((limit(), limit()), (time(), time(), time()), paused, seldom()).prop_map(
        |(
            (per_buyer_limit, per_order_limit),
            (presale_starts_at, starts_at, ends_at),
            paused,
            archived,
        )| {
            RulesPatch {
                per_buyer_limit,
                per_order_limit,
                presale_starts_at,
                starts_at,
                ends_at,
                paused,
                archived,
                ..RulesPatch::default()
            }
        },
    )
}
