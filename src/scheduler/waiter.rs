//! A request, from its arrival until its last command is answered.

use super::messages::{Answer, Failure, Lane, Moment, Standing};
use crate::domain::{Chore, Command, Footprint, Hints, Need, Verdict, Wait};

pub(super) enum Origin<R> {
    Caller(R),
    Chore(Chore),
}

pub(super) struct Waiter<R> {
    pub origin: Origin<R>,
    pub standing: Standing,
    pub arrived: Moment,
    /// The commands that have no answer yet, in order.
    pub pending: Vec<Pending>,
    /// How many of them are in a batch, while it is in one.
    pub in_batch: usize,
    pub wait: Wait,
    /// It was in a batch that waited on something unnamed.
    pub suspect: bool,
    answers: Vec<Option<Answer>>,
}

pub(super) struct Pending {
    pub command: Command,
    pub footprint: Footprint,
    place: usize,
}

impl<R> Waiter<R> {
    pub fn new(
        origin: Origin<R>,
        commands: Vec<Command>,
        standing: Standing,
        now: Moment,
        hints: &Hints,
    ) -> Self {
        let pend = |(place, command)| Pending { footprint: hints.guess(&command), command, place };
        Waiter {
            origin,
            standing,
            arrived: now,
            answers: vec![None; commands.len()],
            pending: commands.into_iter().enumerate().map(pend).collect(),
            in_batch: 0,
            wait: Wait::NextRound,
            suspect: false,
        }
    }

    pub fn needs(&self) -> impl Iterator<Item = &[Need]> {
        self.pending.iter().map(|pending| &pending.footprint.needs[..])
    }

    pub fn batched(&self) -> impl Iterator<Item = &Pending> {
        self.pending.iter().take(self.in_batch)
    }

    pub fn writes(&self) -> bool {
        self.needs().any(|needs| !needs.is_empty())
    }

    /// Whether its next command is known to need its locks, and not merely guessed to.
    pub fn must_write(&self) -> bool {
        self.pending.first().is_some_and(|pending| pending.footprint.exact)
    }

    pub fn is_slow(&self, wide_lines: usize) -> bool {
        let slow = |footprint: &Footprint| footprint.lines > wide_lines || footprint.searches();
        let is_import = self.standing.lane == Lane::Others && self.answers.len() > wide_lines;
        self.suspect || is_import || self.pending.iter().any(|pending| slow(&pending.footprint))
    }

    /// Offers each pending command, in order, to `answer`. One that gets none stays pending.
    pub fn answer_where(&mut self, mut answer: impl FnMut(&mut Pending) -> Option<Answer>) {
        self.pending.retain_mut(|pending| {
            let slot = &mut self.answers[pending.place];
            *slot = answer(pending);
            slot.is_none()
        });
    }

    /// Takes the verdicts on its first commands, which have become true.
    pub fn take_verdicts(&mut self, mut verdicts: impl Iterator<Item = Verdict>) {
        let mut first_wait = None;
        self.answer_where(|pending| match verdicts.next()? {
            Verdict::Answer { answer, .. } => Some(answer.map_err(Failure::Refused)),
            Verdict::Again { footprint, wait } => {
                pending.footprint.renew(footprint, &wait);
                first_wait.get_or_insert(wait);
                None
            }
        });
        self.wait = first_wait.unwrap_or_default();
    }

    /// Takes verdicts whose commit may or may not have landed. A command that is no part of that
    /// commit is decided again, on whatever turns out to be stored.
    pub fn take_verdicts_in_doubt(&mut self, mut verdicts: impl Iterator<Item = Verdict>) {
        self.answer_where(|_| match verdicts.next()? {
            Verdict::Answer { answer: Ok(reply), in_commit: true } => {
                Some(Err(Failure::OutcomeUnknown(reply.order_id())))
            }
            _ => None,
        });
    }

    pub fn fail(&mut self, failure: &Failure) {
        self.answer_where(|_| Some(Err(failure.clone())));
    }

    pub fn fail_first(&mut self, failure: Failure) {
        let mut failure = Some(Err(failure));
        self.answer_where(|_| failure.take());
    }

    pub fn into_answers(self) -> (Origin<R>, Vec<Answer>) {
        let answers = self.answers.into_iter().map(|answer| answer.expect("none is pending"));
        (self.origin, answers.collect())
    }
}
