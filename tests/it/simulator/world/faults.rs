//! Striking instances and servers.

use flashstock::internals::domain::Row;
use rand::{Rng, seq::IndexedRandom};

use super::{Event, Statement, World, driver::Instance};
use crate::simulator::{
    checker::history::MS,
    lock::Lock,
    plan::{FAULTS_END, Kind, LONGEST_FAULT, Mishap, OPENS, Service},
};

impl World {
    pub(super) fn schedule_faults(&mut self) {
        for _ in 0..self.plan.fault_count {
            let at = self.random.random_range(OPENS..FAULTS_END);
            self.at(at, Event::Fault);
        }
    }

    pub(super) fn strike(&mut self) {
        let Some(&kind) = self.plan.faults.choose(&mut self.random) else { return };
        let (index, now) = (self.any_instance(), self.now);
        // Most are brief, or a world with many faults would do nothing else.
        let longest = if self.random.random_bool(0.2) { 2 * self.plan.lease } else { 20 * MS };
        let until = now + self.up_to(longest);
        let instance = &mut self.instances[index];
        match kind {
            Kind::Crash => self.crash(index),
            Kind::Pause => instance.paused_until = until.max(instance.paused_until),
            Kind::LostLock if self.locks[0].lose(self.random.random::<u32>() as usize, now) => {}
            Kind::RedisFlushed => self.locks[0] = Lock::default(),
            Kind::RedisAway => instance.on_fallback_until = until,
            Kind::PostgresAway => self.postgres_back_at = until,
            Kind::RowLocked => {
                let Some(row) = self.row_to_lock() else { return };
                let until =
                    if self.plan.stalled_sku.is_some() { now + LONGEST_FAULT } else { until };
                self.store.locked.insert(row.clone());
                self.log(|| Statement::Lock(row.clone()));
                self.at(until, Event::Unlock(row));
            }
            // It is counted when a call meets it.
            Kind::Call(service, mishap) => return instance.mishaps.push((service, mishap)),
            Kind::LostLock => return,
        }
        self.faults.push((now, kind));
    }

    pub(super) fn mishap(&mut self, index: usize, service: Service) -> Option<Mishap> {
        let mishaps = &mut self.instances[index].mishaps;
        let place =
            mishaps.iter().position(|it| it.0 == service).filter(|_| self.now < FAULTS_END)?;
        Some(mishaps.remove(place).1)
    }

    /// Its locks and its calls under way outlive it. Requests wait until it has started again.
    pub(super) fn crash(&mut self, index: usize) {
        let mut restarted = Instance::new(self.lives, &self.plan, &mut self.random);
        restarted.paused_until = self.now + self.up_to(30 * MS);
        restarted.mishaps = std::mem::take(&mut self.instances[index].mishaps);
        (self.instances[index], self.lives) = (restarted, self.lives + 1);
        self.hang_up(index);
    }

    fn row_to_lock(&mut self) -> Option<Row> {
        let mut tables = self.store.rows();
        for rows in &mut tables {
            rows.retain(|row| match (row, self.plan.stalled_sku) {
                _ if self.store.locked.contains(row) => false,
                (Row::Sku(sku) | Row::Stock(sku, _), Some(stalled)) => **sku == *stalled,
                (_, stalled) => stalled.is_none(),
            });
        }
        tables.retain(|rows| !rows.is_empty());
        tables.choose(&mut self.random)?.choose(&mut self.random).cloned()
    }

    pub(super) fn unlock(&mut self, row: Row) {
        self.store.locked.remove(&row);
        self.log(|| Statement::Unlock(row));
    }
}
