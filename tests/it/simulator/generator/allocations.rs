//! What operators do to allocations, some of which are waves.

use flashstock::internals::domain::*;
use rand::Rng;

use super::{ALLOCATIONS, Generator, one};

impl Generator {
    pub fn allocate(&mut self) -> Vec<Vec<Command>> {
        let wave = Wave { release_at: self.chance(0.5).then(|| self.soon()), announce: false };
        one(Command::Allocate(self.pick(&ALLOCATIONS), self.cart(), wave))
    }

    pub fn change_allocation(&mut self) -> Vec<Vec<Command>> {
        let count = self.random.random_range(0..=2);
        let changes = AllocationChanges {
            remaining: (0..count).map(|_| (self.sku(), self.number(0, 3))).collect(),
            release_at: self.chance(0.3).then(|| self.chance(0.7).then(|| self.soon())),
            announce: None,
            key: self.key().map(IdempotencyKey::for_allocation),
        };
        one(Command::ChangeAllocation(self.likely_allocation(), changes))
    }

    pub(super) fn release(&mut self) -> Vec<Vec<Command>> {
        one(Command::Release(self.pick(&ALLOCATIONS)))
    }

    pub(super) fn likely_allocation(&mut self) -> AllocationName {
        let known = if self.chance(0.7) { 1 } else { ALLOCATIONS.len() };
        self.pick(&ALLOCATIONS[..known])
    }
}
