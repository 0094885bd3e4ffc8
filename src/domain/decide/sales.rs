//! Changes to sales.

use super::{books::Books, stop::Stop};
use crate::domain::{
    BuyerLimit, Event, Need, Refusal, Reply, Rules, RulesPatch, SaleName, SaleUse,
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
        self.write_rules(sale, rules)?;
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
            self.write_rules(sale, rules)?;
            self.writes.events.push(Event::SaleUpdated { sale: sale.clone(), rules });
        }
        Ok(Reply::Sale(sale.clone(), rules))
    }

    /// Writes the rules as they are, for the sake of the new version.
    pub(super) fn seal(&mut self, name: &SaleName) -> Result<Reply, Stop> {
        let sale = *self.sale(name);
        if sale.sealed_at < sale.rules.ends_at {
            self.write_rules(name, sale.rules)?;
        }
        Ok(Reply::Sale(name.clone(), sale.rules))
    }

    fn write_rules(&mut self, name: &SaleName, rules: Rules) -> Result<(), Stop> {
        self.require(vec![Need::sale(name)])?;
        let sale = self.state.sales.slot(name).get_or_insert_default();
        (sale.rules, sale.sealed_at) = (rules, Some(self.state.now));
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
