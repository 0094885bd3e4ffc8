//! Orders and the carts that they are made from.

use std::{collections::HashMap, fmt, str::FromStr};

use serde::{Deserialize, Serialize};
use uuid::Uuid;

use super::{
    AllocationName, Buyer, Digest, EntryId, Quantity, Reference, SaleName, Sku, Time, Version,
};

/// A version 7 UUID that starts with the order's time, so the primary key also serves lookups by time.
#[derive(
    Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize, sqlx::Type,
)]
#[sqlx(transparent)]
pub struct OrderId(Uuid);

impl OrderId {
    /// Below the id of every order made at `time` or later, and above all earlier ones.
    pub fn floor(time: Time) -> OrderId {
        let micros = time.micros().max(0) as u64;
        OrderId(Uuid::from_u64_pair((micros / 1000) << 16 | 0x7000 | (micros % 1000), 0))
    }

    /// No order with a later id was made before this time.
    pub fn millisecond(self) -> Time {
        Time::EPOCH.plus_micros((self.0.as_u64_pair().0 >> 16) as i64 * 1000)
    }

    /// 22 bits of `batch` come before 40 of `order`, so that the ids of one batch stay together
    /// even if another instance loads in the same microsecond.
    pub(super) fn new(time: Time, batch: u64, order: u64) -> OrderId {
        let (high, _) = Self::floor(time).0.as_u64_pair();
        OrderId(Uuid::from_u64_pair(high, 0b10 << 62 | (batch >> 42) << 40 | order >> 24))
    }
}

impl FromStr for OrderId {
    type Err = uuid::Error;

    fn from_str(text: &str) -> Result<OrderId, uuid::Error> {
        text.parse().map(OrderId)
    }
}

impl fmt::Display for OrderId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

#[derive(
    Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, sqlx::Type, utoipa::ToSchema,
)]
#[serde(rename_all = "lowercase")]
#[sqlx(type_name = "order_status", rename_all = "lowercase")]
pub enum Status {
    Held,
    Confirmed,
    Cancelled,
    Expired,
}

impl fmt::Display for Status {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.serialize(f)
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, utoipa::ToSchema)]
pub struct Order {
    pub id: OrderId,
    pub status: Status,
    #[schema(required)]
    pub buyer: Option<Buyer>,
    #[schema(required)]
    pub reference: Option<Reference>,
    pub items: Vec<Item>,
    pub created_at: Time,
    #[schema(required)]
    pub confirmed_at: Option<Time>,
    /// Set while the order is held, and once it has expired.
    #[schema(required)]
    pub expires_at: Option<Time>,
    /// When its hold ran out, whatever has become of it since.
    #[serde(skip)]
    pub lapsed_at: Option<Time>,
    pub presale: bool,
    #[schema(required)]
    pub allocation: Option<AllocationName>,
    /// The waitlist's entry to which it was offered. Otherwise left out.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub entry_id: Option<EntryId>,
    #[serde(skip)]
    pub amendment: Option<Box<Amendment>>,
    #[serde(skip)]
    pub key: Option<Digest>,
    /// As first asked, to tell a retry from a reused key.
    #[serde(skip)]
    pub hold_seconds: Option<i32>,
    #[serde(skip)]
    pub reacquired: bool,
    #[serde(skip)]
    pub version: Version,
}

/// What an order keeps once its lines have been replaced.
#[derive(Clone, Debug, PartialEq)]
pub struct Amendment {
    pub last_at: Time,
    /// As in the request that made the order, whose key must still replay.
    pub first_lines: Vec<(Sku, i64)>,
}

impl Order {
    /// The lines that its row holds.
    pub fn width(&self) -> usize {
        self.items.len() + self.amendment.as_ref().map_or(0, |it| it.first_lines.len())
    }

    pub(super) fn first_lines(&self) -> Vec<(Sku, i64)> {
        match &self.amendment {
            Some(amendment) => amendment.first_lines.clone(),
            None => self.items.iter().map(|item| (item.sku.clone(), item.quantity)).collect(),
        }
    }

    /// As ordered, whatever has been returned.
    pub(super) fn has_lines(&self, cart: &Cart) -> bool {
        let mut lines = Vec::from_iter(self.items.iter().map(|it| (it.sku.clone(), it.quantity)));
        lines.sort_unstable();
        lines == cart.sorted()
    }

    pub(super) fn has_lapsed(&self, now: Time) -> bool {
        self.status == Status::Held && self.expires_at.is_some_and(|end| end <= now)
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, utoipa::ToSchema)]
pub struct Item {
    pub sku: Sku,
    pub quantity: i64,
    pub returned: i64,
    /// The SKU's sale at the time of purchase, whose limit these units count against.
    #[serde(skip)]
    pub sale: Option<SaleName>,
    /// What each unit counts there. In a line that an allocation covers it is 0.
    #[serde(skip)]
    pub counts_as: i64,
}

/// Lines with distinct SKUs, in the order that the SKUs first appeared.
#[derive(Clone, Debug)]
pub struct Cart(Vec<(Sku, i64)>);

impl Cart {
    pub const MAX_LINES: usize = 2000;

    pub fn single(sku: Sku, quantity: Quantity) -> Cart {
        Cart(vec![(sku, quantity.get())])
    }

    pub fn new(lines: Vec<(Sku, Quantity)>) -> Result<Cart, String> {
        if !(1..=Self::MAX_LINES).contains(&lines.len()) {
            return Err(format!("must have 1 to {} lines, not {}", Self::MAX_LINES, lines.len()));
        }
        let mut merged = Vec::with_capacity(lines.len());
        let mut places = HashMap::with_capacity(lines.len());
        for (sku, quantity) in lines {
            let place = *places.entry(sku.clone()).or_insert_with(|| {
                merged.push((sku, 0));
                merged.len() - 1
            });
            let (sku, total) = &mut merged[place];
            *total += quantity.get();
            if *total > Quantity::MAX.get() {
                let max = Quantity::MAX.get();
                return Err(format!("the quantity of `{sku}` adds up to more than {max}"));
            }
        }
        Ok(Cart(merged))
    }

    pub fn lines(&self) -> &[(Sku, i64)] {
        &self.0
    }

    pub(super) fn skus(&self) -> impl Iterator<Item = &Sku> + Clone {
        self.0.iter().map(|(sku, _)| sku)
    }

    /// The same for every arrangement of the same lines.
    pub(super) fn sorted(&self) -> Vec<(Sku, i64)> {
        let mut lines = self.0.clone();
        lines.sort_unstable();
        lines
    }
}
