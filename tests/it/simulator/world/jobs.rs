//! Stands where `src/jobs` does. Any instance may act, and a second one only wastes work.

use flashstock::internals::domain::{Action, Command, SaleName, Step};

use super::{Event, World, shoppers::Sent};
use crate::simulator::{
    bugs::Bug,
    checker::history::{MS, Micros},
};

const PERIOD: Micros = 200 * MS;

impl World {
    pub(super) fn sweep(&mut self) {
        let instance = self.any_instance();
        let now = self.time();
        let expire = self.store.lapsed(now).map(|hold| Command::Order(hold.id, Action::Expire));
        let cancel = self
            .store
            .holds_in_cancelled_sales()
            .map(|hold| Command::Order(hold.id, Action::Cancel { is_final: false }));
        let release =
            self.store.due_allocations(now).map(|it| Command::ReleaseIfDue(it.allocation.clone()));
        for command in Vec::from_iter(expire.chain(cancel).chain(release)) {
            self.begin_job(instance, command);
        }
        self.tend();
        self.at(self.now + PERIOD, Event::Sweep);
    }

    pub(super) fn tend(&mut self) {
        for (sale, step) in self.store.steps_due(self.time()) {
            if let (_, Some(Bug::NoSteps)) | (Step::EndSaves, Some(Bug::EndlessSaves)) =
                (step, self.plan.bug)
            {
                continue;
            }
            let (instance, most) = (self.any_instance(), self.generator.step_size());
            if !self.is_taking_a_step(instance, &sale) {
                self.begin_job(instance, Command::Advance(sale, step, most));
            }
        }
    }

    fn begin_job(&mut self, instance: usize, command: Command) {
        let sent = Sent { instance, is_from_job: true, commands: vec![(self.intents, command)] };
        self.intents += 1;
        self.at(self.now, Event::Send(sent));
    }

    /// The job awaits a list's step before it queues another.
    fn is_taking_a_step(&self, instance: usize, sale: &SaleName) -> bool {
        let own = self.open.values().filter(|sent| sent.instance == instance);
        own.flat_map(|sent| &sent.commands)
            .any(|(_, it)| matches!(it, Command::Advance(of, ..) if of == sale))
    }
}
