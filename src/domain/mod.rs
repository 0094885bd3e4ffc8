//! The types and the business rules. Nothing here does I/O or reads a clock.

mod adjustment;
mod allocation;
mod command;
mod counts;
mod decide;
mod digest;
mod draw;
mod entry;
mod entry_id;
mod erasure;
mod event;
mod feed;
mod footprint;
mod hints;
mod listing;
mod lock_key;
mod number;
mod order;
mod outdated;
mod plan;
mod product;
mod refusal;
mod row;
mod rules;
mod sale;
mod sale_counts;
mod segment_set;
mod snapshot;
mod text;
mod time;
mod version;
mod waitlist;
mod writes;

pub use self::time::Time;
pub use adjustment::{Adjustment, Adjustments, Change, Supply};
pub use allocation::{Allocation, AllocationItem};
pub use command::{
    Action, Chore, Command, Definition, EntryChanges, NewEntry, Purchase, Reply, Return,
    RulesPatch, SkuChanges,
};
pub use counts::Counts;
pub use decide::{Round, decide};
pub use digest::{Digest, IdempotencyKey};
pub use draw::{Draw, Rank, Seed};
pub use entry::{Entry, EntryStatus};
pub use entry_id::EntryId;
pub use erasure::Erasure;
pub use event::{Event, EventEntry, EventItem, EventKind, EventOrder};
pub use feed::{Cursor, FeedEvent};
pub use footprint::Footprint;
pub use hints::Hints;
pub use listing::{Listing, SkuCounts, Stock};
pub use lock_key::{Grant, HeldLocks, LockKey, Need};
pub use number::{BuyerLimit, CountsAs, Delta, HoldSeconds, MaxOffers, Quantity, Segments, Units};
pub use order::{Amendment, Cart, Item, Order, OrderId, Status};
pub use outdated::Outdated;
pub use plan::{Plan, Verdict, Wait};
pub use product::{Part, Product, Segment, SkuTerms};
pub use refusal::{Refusal, Shortage};
pub use row::{Read, Resource, Row};
pub use rules::{Rules, State, WaitlistRules};
pub use sale::Sale;
pub use sale_counts::SaleCounts;
pub use segment_set::SegmentSet;
pub use snapshot::{Found, Scope, Snapshot, TooWide};
pub use text::{
    Actor, AllocationName, BadText, Buyer, PublicValue, Reason, Reference, SaleName, Sku,
    WebhookName,
};
pub use version::Version;
pub use waitlist::{Pick, Step, Waitlist};
pub use writes::{LedgerEntry, SaleUse, Writes};
