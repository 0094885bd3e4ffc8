//! The rows that somebody else has locked. No commit tries them until a probe finds them free.

use std::{
    collections::{BTreeMap, BTreeSet},
    time::Duration,
};

use super::{
    context::Context,
    messages::{Moment, Note, Output},
};
use crate::domain::Row;

/// A wait of this length is worth a warning. A rival's commit holds a row for far less.
pub(super) const STALL: Duration = Duration::from_millis(500);
const FIRST_PROBE: Duration = Duration::from_millis(5);
const PROBE_PERIOD: Duration = Duration::from_millis(100);

#[derive(Default)]
pub(super) struct LockedRows {
    pub rows: BTreeSet<Row>,
    /// Those that are not in the log yet, with the time at which each was found.
    unreported: BTreeMap<Row, Moment>,
    last_found: Moment,
    probe: Probe,
}

#[derive(Default)]
enum Probe {
    #[default]
    None,
    Due(Moment),
    Sent(Vec<Row>),
}

impl LockedRows {
    pub fn add(&mut self, rows: Vec<Row>, now: Moment) {
        for row in rows {
            if self.rows.insert(row.clone()) {
                self.unreported.insert(row, now);
            }
        }
        self.last_found = now;
        if !matches!(self.probe, Probe::Sent(_)) {
            self.probe = Probe::Due(now + FIRST_PROBE);
        }
    }

    pub fn probe_at(&self) -> Option<Moment> {
        if let Probe::Due(at) = self.probe { Some(at) } else { None }
    }

    pub fn is_probing(&self) -> bool {
        matches!(self.probe, Probe::Sent(_))
    }

    pub fn advance<R>(&mut self, cx: &mut Context<R>) {
        if self.probe_at().is_some_and(|at| at <= cx.now) {
            let rows = Vec::from_iter(self.rows.iter().cloned());
            cx.outputs.push(Output::Probe(rows.clone()));
            self.probe = Probe::Sent(rows);
        }
    }

    /// Returns whether any row has come free.
    pub fn probed<R>(&mut self, still_locked: Option<Vec<Row>>, cx: &mut Context<R>) -> bool {
        let Probe::Sent(asked) = std::mem::take(&mut self.probe) else {
            panic!("no probe is under way")
        };
        let before = self.rows.len();
        if let Some(still_locked) = still_locked.map(BTreeSet::from_iter) {
            let mut freed = Vec::from_iter(asked.into_iter().filter(|r| !still_locked.contains(r)));
            freed.retain(|row| self.rows.remove(row) && self.unreported.remove(row).is_none());
            let stalled = self.unreported.extract_if(.., |_, since| *since + STALL <= cx.now);
            let stalled = Vec::from_iter(stalled.map(|(row, _)| row));
            if !freed.is_empty() {
                cx.note(Note::RowsFreed(freed));
            }
            if !stalled.is_empty() {
                cx.note(Note::RowsStalled(stalled));
            }
        }
        if !self.rows.is_empty() {
            let gap = (cx.now - self.last_found).clamp(FIRST_PROBE, PROBE_PERIOD);
            self.probe = Probe::Due(cx.now + gap);
        }
        self.rows.len() < before
    }
}
