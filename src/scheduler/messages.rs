//! All that passes between the scheduler and its driver.

use std::{sync::Arc, time::Duration};

use crate::domain::{
    Command, Grant, LockKey, OrderId, Outdated, Refusal, Reply, Row, Scope, Snapshot, Writes,
};

/// Time since any fixed start.
pub type Moment = Duration;

#[derive(Clone, Copy, Debug)]
pub struct Limits {
    pub batch_lines: usize,
    /// A command of more lines than this goes on a slow track.
    pub wide_lines: usize,
    /// The fewest commands that are worth a load while a commit is in flight.
    pub overlap_from: usize,
    pub lease: Duration,
    /// By lane: how many places may be taken by commands that wait for something slow.
    pub stalled_places: [u32; 2],
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Lane {
    Purchases,
    Others,
}

/// `R` is whatever the driver needs to deliver the answers.
pub struct Request<R> {
    /// Decided in this order, though not always in one commit.
    pub commands: Vec<Command>,
    pub reply: R,
    pub standing: Standing,
}

/// A request's standing in the queue.
#[derive(Clone, Copy, Debug)]
pub struct Standing {
    pub deadline: Moment,
    /// The lower, the sooner it runs.
    pub turn: Moment,
    pub lane: Lane,
    pub places: u32,
    /// If not, it is turned away rather than wait for a locked row or a stuck lock.
    pub patient: bool,
}

pub type Answer = Result<Reply, Failure>;

#[derive(Clone, Debug)]
pub enum Failure {
    Refused(Refusal),
    /// No room, or no turn before the deadline. Nothing was written.
    Overloaded,
    /// Postgres is away. Nothing was written.
    Unavailable,
    /// The commit was sent and its reply never came.
    OutcomeUnknown(Option<OrderId>),
    /// Postgres rejected this very command. Nothing was written.
    Rejected,
}

/// Each track makes rounds of its own, and is an owner of its own to the lock.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum TrackId {
    Write,
    Read,
    SlowWrite,
    SlowRead,
}

impl TrackId {
    pub const ALL: [TrackId; 4] =
        [TrackId::Write, TrackId::Read, TrackId::SlowWrite, TrackId::SlowRead];

    pub(super) fn is_slow(self) -> bool {
        matches!(self, TrackId::SlowWrite | TrackId::SlowRead)
    }
}

/// But for `Answer` and `Note`, each is answered by exactly one `Input`. A track has at most one of
/// each kind under way, and its `Commit` is of the batch that it loaded last.
pub enum Output<R> {
    /// The two lists have no key in common.
    Lock {
        track: TrackId,
        take: Vec<LockKey>,
        release: Vec<LockKey>,
    },
    Load {
        track: TrackId,
        scope: Scope,
    },
    Commit {
        track: TrackId,
        writes: Arc<Writes>,
    },
    /// Which of these are still locked?
    Probe(Vec<Row>),
    /// The cache must forget what is `outdated` before the answers leave.
    Answer {
        outdated: Outdated,
        answers: Vec<(R, Vec<Answer>)>,
    },
    Note(Note),
}

pub enum Input<R> {
    Arrived(Request<R>),
    /// One grant for each key of `take`.
    Locked(TrackId, Vec<Grant>),
    Loaded(TrackId, Result<Box<Snapshot>, Fault>),
    Committed(TrackId, Result<(), Fault>),
    /// `None` if Postgres did not say.
    Probed(Option<Vec<Row>>),
}

/// Why a load or a commit failed. Only after `Unanswered` can anything have been written.
#[derive(Clone, Debug, PartialEq)]
pub enum Fault {
    /// The fence refused it.
    Conflict,
    /// Somebody else holds these of its rows.
    RowsLocked(Vec<Row>),
    /// It waited too long for a lock that no row accounts for.
    Busy(String),
    Rejected(String),
    Unavailable,
    Unanswered,
}

/// For the log and the metrics.
#[derive(Clone, Debug, PartialEq)]
pub enum Note {
    Batch {
        commands: usize,
        new_orders: usize,
    },
    LockWait(Duration),
    Conflict,
    Rejected(String),
    /// These three come once for each stall.
    RowsStalled(Vec<Row>),
    LocksStalled(Vec<LockKey>),
    Busy(String),
    /// The end of a `RowsStalled`.
    RowsFreed(Vec<Row>),
}
