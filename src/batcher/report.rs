//! The scheduler's notes and the commits' events, as log lines and metrics.

use std::fmt::Display;

use metrics::{counter, gauge, histogram};

use crate::{domain::Event, scheduler::Note};

const MAX_NAMED: usize = 10;

pub(super) fn report(note: Note) {
    let stalls = |cause, count| {
        counter!("flashstock_stalls_total", "cause" => cause).increment(count as u64)
    };
    match note {
        Note::Batch { commands, new_orders } => {
            histogram!("flashstock_batch_commands").record(commands as f64);
            counter!("flashstock_orders_total").increment(new_orders as u64);
        }
        Note::LockWait(wait) => histogram!("flashstock_lock_wait_seconds").record(wait),
        Note::Conflict => counter!("flashstock_fence_conflicts_total").increment(1),
        Note::Rejected(error) => tracing::error!(error, "Postgres rejected a command"),
        Note::RowsStalled(rows) => {
            stalls("row", rows.len());
            gauge!("flashstock_locked_rows").increment(rows.len() as f64);
            let rows = named(&rows);
            tracing::warn!(rows, "changes wait for rows that another transaction has locked");
        }
        Note::RowsFreed(rows) => {
            gauge!("flashstock_locked_rows").decrement(rows.len() as f64);
            tracing::info!(rows = named(&rows), "locked rows are free again");
        }
        Note::LocksStalled(locks) => {
            stalls("lock", locks.len());
            tracing::warn!(
                locks = named(&locks),
                "changes wait for locks whose holder is slow or gone"
            );
        }
        Note::Busy(error) => {
            stalls("other", 1);
            tracing::warn!(error, "changes wait for a lock in Postgres, perhaps on a whole table");
        }
    }
}

pub(super) fn count_changes(events: &[Event]) {
    for alike in events.chunk_by(|a, b| a.kind() == b.kind()) {
        counter!("flashstock_events_total", "type" => alike[0].kind().name())
            .increment(alike.len() as u64);
    }
}

fn named(all: &[impl Display]) -> String {
    let mut names = Vec::from_iter(all.iter().take(MAX_NAMED).map(ToString::to_string));
    if all.len() > MAX_NAMED {
        names.push(format!("and {} more", all.len() - MAX_NAMED));
    }
    names.join("; ")
}
