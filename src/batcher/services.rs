//! The scheduler's calls to the lock and to Postgres.

use std::{
    sync::{
        Arc,
        atomic::{AtomicBool, Ordering},
    },
    time::Duration,
};

use futures_util::future::join_all;
use parking_lot::{Mutex, MutexGuard};
use tokio::sync::Notify;

use super::{reply_to::ReplyTo, report::count_changes};
use crate::{
    domain::{LockKey, Row, Scope, Writes},
    lock::{Lock, Owner},
    scheduler::{Fault, Input, TrackId},
    store::{Database, Error, Kind, Writer},
};

/// Redis does one thing at a time, so a longer call would hold up every other.
const KEYS_PER_CALL: usize = 2048;
/// What a hot SKU keeps busy: a commit, the next batch's load, and a load for refusals.
const READY_WRITERS: usize = 3;

pub(super) struct Services {
    pub database: Database,
    pub step_due: Arc<Notify>,
    lock: Lock,
    lease: Duration,
    /// By track.
    owners: [Owner; 4],
    writers: Mutex<Writers>,
    failing: AtomicBool,
}

/// At most two for a track that writes, one for another, and one for probes.
struct Writers {
    /// By track: the one that made its last load, and will make that batch's commit.
    loaded: [Option<Writer>; 4],
    spare: Vec<Writer>,
}

impl Services {
    pub async fn open(database: Database, lock: Lock, lease: Duration) -> Services {
        let mut spare = Vec::from_iter((0..READY_WRITERS).map(|_| Writer::new(&database, lease)));
        // One that fails is merely as cold as those that are opened on demand.
        join_all(spare.iter_mut().map(Writer::rehearse)).await;
        let writers = Mutex::new(Writers { loaded: Default::default(), spare });
        let owners = TrackId::ALL.map(|_| Owner::new());
        let step_due = Arc::default();
        let failing = AtomicBool::new(false);
        Services { database, step_due, lock, lease, owners, writers, failing }
    }

    pub async fn lock(
        &self,
        track: TrackId,
        take: Vec<LockKey>,
        release: Vec<LockKey>,
    ) -> Input<ReplyTo> {
        let owner = self.owners[track as usize];
        let mut grants = Vec::new();
        let releasing = async {
            for keys in release.chunks(KEYS_PER_CALL) {
                self.lock.release(owner, keys).await;
            }
        };
        let taking = async {
            for keys in take.chunks(KEYS_PER_CALL) {
                grants.extend(self.lock.take(owner, keys).await);
            }
        };
        tokio::join!(releasing, taking);
        Input::Locked(track, grants)
    }

    pub fn load(&self, track: TrackId, scope: Scope) -> impl Future<Output = Input<ReplyTo>> {
        let last = self.writers().loaded[track as usize].take();
        let mut writer = last.unwrap_or_else(|| self.spare());
        async move {
            let loaded = writer.load(scope).await;
            self.writers().loaded[track as usize] = Some(writer);
            Input::Loaded(track, loaded.map(Box::new).map_err(fault))
        }
    }

    pub fn commit(
        &self,
        track: TrackId,
        writes: Arc<Writes>,
    ) -> impl Future<Output = Input<ReplyTo>> {
        let mut writer = self.writers().loaded[track as usize].take().expect("it has loaded");
        async move {
            let committed = writer.commit(&writes).await;
            self.log(&committed);
            committed.iter().for_each(|()| count_changes(&writes.events));
            if writes.makes_step_due() {
                self.step_due.notify_one();
            }
            let mut committed = committed.map_err(fault);
            if let Err(fault @ (Fault::Conflict | Fault::Busy(_))) = &mut committed
                && let Ok(rows) = writer.locked(Vec::from_iter(writes.rows())).await
                && !rows.is_empty()
            {
                *fault = Fault::RowsLocked(rows);
            }
            self.writers().spare.push(writer);
            Input::Committed(track, committed)
        }
    }

    pub async fn probe(&self, rows: Vec<Row>) -> Input<ReplyTo> {
        let mut writer = self.spare();
        let locked = writer.locked(rows).await;
        self.writers().spare.push(writer);
        Input::Probed(locked.ok())
    }

    /// A full disk fails every commit while Postgres still answers, so the first of a run is logged.
    fn log(&self, committed: &Result<(), Error>) {
        let kind = committed.as_ref().err().map(|error| error.kind);
        let was_failing = self.failing.swap(kind == Some(Kind::Unavailable), Ordering::Relaxed);
        let Err(error) = committed else { return };
        match error.kind {
            Kind::Unavailable if !was_failing => {
                tracing::error!(%error, "Postgres is not taking commits")
            }
            Kind::Unanswered => tracing::warn!(%error, "a commit's outcome is unknown"),
            _ => tracing::debug!(%error, "a commit failed"),
        }
    }

    fn spare(&self) -> Writer {
        self.writers().spare.pop().unwrap_or_else(|| Writer::new(&self.database, self.lease))
    }

    fn writers(&self) -> MutexGuard<'_, Writers> {
        self.writers.lock()
    }
}

fn fault(error: Error) -> Fault {
    match error.kind {
        Kind::Conflict => Fault::Conflict,
        Kind::Busy => Fault::Busy(error.to_string()),
        Kind::Rejected => Fault::Rejected(error.to_string()),
        Kind::Unavailable => Fault::Unavailable,
        Kind::Unanswered => Fault::Unanswered,
    }
}
