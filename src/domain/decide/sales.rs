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
        seed: &Seed,
    ) -> Result<Reply, Stop> {
        if self.state.sales.get(sale).is_some() {
            return Err(Refusal::SaleExists(sale.clone()).into());
        }
        let rules = patched(Rules::default(), patch)?;
        self.write_rules(sale, rules, Some(seed))?;
        self.writes.events.push(Event::SaleCreated { sale: sale.clone(), rules });
        Ok(Reply::Sale(sale.clone(), rules))
    }

    pub(super) fn update_sale(
        &mut self,
        sale: &SaleName,
        patch: &RulesPatch,
        seed: &Seed,
    ) -> Result<Reply, Stop> {
        let stored =
            self.state.sales.get(sale).ok_or_else(|| Refusal::UnknownSale(sale.clone()))?;
        let rules = patched(stored.rules, patch)?;
        if rules != stored.rules {
            if let Some(list) = stored.waitlist.as_ref().filter(|list| list.joined > 0) {
                self.check_fair(list, &stored.rules, &rules)?;
            }
            let changed = changed_fields(stored.rules, rules);
            self.write_rules(sale, rules, Some(seed))?;
            self.writes.events.push(Event::SaleUpdated { sale: sale.clone(), rules, changed });
        }
        Ok(Reply::Sale(sale.clone(), rules))
    }

    /// Nothing may undo a draw, repeat it, or treat some of a list's entries unlike the rest.
    fn check_fair(&self, list: &Waitlist, old: &Rules, new: &Rules) -> Result<(), Refusal> {
        let now = self.state.now;
        let opened = list.has_opened(old, now);
        let why = if new.waitlist.is_none() {
            "`waitlist` cannot be turned off once it has had an entry"
        } else if new.waits_for_value() != old.waits_for_value() {
            "`wait_for_value` cannot change once the waitlist has had an entry"
        } else if opened && new.starts_at != old.starts_at {
            "`starts_at` cannot move once the waitlist has opened, since it is drawn only once"
        } else if list.waiting > 0 && old.has_ended(now) && !new.has_ended(now) {
            "the sale cannot reopen while its waiting entries are still being closed; try again shortly"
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
        let old = sale.rules;
        (sale.rules, sale.sealed_at) = (rules, Some(self.state.now));
        let list = sale.waitlist.take();
        // One that opened with nobody starts again, since its seed may have been shown.
        let starts_again = list.as_ref().is_some_and(|list| list.has_opened(&old, self.state.now))
            && (old.starts_at, old.waits_for_value()) != (rules.starts_at, rules.waits_for_value());
        if list.is_some() || rules.waitlist.is_some() {
            self.writes.waitlists.insert(name.clone());
            self.state.any_waitlist = true;
        }
        let list = list.filter(|_| !starts_again).or(seed.cloned().map(Waitlist::new));
        sale.waitlist = rules.waitlist.and(list);
        if let Some(list) = &mut sale.waitlist {
            list.has_run |= rules.starts_at.is_none() && !rules.paused;
        }
        self.use_sale(name, SaleUse::Changed);
        self.writes.pages.insert(name.clone());
        Ok(())
    }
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
        waitlist: patch.waitlist.unwrap_or(rules.waitlist),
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
