//! Every request that the shop made, and what came of it.

use std::time::Duration;

use serde::Serialize;
use serde_json::Value;

pub struct Product {
    pub sku: &'static str,
    pub stock: i64,
    pub segments: u8,
    pub limited: bool,
}

/// All but the last are restocked in small lots, so they sell out again and again.
pub const CATALOGUE: [Product; 5] = [
    Product { sku: "hot", stock: 60, segments: 1, limited: false },
    Product { sku: "split", stock: 60, segments: 4, limited: false },
    Product { sku: "size-9", stock: 20, segments: 1, limited: true },
    Product { sku: "size-10", stock: 20, segments: 2, limited: true },
    Product { sku: "plenty", stock: 100_000, segments: 1, limited: false },
];
/// Units a buyer may have of the limited products together.
pub const LIMIT: i64 = 2;

#[derive(Clone, Debug, Serialize)]
pub struct Purchase {
    /// Unique, and also the idempotency key if there is one. Unkeyed purchases are sent once.
    pub reference: String,
    pub keyed: bool,
    pub buyer: String,
    pub lines: Vec<(&'static str, i64)>,
    pub hold_seconds: Option<u32>,
}

#[derive(Clone, Debug, Serialize)]
pub enum Request {
    Buy(Purchase),
    Confirm { order: String, reacquire: bool },
    Cancel { order: String },
    Extend { order: String },
    ReturnOne { order: String, sku: &'static str, key: String },
    Restock { sku: &'static str, delta: i64, key: String },
    Stock { sku: &'static str },
    Events { after: Option<String> },
    Audit,
}

impl Request {
    /// The name of the row that it would write: an order's reference or id, or a restock's reason.
    pub fn subject(&self) -> Option<&str> {
        match self {
            Self::Buy(purchase) => Some(&purchase.reference),
            Self::Confirm { order, .. }
            | Self::Cancel { order }
            | Self::Extend { order }
            | Self::ReturnOne { order, .. } => Some(order),
            Self::Restock { key, .. } => Some(key),
            Self::Stock { .. } | Self::Events { .. } | Self::Audit => None,
        }
    }
}

#[derive(Clone, Debug, Serialize)]
pub enum Outcome {
    Answered {
        status: u16,
        replayed: bool,
        body: Value,
    },
    /// No connection was made.
    NotSent,
    /// The connection broke, or the client hung up.
    Silence,
}

#[derive(Clone, Debug, Serialize)]
pub struct Call {
    pub request: Request,
    /// It was one order of a `POST /orders/batch`.
    pub batched: bool,
    pub instance: usize,
    pub sent: Duration,
    pub ended: Duration,
    pub outcome: Outcome,
}

impl Call {
    /// The body of a 2xx.
    pub fn success(&self) -> Option<&Value> {
        match &self.outcome {
            Outcome::Answered { status: 200..300, body, .. } => Some(body),
            _ => None,
        }
    }

    /// The body of any other answer.
    pub fn problem(&self) -> Option<&Value> {
        match &self.outcome {
            Outcome::Answered { status: 300.., body, .. } => Some(body),
            _ => None,
        }
    }

    /// The problem's code, or a word for an outcome that has none.
    pub fn code(&self) -> &str {
        match &self.outcome {
            Outcome::Answered { status: 200..300, replayed: true, .. } => "replayed",
            Outcome::Answered { status: 200..300, .. } => "done",
            Outcome::Answered { body, .. } => body["code"].as_str().unwrap_or("no code"),
            Outcome::NotSent => "not sent",
            Outcome::Silence => "no answer",
        }
    }

    /// Whether the contract lets this very call have written. A replay only reports another's work.
    pub fn may_have_written(&self) -> bool {
        matches!(self.code(), "done" | "no answer" | "outcome_unknown")
    }

    pub fn calls_for_a_retry(&self) -> bool {
        !matches!(self.outcome, Outcome::Answered { status: ..500, .. })
    }
}
