//! All of the business rules.
//!
//! Commands are decided one by one, each seeing the effects of those before it. One that lacks a
//! row, a lock or a chore changes nothing, and says what it lacks. Refusals and replays write
//! nothing, so they need no lock.

mod allocations;
mod amend;
mod books;
mod buy;
mod claims;
mod entries;
mod freed;
mod lifecycle;
mod limits;
mod offers;
mod returns;
mod sales;
mod skus;
mod steps;
mod stock;
mod stop;
mod supply;
#[cfg(test)]
mod tests;
mod transfer;
mod windows;

use std::time::Duration;

use self::{books::Books, stop::Stop};
use super::{Actor, Command, Footprint, HeldLocks, Hints, Plan, Reply, Snapshot, Verdict, Wait};

/// All that a batch is decided on, but its commands.
pub struct Round {
    pub snapshot: Snapshot,
    pub held: HeldLocks,
    /// How long after its load a commit may still begin.
    pub lease: Duration,
    /// The randomness in new orders' ids and in the commit's version.
    pub seed: u64,
}

/// Each of `runs` is commands that must be decided in order, so one that waits holds up the rest of
/// its run. `hints` learn what the batch has seen.
pub fn decide<'a>(
    round: Round,
    runs: impl IntoIterator<Item = impl IntoIterator<Item = &'a Command>>,
    hints: &mut Hints,
) -> Plan {
    let mut books = Books::open(round.snapshot, round.held, round.lease, round.seed);
    let mut outcomes = Vec::new();
    for run in runs {
        let mut behind = None;
        for command in run {
            let (outcome, wrote) = match behind {
                Some(searching) => (Err(Stop::Load { searching }), false),
                None => books.judge(command),
            };
            behind = outcome.as_ref().err().and_then(Stop::holds_up);
            outcomes.push((command, outcome, wrote));
        }
    }
    hints.learn(&books.state);
    let verdict = |(command, outcome, wrote): (_, Result<Reply, _>, bool)| match outcome {
        Ok(reply) => Verdict::Answer { in_commit: wrote || reply.is_replay(), answer: Ok(reply) },
        Err(stop) => books.stopped(command, stop, hints),
    };
    let verdicts = outcomes.into_iter().map(verdict).collect();
    Plan { verdicts, writes: books.close() }
}

impl Books {
    /// Also says whether the command changed the books.
    fn judge(&mut self, command: &Command) -> (Result<Reply, Stop>, bool) {
        let mut loaded = true;
        command.reads(&self.state, |read| loaded &= self.state.has(read));
        if !loaded {
            return (Err(Stop::RELOAD), false);
        }
        let changes_before = self.writes.changes();
        self.touched_waitlists = self.waitlists_touched_by(command);
        let outcome = self.apply(command);
        // After the command's own events, and before the next command can see the units.
        std::mem::take(&mut self.to_settle).iter().for_each(|sku| self.settle_shortfall(sku));
        let wrote = self.writes.changes() > changes_before;
        assert!(outcome.is_ok() || !wrote, "a command that was stopped has changed the books");
        if wrote && !matches!(command, Command::Buy(it) if it.allocation.is_none()) {
            self.note_stale_picks();
        }
        (outcome, wrote)
    }

    fn apply(&mut self, command: &Command) -> Result<Reply, Stop> {
        match command {
            Command::Buy(purchase) => self.buy(purchase),
            Command::Order(id, action) => self.act(*id, action),
            Command::CreateSku(sku, definition) => self.create_sku(sku, definition, &None),
            Command::UpdateSku(sku, changes) => self.update_sku(sku, changes),
            Command::Adjust(adjustments) => self.adjust(adjustments),
            Command::CreateOrAdjust(new, adjustments) => self.create_or_adjust(new, adjustments),
            Command::CreateSale(sale, patch, seed) => self.create_sale(sale, patch, seed),
            Command::UpdateSale(sale, patch, seed) => self.update_sale(sale, patch, seed),
            Command::Allocate(name, cart) => self.allocate(name, cart),
            Command::Release(name) => self.release_allocation(name),
            Command::Seal(sale) => self.seal(sale),
            Command::Join(entry) => self.join(entry),
            Command::ChangeEntry(id, changes) => self.change_entry(*id, changes),
            Command::Leave(id) => self.leave(*id),
            Command::GiveValue(sale, value, most) => self.give_value(sale, value, *most),
            Command::Advance(sale, step, most) => self.advance(sale, *step, *most),
            Command::Signed(actor, command) => self.apply_signed(actor, command),
        }
    }

    fn apply_signed(&mut self, actor: &Actor, command: &Command) -> Result<Reply, Stop> {
        let (events, ledger) = (self.writes.events.len(), self.writes.ledger.len());
        let reply = self.apply(command)?;
        let made = events..self.writes.events.len();
        self.writes.actors.extend(made.map(|place| (place, actor.clone())));
        self.writes.ledger[ledger..].iter_mut().for_each(|it| it.actor = Some(actor.clone()));
        Ok(reply)
    }

    fn stopped(&self, command: &Command, stop: Stop, hints: &Hints) -> Verdict {
        let guess = || hints.guess_with(command, &self.state);
        let (mut footprint, wait) = match stop {
            Stop::Refused(refusal) => {
                return Verdict::Answer { answer: Err(refusal), in_commit: false };
            }
            Stop::Needs(needs) => (Footprint { needs, exact: true, ..guess() }, Wait::No),
            Stop::Load { searching } => {
                let mut footprint = guess();
                if searching {
                    footprint.search_lapsed();
                }
                (footprint, Wait::No)
            }
            Stop::Wait(wait) => (Footprint { needs: Vec::new(), ..guess() }, wait),
        };
        let left_out = footprint.reads.iter().filter_map(|read| self.state.too_wide.get(read));
        footprint.lines = footprint.lines.max(left_out.sum()).max(footprint.needs.len() / 2);
        Verdict::Again { footprint, wait }
    }
}
