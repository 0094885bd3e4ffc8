//! Changes to sales.

use super::{books::Books, stop::Stop};
use crate::domain::{Event, Need, Refusal, Reply, Rules, RulesPatch, SaleName, SaleUse};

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
        self.require(vec![Need::Sale(name.clone())])?;
        let sale = self.state.sales.slot(name).get_or_insert_default();
        (sale.rules, sale.sealed_at) = (rules, Some(self.state.now));
        self.use_sale(name, SaleUse::Changed);
        self.writes.pages.insert(name.clone());
        Ok(())
    }
}

fn patched(rules: Rules, patch: &RulesPatch) -> Result<Rules, Refusal> {
    let limit = patch.per_buyer_limit.map(|limit| limit.map(|limit| limit.get()));
    let rules = Rules {
        per_buyer_limit: limit.unwrap_or(rules.per_buyer_limit),
        starts_at: patch.starts_at.unwrap_or(rules.starts_at),
        ends_at: patch.ends_at.unwrap_or(rules.ends_at),
        paused: patch.paused.unwrap_or(rules.paused),
    };
    match (rules.starts_at, rules.ends_at) {
        (Some(start), Some(end)) if end <= start => Err(Refusal::EmptyWindow),
        _ => Ok(rules),
    }
}
