//! What operators do to SKUs and sales.

use flashstock::internals::domain::*;
use rand::Rng;

use super::{ALLOCATIONS, Generator, SALES, SKUS, one, text};

impl Generator {
    /// The first two SKUs share a limit, the third is in a sale without one, the fourth in none.
    /// Two bundles share the third: one with a cap of its own, and one that counts twice.
    pub fn catalogue(&mut self) -> Vec<Command> {
        let [small, large, mug, cap, kit, family, _] = SKUS;
        let [drop, gig, _] = SALES;
        let part = |sku, quantity| Part { sku: text(sku), quantity };
        let limited = RulesPatch {
            per_buyer_limit: Some(Some(self.number(1, 4))),
            hold_seconds: Some(Some(self.number(1, 2))),
            ..RulesPatch::default()
        };
        let limited = if self.has_waitlists { self.with_raffle(limited) } else { limited };
        let uncapped = Definition { stock: None, counts_as: 2, ..self.definition(Some(drop)) };
        let skus = [
            (small, self.definition(Some(drop))),
            (large, self.definition(Some(drop))),
            (mug, self.definition(Some(gig))),
            (cap, self.definition(None)),
            (
                kit,
                Definition {
                    uses: vec![part(small, 1), part(mug, 1)],
                    ..self.definition(Some(gig))
                },
            ),
            (family, Definition { uses: vec![part(mug, 2)], ..uncapped }),
        ];
        let mut commands = vec![
            Command::CreateSale(text(drop), limited, self.seed()),
            Command::CreateSale(text(gig), RulesPatch::default(), self.seed()),
        ];
        commands.extend(skus.map(|(sku, definition)| Command::CreateSku(text(sku), definition)));
        let set_aside = [large, family].map(|sku| (text(sku), self.number(1, 3)));
        commands.push(Command::Allocate(
            text(ALLOCATIONS[0]),
            Cart::new(set_aside.into()).unwrap(),
            Wave::default(),
        ));
        commands
    }

    pub(super) fn create_sku(&mut self) -> Vec<Vec<Command>> {
        let uses = Vec::from_iter(self.chance(0.5).then(|| Part { sku: self.sku(), quantity: 1 }));
        let definition = Definition { uses, sale: self.sale(), ..self.definition(None) };
        one(Command::CreateSku(self.pick(&SKUS[4..]), definition))
    }

    pub fn update_sku(&mut self) -> Vec<Vec<Command>> {
        let sale = self.chance(0.5).then(|| self.sale());
        let segments = self.chance(0.7).then(|| self.segments());
        let archived = Some(self.chance(0.15));
        let part_only = Some(self.chance(0.15));
        one(Command::UpdateSku(self.sku(), SkuChanges { sale, segments, archived, part_only }))
    }

    pub fn create_sale(&mut self) -> Vec<Vec<Command>> {
        one(Command::CreateSale(self.pick(&SALES[1..]), self.rules(), self.seed()))
    }

    pub(super) fn change_rules(&mut self) -> Vec<Vec<Command>> {
        one(Command::UpdateSale(self.pick(&SALES), self.rules(), self.seed()))
    }

    pub fn end_soon(&mut self) -> Vec<Vec<Command>> {
        let patch = RulesPatch { ends_at: Some(Some(self.soon())), ..RulesPatch::default() };
        one(Command::UpdateSale(self.pick(&SALES[..2]), patch, self.seed()))
    }

    /// Both of these sales start with a bundle.
    pub fn reopen(&mut self) -> Vec<Vec<Command>> {
        let patch = RulesPatch { ends_at: Some(None), ..RulesPatch::default() };
        one(Command::UpdateSale(self.pick(&SALES[..2]), patch, self.seed()))
    }

    /// Only without one does a purchase leave its sale's version alone.
    pub fn lift_limit(&mut self) -> Vec<Vec<Command>> {
        let patch = RulesPatch { per_buyer_limit: Some(None), ..RulesPatch::default() };
        one(Command::UpdateSale(text(SALES[0]), patch, self.seed()))
    }

    pub(super) fn seal(&mut self) -> Vec<Vec<Command>> {
        one(Command::Seal(self.pick(&SALES[..2])))
    }

    /// Seldom the first sale, or little else would happen.
    pub fn cancel_sale(&mut self) -> Vec<Vec<Command>> {
        let first = usize::from(self.chance(0.6));
        one(Command::CancelSale(self.pick(&SALES[first..])))
    }

    /// Mostly of a name that came late. The first four SKUs stay, since imports count on them.
    pub fn delete(&mut self) -> Vec<Vec<Command>> {
        let is_late = self.chance(0.7);
        let name = match self.random.random_range(0..3) {
            0 => Name::Sku(self.pick(if is_late { &SKUS[6..] } else { &SKUS[4..] })),
            1 => Name::Sale(self.pick(if is_late { &SALES[2..] } else { &SALES })),
            _ => Name::Allocation(self.pick(&ALLOCATIONS)),
        };
        one(Command::Delete(name))
    }

    pub(super) fn definition(&mut self, sale: Option<&str>) -> Definition {
        let stock = Some(if self.has_waitlists { self.number(1, 6) } else { self.number(0, 24) });
        let segments = self.segments();
        Definition {
            stock,
            sale: sale.map(text),
            segments,
            uses: Vec::new(),
            counts_as: 1,
            part_only: false,
        }
    }

    /// Mostly they open the sale again.
    fn rules(&mut self) -> RulesPatch {
        let starts_at = self.chance(0.25).then(|| self.soon());
        RulesPatch {
            per_buyer_limit: self.chance(0.5).then(|| self.chance(0.7).then(|| self.number(1, 6))),
            per_order_limit: Some(self.chance(0.3).then(|| self.number(1, 3))),
            presale_starts_at: Some(starts_at.filter(|_| self.chance(0.6)).map(|_| self.now)),
            // A waitlist that has opened with an entry refuses any other opening, and with it the whole patch.
            starts_at: Some(starts_at).filter(|it| it.is_some() || !self.has_waitlists),
            waitlist: None,
            hold_seconds: Some(self.chance(0.8).then(|| self.number(1, 2))),
            ends_at: self.chance(0.8).then_some(None),
            paused: Some(self.chance(0.2)),
            archived: Some(self.chance(0.05)),
        }
    }

    fn sale(&mut self) -> Option<SaleName> {
        self.chance(0.8).then(|| self.pick(&SALES))
    }

    fn segments(&mut self) -> Segments {
        if self.chance(0.5) { Segments::MIN } else { self.number(2, 4) }
    }
}
