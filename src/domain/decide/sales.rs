//! Changes to sales.

use super::{books::Books, stop::Stop};
use crate::domain::{
    BuyerLimit, Event, Need, Refusal, Reply, Rules, RulesPatch, Sale, SaleName, SaleUse, Seed,
    Waitlist, event::changed_fields,
};

impl Books {
    pub(super) fn create_sale(
        &mut self,
        sale: &SaleName,
        patch: &RulesPatch,
    ) -> Result<Reply, Stop> {
        if self.state.sales.get(sale).is_some() {
            return Err(Refusal::SaleExists(sale.clone()).into());
        }
        let rules = patched(Rules::default(), patch)?;
        self.write_rules(sale, rules, seed(patch))?;
        self.writes.events.push(Event::SaleCreated { sale: sale.clone(), rules });
        Ok(Reply::Sale(sale.clone(), rules))
    }

    pub(super) fn update_sale(
        &mut self,
        sale: &SaleName,
        patch: &RulesPatch,
    ) -> Result<Reply, Stop> {
        let stored =
            self.state.sales.get(sale).ok_or_else(|| Refusal::UnknownSale(sale.clone()))?;
        let rules = patched(stored.rules, patch)?;
        if rules != stored.rules {
            if let Some(list) = &stored.waitlist {
                self.check_fair(list, &stored.rules, &rules)?;
            }
            let changed = changed_fields(stored.rules, rules);
            self.write_rules(sale, rules, seed(patch))?;
            self.writes.events.push(Event::SaleUpdated { sale: sale.clone(), rules, changed });
        }
        Ok(Reply::Sale(sale.clone(), rules))
    }

    /// Nothing may undo a draw, repeat it, or treat some of a list's entries unlike the rest.
    fn check_fair(&self, list: &Waitlist, old: &Rules, new: &Rules) -> Result<(), Refusal> {
        let now = self.state.now;
        let opened = list.has_opened(old, now);
        let in_use = opened || list.joined > 0;
        let why = if in_use && new.waitlist.is_none() {
            "`waitlist` cannot be turned off once it has opened or has an entry"
        } else if in_use && new.waits_for_value() != old.waits_for_value() {
            "`wait_for_value` cannot change once the waitlist has opened or has an entry"
        } else if opened && new.starts_at != old.starts_at {
            "`starts_at` cannot move once the waitlist has opened, since it is drawn only once"
        } else if list.waiting > 0 && old.has_ended(now) && !new.has_ended(now) {
            "`ends_at` cannot move until the entries that the sale's end closed are all stored so"
        } else {
            return Ok(());
        };
        Err(Refusal::WaitlistInUse(why))
    }

    /// Writes the rules as they are, for the sake of the new version.
    pub(super) fn seal(&mut self, name: &SaleName) -> Result<Reply, Stop> {
        let Sale { rules, sealed_at, .. } = *self.sale(name);
        if sealed_at < rules.ends_at.max(rules.waitlist.and(rules.starts_at)) {
            self.write_rules(name, rules, None)?;
        }
        Ok(Reply::Sale(name.clone(), rules))
    }

    fn write_rules(
        &mut self,
        name: &SaleName,
        rules: Rules,
        seed: Option<&Seed>,
    ) -> Result<(), Stop> {
        self.require(vec![Need::sale(name)])?;
        let sale = self.state.sales.slot(name).get_or_insert_default();
        (sale.rules, sale.sealed_at) = (rules, Some(self.state.now));
        let list = sale.waitlist.take();
        if list.is_some() || rules.waitlist.is_some() {
            self.writes.waitlists.insert(name.clone());
            self.state.any_waitlist = true;
        }
        sale.waitlist = rules.waitlist.and(list.or(seed.cloned().map(Waitlist::new)));
        self.use_sale(name, SaleUse::Changed);
        self.writes.pages.insert(name.clone());
        Ok(())
    }
}

fn seed(patch: &RulesPatch) -> Option<&Seed> {
    patch.waitlist.as_ref()?.as_ref().map(|(_, seed)| seed)
}

fn patched(rules: Rules, patch: &RulesPatch) -> Result<Rules, Refusal> {
    let limit =
        |new: Option<Option<BuyerLimit>>, old| new.map_or(old, |it| it.map(BuyerLimit::get));
    let rules = Rules {
        per_buyer_limit: limit(patch.per_buyer_limit, rules.per_buyer_limit),
        per_order_limit: limit(patch.per_order_limit, rules.per_order_limit),
        presale_starts_at: patch.presale_starts_at.unwrap_or(rules.presale_starts_at),
        starts_at: patch.starts_at.unwrap_or(rules.starts_at),
        ends_at: patch.ends_at.unwrap_or(rules.ends_at),
        paused: patch.paused.unwrap_or(rules.paused),
        archived: patch.archived.unwrap_or(rules.archived),
        waitlist: patch.waitlist.as_ref().map_or(rules.waitlist, |new| new.as_ref().map(|it| it.0)),
    };
    // Clearing `starts_at` opens the sale to all, and a presale that was set earlier may stay.
    let sets_presale = patch.presale_starts_at.flatten().is_some();
    match (rules.presale_starts_at, rules.starts_at, rules.ends_at) {
        (_, Some(start), Some(end)) if end <= start => Err(Refusal::EmptyWindow),
        (Some(presale), Some(start), _) if start <= presale => Err(Refusal::PresaleAfterOpening),
        (_, None, _) if sets_presale => Err(Refusal::PresaleAfterOpening),
        _ => Ok(rules),
    }
}
