//! What is asked of waitlists. The first sale has one from the start, and the others may get one.

use flashstock::internals::domain::*;
use rand::{Rng, seq::IndexedRandom};
use uuid::Uuid;

use super::{BUYERS, Generator, Move, SALES, SKUS, one, text};
use crate::simulator::{checker::history::SECOND, plan::OPENS};

pub const WAITLIST_MOVES: &[(Move, u32)] = &[
    (Generator::join, 40),
    (Generator::change_entry, 8),
    (Generator::leave, 6),
    (Generator::give_value, 4),
    (Generator::set_waitlist, 3),
];

impl Generator {
    pub(super) fn with_raffle(&mut self, rules: RulesPatch) -> RulesPatch {
        let opens = Time::EPOCH.plus_micros(OPENS + self.random.random_range(0..SECOND));
        RulesPatch {
            presale_starts_at: Some(Some(Time::EPOCH)),
            starts_at: Some(Some(opens)),
            waitlist: Some(Some(self.waitlist())),
            ..rules
        }
    }

    fn join(&mut self) -> Vec<Vec<Command>> {
        let [small, large, mug, _, kit, family, _] = SKUS;
        let (sale, skus) = match self.chance(0.8) {
            true => (SALES[0], vec![small, large, family]),
            false => (SALES[1], vec![mug, kit]),
        };
        let buyer: Buyer = self.pick(&BUYERS);
        let sku = if self.chance(0.9) { self.pick(&skus) } else { self.sku() };
        let join = Command::Join(NewEntry {
            id: EntryId(Uuid::from_u128(self.random.random())),
            sale: text(sale),
            buyer: buyer.clone(),
            choices: Choices::single(sku, self.quantity()),
            weight: Weight::MIN,
            reference: Some(self.label()),
        });
        one(if self.chance(0.2) { self.by_pass(buyer, join) } else { join })
    }

    fn change_entry(&mut self) -> Vec<Vec<Command>> {
        let sku = self.chance(0.7).then(|| self.sku());
        let quantity = self.chance(0.5).then(|| self.quantity());
        one(Command::ChangeEntry(self.entry(), EntryChanges::Single { sku, quantity }))
    }

    fn leave(&mut self) -> Vec<Vec<Command>> {
        one(Command::Leave(self.entry()))
    }

    fn give_value(&mut self) -> Vec<Vec<Command>> {
        one(Command::GiveValue(self.pick(&SALES[..2]), self.pick(&["7", "8"]), self.step_size()))
    }

    fn set_waitlist(&mut self) -> Vec<Vec<Command>> {
        let waitlist = Some(self.chance(0.9).then(|| self.waitlist()));
        let paused = self.chance(0.3).then_some(true);
        let patch = RulesPatch { waitlist, paused, ..RulesPatch::default() };
        one(Command::UpdateSale(self.pick(&SALES), patch, self.seed()))
    }

    /// Small, so that a list of a few entries takes several steps.
    pub fn step_size(&mut self) -> u16 {
        *[1, 2, 100].choose(&mut self.random).unwrap()
    }

    fn waitlist(&mut self) -> WaitlistPatch {
        WaitlistPatch {
            offer_seconds: HoldSeconds::MIN,
            max_offers: Some(self.chance(0.4).then(|| self.number(1, 2))),
            wait_for_value: Some(self.chance(0.3)),
            save_seconds: None,
        }
    }

    fn quantity(&mut self) -> Quantity {
        if self.chance(0.7) { Quantity::MIN } else { self.number(2, 3) }
    }

    fn entry(&mut self) -> EntryId {
        let recent = &self.entries[self.entries.len().saturating_sub(6)..];
        recent.choose(&mut self.random).copied().unwrap_or(EntryId(Uuid::nil()))
    }
}
