//! How a list's counts are to be taken, and what becomes of each.

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use crate::domain::{Change, Delta, IdempotencyKey, Reason, SaleName, Supply, Units};

/// In one request.
pub const MAX_ITEMS: usize = 1000;

/// What the count of a SKU that exists means.
#[derive(Clone, Copy, PartialEq, Serialize, Deserialize, ToSchema, clap::ValueEnum)]
#[serde(rename_all = "lowercase")]
#[schema(as = ImportUpdate)]
pub enum Update {
    /// A delivery, to add
    Add,
    /// The total ever supplied; safe in mid-sale
    Total,
    /// The stock now; in mid-sale it brings back what was sold since the count
    Set,
}

#[derive(Clone, Serialize, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
#[schema(as = ImportTerms)]
pub struct Terms {
    /// New SKUs are put in it.
    pub sale: Option<SaleName>,
    /// Without it, SKUs that exist are left alone.
    pub update: Option<Update>,
    /// As in an adjustment.
    #[serde(default)]
    pub defer: bool,
    pub reason: Option<Reason>,
    /// With `add`: a SKU is added to only once under each.
    pub id: Option<IdempotencyKey>,
}

#[derive(Clone, Copy, PartialEq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "snake_case")]
#[schema(as = ImportEffect)]
pub enum Effect {
    Created,
    Updated,
    /// It exists, and was left alone or has that count already.
    Unchanged,
    /// It has been given this `id` before.
    AddedBefore,
    Refused,
}

#[derive(Clone, Serialize, Deserialize, ToSchema)]
#[schema(as = ImportOutcome)]
pub struct Outcome {
    pub effect: Effect,
    /// Null unless it was created or updated.
    #[schema(required)]
    pub after: Option<Supply>,
    /// Why it was refused.
    #[schema(required)]
    pub detail: Option<Box<str>>,
}

impl Update {
    pub fn change(self, count: Units) -> Change {
        match self {
            Update::Add => Change::By(Delta::new(count.get()).expect("a count is a delta too")),
            Update::Total => Change::Supplied(count),
            Update::Set => Change::To { stock: count, expected: None },
        }
    }
}

impl Terms {
    /// An option that would be ignored is a mistake.
    pub fn check(&self) -> Result<(), &'static str> {
        match self.update {
            None if self.defer => Err("--defer needs --update"),
            update if self.id.is_some() && update != Some(Update::Add) => {
                Err("--id is for --update add; the others are safe to repeat")
            }
            _ => Ok(()),
        }
    }
}

impl Outcome {
    pub fn plain(effect: Effect) -> Outcome {
        Outcome { effect, after: None, detail: None }
    }

    pub fn refused(detail: String) -> Outcome {
        Outcome { detail: Some(detail.into()), ..Outcome::plain(Effect::Refused) }
    }
}
