//! Stands where `src/jobs` does. Any instance may act, and a second one only wastes work.

use flashstock::internals::domain::{Action, Command, SaleName, Step};

use super::{Event, World};
use crate::simulator::{
    bugs::Bug,
    checker::history::{MS, Micros},
};

const PERIOD: Micros = 200 * MS;

impl World {
    pub(super) fn sweep(&mut self) {
        let instance = self.any_instance();
        for id in Vec::from_iter(self.store.lapsed(self.time()).map(|hold| hold.id)) {
            self.begin(self.now, instance, vec![Command::Order(id, Action::Expire)]);
        }
        self.tend();
        self.at(self.now + PERIOD, Event::Sweep);
    }

    pub(super) fn tend(&mut self) {
        for (name, sale) in self.store.sales.clone() {
            let due = sale.waitlist.and_then(|list| list.due(&sale.rules, self.time()));
            let Some(step) = due.filter(|_| self.plan.bug != Some(Bug::NoSteps)) else { continue };
            let (instance, most) = (self.any_instance(), self.generator.step_size());
            if self.is_taking_a_step(instance, &name) {
                continue;
            }
            if step == Step::Offer {
                if self.offered_at.get(&name) == Some(&sale.version) {
                    continue;
                }
                self.asked_for_offers.insert(self.intents, (name.clone(), sale.version));
            }
            self.begin(self.now, instance, vec![Command::Advance(name, step, most)]);
        }
    }

    /// The job awaits a list's step before it queues another.
    fn is_taking_a_step(&self, instance: usize, sale: &SaleName) -> bool {
        let own = self.open.values().filter(|sent| sent.instance == instance);
        own.flat_map(|sent| &sent.commands)
            .any(|(_, it)| matches!(it, Command::Advance(of, ..) if of == sale))
    }
}

pub(super) fn is_job(command: &Command) -> bool {
    matches!(command, Command::Order(_, Action::Expire) | Command::Advance(..))
}
