//! Erasing a buyer, which changes their orders behind the back of every instance and lock.

use flashstock::internals::domain::Version;
use rand::{Rng, seq::IteratorRandom};

use super::{Statement, World};
use crate::simulator::checker::history::{Change, Commit};

impl World {
    /// The buyer of the newest hold, which is likely to be in some batch, or either party to a transfer.
    /// A real erasure waits for locked rows, so here none is made beside them.
    pub(super) fn erase(&mut self) {
        let passed_on = self.store.orders.values().filter(|order| !order.past_buyers.is_empty());
        let parties = passed_on.flat_map(|order| order.past_buyers.iter().chain([&order.buyer]));
        let party = parties.flatten().choose(&mut self.random).cloned();
        let holder = self.generator.holds.last().and_then(|(_, buyer)| buyer.clone());
        let buyer = party.filter(|_| self.random.random_bool(0.5)).or(holder);
        let Some(buyer) = buyer.filter(|_| self.store.locked.is_empty()) else { return };
        let version = Version::draw(&mut self.random);
        self.store.erase(&buyer, version);
        let changes = vec![Change::Erased(buyer.to_string().into())];
        self.history.commits.push(Commit {
            decided: self.now,
            landed: self.now,
            changes,
            ..Commit::default()
        });
        self.log(|| Statement::Erase(buyer, version));
    }
}
