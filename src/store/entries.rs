//! The waitlists' entries. `Entry` has the table's columns, in their order.

use super::{
    Error, Store,
    pools::FILL,
    sales::SaleRow,
    statement::{SqlFile, Statement},
};
use crate::domain::{
    Buyer, Entry, EntryId, EntryStatus, Pick, Rank, Rules, SaleName, Scope, Sku, Time, Writes,
};

const SQL: SqlFile = SqlFile(include_str!("entries.sql"));

pub struct EntryFilter<'a> {
    pub sale: &'a SaleName,
    /// As they are stored. Empty for any.
    pub statuses: &'a [EntryStatus],
    pub buyer: Option<&'a Buyer>,
    /// An entry's `number`.
    pub after: i64,
}

/// What the status route needs of an entry.
#[derive(Clone, sqlx::FromRow)]
pub struct Polled {
    pub id: EntryId,
    pub status: EntryStatus,
    pub sale: SaleName,
    pub sku: Sku,
    pub rank: Rank,
    /// That of an open offer.
    pub expires_at: Option<Time>,
    /// Its list's count of changes, as it was read.
    pub changes: i64,
}

/// Some of those who wait for one SKU, in order: the first 1,000, then those whose position has three
/// digits before its zeros, and the last.
#[derive(sqlx::FromRow)]
pub struct Sample {
    pub sku: Sku,
    pub ranks: Vec<Rank>,
    pub positions: Vec<i64>,
}

pub(super) fn bind_reads(load: Statement, scope: &Scope) -> Statement {
    let any = scope.entry_ids.len() + scope.live_entries.len() + scope.picks.len() > 0;
    let kind_and_size = |(_, pick): &(SaleName, Pick)| match *pick {
        Pick::Claims => ("claims", 0),
        Pick::Turns(most) => ("turns", i32::from(most)),
        Pick::Unranked(most) => ("unranked", i32::from(most)),
        Pick::Waiting(most) => ("waiting", i32::from(most)),
    };
    let (kinds, sizes): (Vec<_>, Vec<_>) = scope.picks.iter().map(kind_and_size).unzip();
    load.bind("entry_ids", any.then_some(&scope.entry_ids))
        .bind("live_sales", Vec::from_iter(scope.live_entries.iter().map(|(sale, _)| sale)))
        .bind("live_buyers", Vec::from_iter(scope.live_entries.iter().map(|(_, buyer)| buyer)))
        .bind("pick_sales", Vec::from_iter(scope.picks.iter().map(|(sale, _)| sale)))
        .bind("pick_kinds", kinds)
        .bind("pick_sizes", sizes)
}

pub(super) fn bind_writes(commit: Statement, writes: &Writes) -> Statement {
    commit
        .bind_rows("changed_entries", writes.changed_entries.iter().map(|entry| &**entry))
        .bind_rows("new_entries", writes.new_entries.iter().map(|entry| &**entry))
}

impl Store {
    pub async fn entry(&self, id: EntryId) -> Result<Option<Entry>, Error> {
        Ok(self.keyed.column(SQL.statement("one").bind("id", id).prepared()).await?.next())
    }

    /// In the order of their arrival, which tells nothing of the draw.
    pub async fn entries(
        &self,
        filter: EntryFilter<'_>,
        limit: usize,
    ) -> Result<Vec<Entry>, Error> {
        let page = SQL
            .statement("page")
            .bind("sale", filter.sale)
            .bind("statuses", filter.statuses)
            .bind("buyer", filter.buyer)
            .bind("after", filter.after)
            .bind("limit", limit as i64);
        let may_scan = filter.buyer.is_none() && filter.statuses.contains(&EntryStatus::Waiting);
        let pool = if may_scan { &self.scans } else { &self.keyed };
        Ok(pool.column(page.once()).await?.collect())
    }

    /// Newest first, each with its sale's rules.
    pub async fn buyer_entries(
        &self,
        buyer: &Buyer,
        limit: usize,
    ) -> Result<Vec<(Entry, Rules)>, Error> {
        let page = SQL.statement("of_buyer").bind("buyer", buyer).bind("limit", limit as i64);
        let rows: Vec<(Entry, SaleRow)> = self.keyed.all(page.once()).await?;
        Ok(rows.into_iter().map(|(entry, sale)| (entry, sale.rules())).collect())
    }

    /// In all sales.
    pub async fn live_entries(&self, buyer: &Buyer) -> Result<Vec<EntryId>, Error> {
        let query = SQL.statement("live_of_buyer").bind("buyer", buyer).once();
        Ok(self.scans.column(query).await?.collect())
    }

    pub async fn polled_entries(&self, ids: &[EntryId]) -> Result<Vec<Polled>, Error> {
        self.public.all(SQL.statement("polled").bind("ids", ids).labelled(FILL).once()).await
    }

    /// The entries that have changed since the list's count of changes was `after`, and that count now.
    pub async fn changed_entries(
        &self,
        sale: &SaleName,
        after: i64,
        limit: usize,
    ) -> Result<(Vec<EntryId>, i64), Error> {
        let page = SQL.statement("changed").bind("sale", sale).bind("after", after);
        self.public.one(page.bind("limit", limit as i64).once()).await
    }

    /// For a list that has been drawn, whose order is then no secret.
    pub async fn drawn_entries(
        &self,
        sale: &SaleName,
        after: Option<EntryId>,
        limit: usize,
    ) -> Result<Vec<EntryId>, Error> {
        let page = SQL.statement("drawn").bind("sale", sale).bind("after", after);
        Ok(self.public.column(page.bind("limit", limit as i64).once()).await?.collect())
    }

    /// It reads every waiting entry of the sale.
    pub async fn samples(&self, sale: &SaleName) -> Result<Vec<Sample>, Error> {
        self.scans.all(SQL.statement("samples").bind("sale", sale).once()).await
    }
}
