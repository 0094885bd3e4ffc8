//! Pruning, which takes finished orders and their keys from under every instance and lock.

use flashstock::internals::domain::Status;
use rand::Rng;

use super::World;
use crate::simulator::checker::history::{Change, Commit};

impl World {
    /// It takes young orders too, since those are the ones in some batch. A real prune gives way to
    /// locked rows, so here none is made beside them.
    pub(super) fn prune(&mut self) {
        let finished = self.store.orders.values().filter(|order| order.status != Status::Held);
        let ids = finished.map(|order| order.id).filter(|_| self.random.random_bool(0.3));
        let ids = Vec::from_iter(ids);
        if ids.is_empty() || !self.store.locked.is_empty() {
            return;
        }
        ids.iter().for_each(|id| self.store.prune(*id));
        self.history.commits.push(Commit {
            decided: self.now,
            landed: self.now,
            changes: ids.iter().map(|id| Change::Pruned(id.to_string().into())).collect(),
            ..Commit::default()
        });
    }
}
