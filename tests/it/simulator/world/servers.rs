//! The far end of an instance's calls: the models answer them.

use std::sync::Arc;

use flashstock::internals::{
    domain::Writes,
    scheduler::{Fault, Input, Output},
};

use super::{Event, Statement, World};
use crate::simulator::{
    bugs::Bug,
    checker::history::{MS, Micros},
    plan::DEADLINE,
    record,
};

/// The writer's `lock_timeout`.
const LOCK_TIMEOUT: Micros = 100 * MS;

pub(super) struct Message {
    pub life: usize,
    pub on_fallback: bool,
    pub call: Output<usize>,
    /// How long the reply takes, if it is still awaited.
    pub back: Option<Micros>,
}

impl World {
    pub(super) fn serve(&mut self, Message { life, on_fallback, call, back }: Message) {
        let (is_away, mut waited) = (self.now < self.postgres_back_at, 0);
        let input = match call {
            Output::Lock { track, take, release } => {
                for lock in &mut self.locks {
                    release.iter().for_each(|key| lock.release((life, track), key));
                }
                let lock = &mut self.locks[usize::from(on_fallback)];
                let grant = |key| lock.take((life, track), key, self.plan.lease, self.now);
                Input::Locked(track, take.into_iter().map(grant).collect())
            }
            Output::Load { track, .. } if is_away => Input::Loaded(track, Err(Fault::Unavailable)),
            Output::Load { track, scope } => {
                let snapshot = Box::new(self.store.load(scope.clone(), self.time()));
                self.log(|| Statement::Load(scope.into(), snapshot.clone()));
                Input::Loaded(track, Ok(snapshot))
            }
            Output::Commit { track, .. } if is_away => {
                Input::Committed(track, Err(Fault::Unavailable))
            }
            Output::Commit { track, writes } => {
                Input::Committed(track, self.commit(writes, &mut waited))
            }
            Output::Probe(_) if is_away => Input::Probed(None),
            Output::Probe(rows) => {
                let locked = self.store.locked_among(rows.clone());
                self.log(|| Statement::Probe(rows, locked.clone()));
                Input::Probed(Some(locked))
            }
            Output::Answer { .. } | Output::Note(_) => unreachable!("not a call"),
        };
        if let Some(back) = back {
            self.at(self.now + waited + back, Event::Deliver { life, input: Some(input) });
        }
    }

    /// A commit that fails is followed by a search for its locked rows, as in the real driver.
    fn commit(&mut self, writes: Arc<Writes>, waited: &mut Micros) -> Result<(), Fault> {
        let mut result = self.store.commit(&writes, self.time());
        match &mut result {
            Ok(()) => {
                self.history.commits.push(record::commit(&writes, &self.store, self.now));
                // The shop hears of offers from the feed.
                let offers = writes.new_orders.iter().filter(|order| order.entry_id.is_some());
                self.generator.holds.extend(offers.map(|order| (order.id, order.buyer.clone())));
                if writes.makes_step_due() {
                    let soon = self.now + self.up_to(40 * MS);
                    self.at(soon, Event::Tend);
                }
            }
            Err(Fault::Rejected(_)) => {}
            Err(fault) => {
                *waited = if matches!(fault, Fault::Busy(_)) { LOCK_TIMEOUT } else { 0 };
                match self.store.locked_among(writes.rows()) {
                    rows if rows.is_empty() => {}
                    _ if self.plan.bug == Some(Bug::RowsAwaited) => *waited = DEADLINE,
                    rows => *fault = Fault::RowsLocked(rows),
                }
            }
        }
        self.log(|| Statement::Commit(writes, result.clone()));
        result
    }
}
