//! The types and the business rules. Nothing here does I/O or reads a clock.
//!
//! Each subject has a folder with its types, its commands and their rules: `orders`, `stock`, `sales`,
//! `waitlists` and `allocations`. A rule reads the `books` through a draft, and says what is to
//! change. `decide` runs the rules for a batch, and works out what follows from each change.
//!
//! The files beside this one list every command, reply, refusal and event. `passes` and `deletion`
//! are rules that span the subjects.

mod allocations;
mod books;
mod command;
mod decide;
mod deletion;
mod event;
mod feed;
mod orders;
mod passes;
mod refusal;
mod reply;
mod sales;
mod stock;
mod values;
mod waitlists;

pub use self::{
    allocations::{
        allocation::{Allocation, AllocationItem, Wave},
        changes::AllocationChanges,
    },
    books::{
        locks::{Grant, HeldLocks, LockKey, Need},
        names::{Name, Owner, Read, Resource, Row, Use},
        outdated::Outdated,
        snapshot::{Found, Scope, Snapshot, TooWide},
        stop::{Chore, Wait},
        version::Version,
        writes::{LedgerEntry, SaleUse, Writes},
    },
    command::Command,
    decide::{Plan, Round, Verdict, decide, footprint::Footprint, hints::Hints},
    event::{Event, EventKind},
    feed::{Cursor, FeedEvent},
    orders::{
        actions::Action,
        buy::Purchase,
        cart::Cart,
        erasure::Erasure,
        events::{EventItem, EventOrder},
        exchange::Exchange,
        order::{Amendment, Item, Order, OrderId, Status},
        returns::Return,
    },
    refusal::{Refusal, Shortage},
    reply::Reply,
    sales::{
        counts::SaleCounts,
        lifecycle::{Phase, State},
        rules::{Rules, RulesPatch, WaitlistPatch, WaitlistRules},
        sale::Sale,
    },
    stock::{
        adjustments::{Adjustment, Adjustments},
        amount::{Amount, Supply},
        counts::Counts,
        listing::{Listing, Outlook, SkuCounts, Stock},
        product::{Part, Product, Segment, SkuTerms},
        segment_set::SegmentSet,
        skus::{Definition, SkuChanges},
    },
    values::{
        digest::{Digest, IdempotencyKey},
        number::{
            BuyerLimit, CountsAs, Delta, HoldSeconds, MaxOffers, Quantity, Remainder, SaveSeconds,
            Segments, Units, Weight,
        },
        text::{
            Actor, AllocationName, BadText, Buyer, PublicValue, Reason, Reference, SaleName, Sku,
            WebhookName, check_fits_in_path,
        },
        time::Time,
    },
    waitlists::{
        choices::{Choice, Choices},
        claimed::Claimed,
        draw::{Draw, Rank, Seed},
        entries::{EntryChanges, NewEntry},
        entry::{Entry, EntryStatus, Place, Ticket},
        entry_id::EntryId,
        events::EventEntry,
        waitlist::{Pick, Save, Step, Waitlist},
    },
};
use self::{
    books::{draft::Draft, reads::Reads, stop::Stop},
    stock::moves::Move,
};
