//! The types and the business rules. Nothing here does I/O or reads a clock.

mod catalog;
mod command;
mod decide;
mod digest;
mod event;
mod lock_key;
mod number;
mod order;
mod outdated;
mod plan;
mod refusal;
mod text;
mod time;

pub use self::time::Time;
pub use catalog::{Counts, Listing, Product, Rules, Sale, Segment, State};
pub use command::{Action, Adjustment, Change, Command, Purchase, Reply, RulesPatch};
pub use decide::decide;
pub use digest::{Digest, IdempotencyKey};
pub use event::{Event, EventKind};
pub use lock_key::{Held, LockKey, Need};
pub use number::{BuyerLimit, Delta, HoldSeconds, Quantity, Segments, Units};
pub use order::{Cart, Item, Order, OrderId, Status};
pub use outdated::Outdated;
pub use plan::{Hint, LedgerEntry, Plan, SaleUse, Snapshot, Verdict, Writes};
pub use refusal::Refusal;
pub use text::{BadText, Buyer, Reason, Reference, SaleName, Sku};
