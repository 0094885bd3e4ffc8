//! What a warehouse says. Each request has a reason of its own.

use flashstock::internals::domain::*;

use super::{Generator, SKUS, one, text};

impl Generator {
    pub fn adjust(&mut self) -> Vec<Vec<Command>> {
        let change = match self.chance(0.85) {
            true => Amount::By(self.number(-2, 6)),
            false => Amount::To { stock: self.number(0, 5), expected: self.number(0, 1) },
        };
        let sku = self.sku();
        one(Command::Adjust(self.adjustments(vec![(sku, change)], false)))
    }

    /// A count that may be lower than what is out, now and then as a row of an import.
    pub fn recount(&mut self) -> Vec<Vec<Command>> {
        let change = match self.chance(0.5) {
            true => Amount::Supplied(self.number(0, 12)),
            false => Amount::By(self.number(-8, -1)),
        };
        let (sku, defer) = (self.pick(&SKUS[..4]), self.chance(0.8));
        let asked = self.adjustments(vec![(sku, change)], defer);
        match self.chance(0.3) {
            true => one(Command::CreateOrAdjust(self.definition(None), asked)),
            false => one(Command::Adjust(asked)),
        }
    }

    pub(super) fn adjust_two(&mut self) -> Vec<Vec<Command>> {
        let skus = [self.pick(&SKUS[..2]), text(SKUS[2])];
        let (each, defer) =
            (skus.map(|sku| (sku, Amount::By(self.number(-3, 5)))), self.chance(0.3));
        one(Command::Adjust(self.adjustments(each.into(), defer)))
    }

    fn adjustments(&mut self, each: Vec<(Sku, Amount)>, defer: bool) -> Adjustments {
        let reason = Some(self.label::<Reason>());
        let adjustment = |(sku, change)| Adjustment { sku, change, defer, reason: reason.clone() };
        let each = each.into_iter().map(adjustment).collect();
        Adjustments {
            each,
            key: self.key().map(IdempotencyKey::for_adjustment),
            is_delivery: false,
        }
    }
}
