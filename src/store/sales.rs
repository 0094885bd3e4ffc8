//! Sales, with their waitlists' state.

use std::collections::BTreeSet;

use super::{
    Error, Store,
    pools::FILL,
    statement::{SqlFile, Statement},
};
use crate::domain::{
    Event, Rules, Sale, SaleName, SaleUse, Step, Time, Version, Waitlist, WaitlistRules, Writes,
};

const SQL: SqlFile = SqlFile(include_str!("sales.sql"));

pub struct SaleFilter<'a> {
    pub archived: bool,
    pub ended: Option<bool>,
    pub contains: Option<&'a str>,
    pub after: &'a str,
}

/// The table's columns, in their order.
#[derive(sqlx::Type)]
#[sqlx(type_name = "sales")]
pub(super) struct SaleRow {
    sale: SaleName,
    per_buyer_limit: Option<i64>,
    starts_at: Option<Time>,
    ends_at: Option<Time>,
    paused: bool,
    version: Version,
    per_order_limit: Option<i64>,
    presale_starts_at: Option<Time>,
    archived: bool,
    sealed_at: Option<Time>,
    waitlist: Option<WaitlistRules>,
    waitlist_state: Option<Waitlist>,
    hold_seconds: Option<i64>,
    cancelled: bool,
    due_at: Option<Time>,
}

impl SaleRow {
    fn new((name, sale, _): &(SaleName, Sale, SaleUse)) -> SaleRow {
        SaleRow {
            sale: name.clone(),
            per_buyer_limit: sale.rules.per_buyer_limit,
            starts_at: sale.rules.starts_at,
            ends_at: sale.rules.ends_at,
            paused: sale.rules.paused,
            version: sale.version,
            per_order_limit: sale.rules.per_order_limit,
            presale_starts_at: sale.rules.presale_starts_at,
            archived: sale.rules.archived,
            sealed_at: sale.sealed_at,
            waitlist: sale.rules.waitlist,
            waitlist_state: sale.waitlist.clone(),
            hold_seconds: sale.rules.hold_seconds,
            cancelled: sale.rules.cancelled,
            due_at: sale.waitlist.as_ref().and_then(|list| list.due_at(&sale.rules)),
        }
    }

    pub fn rules(&self) -> Rules {
        Rules {
            per_buyer_limit: self.per_buyer_limit,
            per_order_limit: self.per_order_limit,
            presale_starts_at: self.presale_starts_at,
            starts_at: self.starts_at,
            ends_at: self.ends_at,
            paused: self.paused,
            archived: self.archived,
            waitlist: self.waitlist,
            hold_seconds: self.hold_seconds,
            cancelled: self.cancelled,
        }
    }

    pub fn named(self) -> (SaleName, Sale) {
        let sale = Sale {
            rules: self.rules(),
            version: self.version,
            sealed_at: self.sealed_at,
            waitlist: self.waitlist_state,
        };
        (self.sale, sale)
    }
}

pub(super) fn bind_writes(commit: Statement, writes: &Writes) -> Statement {
    let written = writes.sales.iter().filter(|(.., used)| used.writes_row());
    let unwritten = writes.sales.iter().filter(|(.., used)| !used.writes_row());
    let unwritten = Vec::from_iter(unwritten.map(SaleRow::new));
    let fencing = writes.sales.iter().filter(|(.., used)| *used >= SaleUse::Stirred);
    let fencing = Vec::from_iter(fencing.map(|(name, ..)| name));
    let takes_lock = !fencing.is_empty() || !unwritten.is_empty();
    let mut changed_rules = BTreeSet::new();
    for event in &writes.events {
        match event {
            Event::SaleUpdated { sale, changed, .. } => {
                changed_rules.extend(changed.iter().map(|rule| (sale, rule.as_str())));
            }
            Event::SaleCancelled { sale } => drop(changed_rules.insert((sale, "cancelled"))),
            _ => {}
        }
    }
    commit
        .bind("unwritten_sales", takes_lock.then_some(unwritten))
        .bind("fencing_sales", fencing)
        .bind_rows("written_sales", written.map(SaleRow::new))
        .bind_rows("changed_rule_sales", changed_rules.iter().map(|(sale, _)| *sale))
        .bind_rows("changed_rules", changed_rules.iter().map(|(_, rule)| *rule))
}

impl Store {
    pub async fn sale(&self, sale: &SaleName) -> Result<Option<Rules>, Error> {
        let query = SQL.statement("one").bind("sale", sale).prepared::<(SaleRow,)>();
        Ok(self.keyed.optional(query).await?.map(|(row,)| row.rules()))
    }

    pub async fn sales(
        &self,
        filter: SaleFilter<'_>,
        limit: usize,
    ) -> Result<Vec<(SaleName, Rules)>, Error> {
        let page = SQL
            .statement("page")
            .bind("archived", filter.archived)
            .bind("ended", filter.ended)
            .bind("contains", filter.contains)
            .bind("after", filter.after)
            .bind("limit", limit as i64);
        let sales = self.keyed.column(page.prepared()).await?.map(SaleRow::named);
        Ok(sales.map(|(name, sale)| (name, sale.rules)).collect())
    }

    pub async fn public_sales(&self, sales: &[String]) -> Result<Vec<(SaleName, Sale)>, Error> {
        let query = SQL.statement("named").bind("sales", sales).labelled(FILL).prepared();
        Ok(self.public.column(query).await?.map(SaleRow::named).collect())
    }

    /// Those that are cancelled, and whose holds are not all cancelled yet.
    pub async fn cancelled_with_holds(&self) -> Result<Vec<SaleName>, Error> {
        Ok(self.jobs.column(SQL.statement("cancelled_with_holds").prepared()).await?.collect())
    }

    pub async fn steps_due(&self, limit: usize) -> Result<Vec<(SaleName, Step)>, Error> {
        let page = SQL.statement("with_steps_due").bind("limit", limit as i64).prepared();
        let step = |(now, row): (Time, SaleRow)| {
            let (name, sale) = row.named();
            Some((name, sale.waitlist?.due(&sale.rules, now)?))
        };
        Ok(self.jobs.all(page).await?.into_iter().filter_map(step).collect())
    }

    /// How many wait, and how many have an offer, on all lists.
    pub async fn count_live_entries(&self) -> Result<(i64, i64), Error> {
        self.jobs.one(SQL.statement("live_entries").prepared()).await
    }
}
