//! Stands where `src/batcher` does: it gives a real scheduler its inputs, and sends its calls.

use flashstock::internals::{
    domain::Grant,
    scheduler::{Fault, Input, Moment, Output, Scheduler},
};
use rand::{Rng, rngs::StdRng};

use super::{Event, World, servers::Message};
use crate::simulator::{
    bugs::Bug,
    checker::history::Micros,
    plan::{Kind, Mishap, Plan, Service},
};

pub(super) struct Instance {
    /// Names this process. A restart has a new one, so nothing that was meant for this reaches it.
    pub life: usize,
    /// A request's reply is the index of its first call.
    scheduler: Scheduler<usize>,
    timer: Option<Micros>,
    pub paused_until: Micros,
    pub on_fallback_until: Micros,
    /// What its next calls will meet.
    pub mishaps: Vec<(Service, Mishap)>,
}

impl Instance {
    pub fn new(life: usize, plan: &Plan, random: &mut StdRng) -> Instance {
        let scheduler = Scheduler::new(plan.limits, random.random());
        Instance {
            life,
            scheduler,
            timer: None,
            paused_until: 0,
            on_fallback_until: 0,
            mishaps: Vec::new(),
        }
    }

    pub fn is_idle(&self) -> bool {
        self.scheduler.is_idle()
    }
}

pub(super) fn moment(time: Micros) -> Moment {
    Moment::from_micros(time as u64)
}

impl World {
    pub(super) fn deliver(&mut self, life: usize, input: Option<Input<usize>>) {
        let Some(index) = self.instances.iter().position(|it| it.life == life) else { return };
        let (now, instance) = (self.now, &mut self.instances[index]);
        if now < instance.paused_until {
            let until = instance.paused_until;
            return self.at(until, Event::Deliver { life, input });
        }
        let is_due = instance.timer.take_if(|at| *at <= now).is_some();
        match input {
            Some(input) => instance.scheduler.handle(moment(now), input),
            None if is_due => {}
            None => return,
        }
        let outputs = instance.scheduler.advance(moment(now));
        let wake_at =
            instance.scheduler.wake_at().map(|at| (at.as_micros() as Micros + 1).max(now));
        if let Some(at) = wake_at.filter(|at| instance.timer.is_none_or(|set| *at < set)) {
            instance.timer = Some(at);
            self.at(at, Event::Deliver { life, input: None });
        }
        for output in outputs {
            match output {
                // It has crashed in the middle of these.
                _ if self.instances[index].life != life => break,
                Output::Answer { answers, .. } => {
                    answers.into_iter().for_each(|(first, answers)| self.answered(first, answers));
                }
                Output::Note(_) => {}
                call => self.call(index, call),
            }
        }
    }

    fn call(&mut self, index: usize, call: Output<usize>) {
        let (service, unanswered) = match &call {
            Output::Lock { track, take, .. } => {
                (Service::Lock, Input::Locked(*track, vec![Grant::Refused; take.len()]))
            }
            Output::Load { track, .. } => {
                (Service::Load, Input::Loaded(*track, Err(Fault::Unanswered)))
            }
            Output::Commit { track, .. } => {
                (Service::Commit, Input::Committed(*track, Err(Fault::Unanswered)))
            }
            _ => (Service::Load, Input::Probed(None)),
        };
        let Instance { life, on_fallback_until, .. } = self.instances[index];
        let Plan { latency, lease, timeout, bug, .. } = self.plan;
        let (mut there, mut back) = (self.up_to(latency), self.up_to(latency));
        let mishap = self.mishap(index, service);
        match mishap {
            None | Some(Mishap::LostRequest | Mishap::LostReply) => {}
            Some(Mishap::LateReply) => back += self.up_to(lease * 3 / 2),
            Some(_) => there += self.up_to(lease * 3 / 2),
        }
        // What the scheduler is told in place of the reply, and how soon.
        let instead = match (&call, mishap) {
            (Output::Commit { track, .. }, _) if bug == Some(Bug::AnswerBeforeCommit) => {
                Some((0, Input::Committed(*track, Ok(()))))
            }
            (_, Some(Mishap::Abandoned)) => Some((back, unanswered)),
            (_, Some(Mishap::LostRequest | Mishap::LostReply)) => {
                Some((self.up_to(timeout), unanswered))
            }
            _ => (there + back > timeout).then_some((timeout, unanswered)),
        };
        if mishap != Some(Mishap::LostRequest) {
            let (on_fallback, back) =
                (self.now < on_fallback_until, instead.is_none().then_some(back));
            self.at(
                self.now + there,
                Event::Serve(Message { life, on_fallback, call, back }.into()),
            );
        }
        if let Some((after, input)) = instead {
            self.at(self.now + after, Event::Deliver { life, input: Some(input) });
        }
        if let Some(mishap) = mishap {
            self.faults.push((self.now, Kind::Call(service, mishap)));
            if mishap == Mishap::Orphaned {
                self.crash(index);
            }
        }
    }
}
