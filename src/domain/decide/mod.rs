//! Deciding a batch.
//!
//! Commands are decided one by one, each seeing the changes of those before it. Its rule gives a
//! change, and `consequences` the locks that this needs. One that lacks a row, a lock or a chore
//! changes nothing, and says what it lacks. Refusals and replays need no lock.

mod commit;
mod consequences;
pub mod footprint;
pub mod hints;
#[cfg(test)]
mod tests;

use std::time::Duration;

use rand::{SeedableRng, rngs::StdRng};

use crate::domain::{
    Chore, Command, Draft, Footprint, HeldLocks, Hints, Read, Refusal, Reply, Snapshot, Stop,
    Version, Wait, Writes, books::change::Change,
};

/// All that a batch is decided on, but its commands.
pub struct Round {
    pub snapshot: Snapshot,
    pub held: HeldLocks,
    /// How long after its load a commit may still begin.
    pub lease: Duration,
    /// The randomness in new orders' ids and in the commit's version.
    pub seed: u64,
}

pub struct Plan {
    /// One for each command, in order.
    pub verdicts: Vec<Verdict>,
    pub writes: Writes,
}

#[derive(Debug)]
pub enum Verdict {
    Answer {
        answer: Result<Reply, Refusal>,
        /// It stands or falls with the commit. Any other answer can be decided again.
        in_commit: bool,
    },
    /// It changed nothing, and must be decided again.
    Again { footprint: Footprint, wait: Wait },
}

/// Each of `runs` is commands that must be decided in order, so one that waits holds up the rest of
/// its run. `hints` learn what the batch has seen.
pub fn decide<'a>(
    round: Round,
    runs: impl IntoIterator<Item = impl IntoIterator<Item = &'a Command>>,
    hints: &mut Hints,
) -> Plan {
    let mut random = StdRng::seed_from_u64(round.seed);
    let version = Version::draw(&mut random);
    let mut batch = Change::default();
    let mut outcomes = Vec::new();
    for run in runs {
        let mut is_held_up = false;
        // Where one must search for lapsed holds, those behind it mostly will too.
        let mut searches = false;
        for command in run {
            // Whoever comes after a deletion must see the books without that name.
            let outcome = match is_held_up || batch.deleted.is_some() {
                true => Err(Stop::NEXT_ROUND),
                false => round.judge(command, &mut batch, &mut random),
            };
            is_held_up = !matches!(outcome, Ok(_) | Err(Stop::Refused(_)));
            searches |= matches!(outcome, Err(Stop::Missing(Read::Lapsed(_))));
            outcomes.push((command, outcome, searches));
        }
    }
    let (writes, books) = commit::plan(batch, round.snapshot, version);
    hints.learn(&books);
    let verdicts = outcomes.into_iter().map(|(command, outcome, searches)| {
        outcome.unwrap_or_else(|stop| stopped(command, stop, searches, hints, &books))
    });
    Plan { verdicts: verdicts.collect(), writes }
}

impl Round {
    fn judge(
        &self,
        command: &Command,
        batch: &mut Change,
        random: &mut StdRng,
    ) -> Result<Verdict, Stop> {
        let (reply, change) = self.try_on(batch, command, random)?;
        let writes = !change.rows.is_empty();
        if writes && may_rest_on(batch, command) {
            // While the commit is in flight, a retry is judged on the stored rows. If those allow the
            // request too, a refusal shows that one of them has changed, and the fence sees it.
            let (_, alone) =
                self.try_on(&Change::default(), command, random).or(Err(Stop::NEXT_ROUND))?;
            if !change.consequences.fences_all_of(&alone.consequences) {
                return Err(Stop::NEXT_ROUND);
            }
        }
        batch.add(change);
        Ok(Verdict::Answer { in_commit: writes || reply.is_replay(), answer: Ok(reply) })
    }

    fn try_on(
        &self,
        batch: &Change,
        command: &Command,
        random: &mut StdRng,
    ) -> Result<(Reply, Change), Stop> {
        let mut draft = Draft {
            now: self.snapshot.now,
            lease_micros: self.lease.as_micros() as i64,
            stored: &self.snapshot,
            batch,
            change: Change::default(),
            seed: self.seed,
            random,
        };
        match command.decide(&mut draft) {
            Ok(reply) => Ok((reply, consequences::complete(draft, &self.held)?)),
            Err(Stop::Short(short)) => {
                // A lapsed hold refuses nobody.
                let (resource, refusal) = *short;
                Err(match self.snapshot.lapsed_holds(resource)? {
                    [] => Stop::Refused(refusal),
                    holds => {
                        Stop::Wait(Wait::For(holds.iter().copied().map(Chore::Expire).collect()))
                    }
                })
            }
            Err(stop) => Err(stop),
        }
    }
}

/// Whether a request that may be retried could be allowed only thanks to its batch.
fn may_rest_on(batch: &Change, command: &Command) -> bool {
    command.may_be_retried()
        && match command.bare() {
            Command::Buy(_) | Command::Join(_) => batch.consequences.makes_room,
            _ => !batch.rows.is_empty(),
        }
}

fn stopped(
    command: &Command,
    stop: Stop,
    searches: bool,
    hints: &Hints,
    books: &Snapshot,
) -> Verdict {
    if let Stop::Refused(refusal) = stop {
        return Verdict::Answer { answer: Err(refusal), in_commit: false };
    }
    let mut footprint = hints.guess_with(command, books);
    let mut wait = Wait::NextRound;
    match stop {
        Stop::Missing(read) => footprint.missed.push(read),
        Stop::Needs(needs) => {
            footprint.needs = needs;
            footprint.exact = true;
        }
        Stop::Wait(longer @ (Wait::For(_) | Wait::Pause(_))) => {
            footprint.needs.clear();
            wait = longer;
        }
        _ => {}
    }
    if searches {
        footprint.search_lapsed();
    }
    let left_out = footprint.reads.iter().filter_map(|read| books.too_wide.get(read));
    footprint.lines = footprint.lines.max(left_out.sum()).max(footprint.needs.len() / 2);
    Verdict::Again { footprint, wait }
}
