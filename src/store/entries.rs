//! The waitlists' entries.

use std::sync::Arc;

use super::{
    Error, Store,
    pools::FILL,
    sales::SaleRow,
    statement::{SqlFile, Statement},
};
use crate::domain::{
    Buyer, Choice, Choices, Draw, Entry, EntryId, EntryStatus, OrderId, Pick, Rank, Reference,
    Rules, SaleName, Scope, Sku, Time, Weight, Writes,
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
    /// As it joined. See `Draw::rank_of`.
    pub rank: Rank,
    pub weight: Weight,
    /// That of an open offer.
    pub expires_at: Option<Time>,
    /// Its list's count of changes, as it was read.
    pub changes: i64,
}

/// The table's columns, in their order.
#[derive(sqlx::Type)]
#[sqlx(type_name = "entries")]
pub(super) struct EntryRow {
    id: EntryId,
    status: EntryStatus,
    sale: SaleName,
    buyer: Option<Buyer>,
    sku: Sku,
    quantity: i64,
    reference: Option<Reference>,
    order_id: Option<OrderId>,
    created_at: Time,
    number: i64,
    rank: Rank,
    changed: Option<i64>,
    choice_skus: Option<Vec<Sku>>,
    choice_quantities: Option<Vec<i64>>,
    weight: Option<Weight>,
    total: Option<i64>,
}

impl EntryRow {
    fn new(entry: &Arc<Entry>) -> EntryRow {
        let several = || entry.choices.if_several().map(<[Choice]>::iter);
        EntryRow {
            id: entry.id,
            status: entry.status,
            sale: entry.sale.clone(),
            buyer: entry.buyer.clone(),
            sku: entry.sku.clone(),
            quantity: entry.quantity,
            reference: entry.reference.clone(),
            order_id: entry.order_id,
            created_at: entry.created_at,
            number: entry.number,
            rank: entry.rank,
            changed: entry.changed,
            choice_skus: several().map(|choices| choices.map(|it| it.sku.clone()).collect()),
            choice_quantities: several().map(|choices| choices.map(|it| it.quantity).collect()),
            weight: (entry.weight != Weight::MIN).then_some(entry.weight),
            total: Some(entry.total).filter(|total| *total != 0),
        }
    }
}

impl From<EntryRow> for Entry {
    fn from(row: EntryRow) -> Entry {
        let skus = row.choice_skus.unwrap_or_else(|| vec![row.sku.clone()]);
        let quantities = row.choice_quantities.unwrap_or_else(|| vec![row.quantity]);
        let choices =
            skus.into_iter().zip(quantities).map(|(sku, quantity)| Choice { sku, quantity });
        Entry {
            id: row.id,
            status: row.status,
            sale: row.sale,
            buyer: row.buyer,
            sku: row.sku,
            quantity: row.quantity,
            choices: Choices::stored(choices.collect()),
            weight: row.weight.unwrap_or(Weight::MIN),
            reference: row.reference,
            order_id: row.order_id,
            created_at: row.created_at,
            number: row.number,
            rank: row.rank,
            changed: row.changed,
            total: row.total.unwrap_or(0),
        }
    }
}

pub(super) fn bind_reads(load: Statement, scope: &Scope) -> Statement {
    let any = scope.entry_ids.len() + scope.live_entries.len() + scope.picks.len() > 0;
    let kind_and_size = |(_, pick): &(SaleName, Pick)| match *pick {
        Pick::Claims(_) => ("claims", 0),
        Pick::Turns(most) => ("turns", i32::from(most)),
        Pick::Unranked(most) => ("unranked", i32::from(most)),
        Pick::Waiting(most) => ("waiting", i32::from(most)),
    };
    let (kinds, sizes): (Vec<_>, Vec<_>) = scope.picks.iter().map(kind_and_size).unzip();
    let skus = scope.picks.iter().map(|(_, pick)| match pick {
        Pick::Claims(sku) => sku.as_ref(),
        _ => None,
    });
    load.bind("entry_ids", any.then_some(&scope.entry_ids))
        .bind("live_sales", Vec::from_iter(scope.live_entries.iter().map(|(sale, _)| sale)))
        .bind("live_buyers", Vec::from_iter(scope.live_entries.iter().map(|(_, buyer)| buyer)))
        .bind("pick_sales", Vec::from_iter(scope.picks.iter().map(|(sale, _)| sale)))
        .bind("pick_kinds", kinds)
        .bind("pick_sizes", sizes)
        .bind("pick_skus", Vec::from_iter(skus))
}

pub(super) fn bind_writes(commit: Statement, writes: &Writes) -> Statement {
    commit
        .bind_rows("changed_entries", writes.changed_entries.iter().map(EntryRow::new))
        .bind_rows("new_entries", writes.new_entries.iter().map(EntryRow::new))
}

impl Store {
    pub async fn entry(&self, id: EntryId) -> Result<Option<Entry>, Error> {
        let query = SQL.statement("one").bind("id", id).prepared::<(EntryRow,)>();
        Ok(self.keyed.optional(query).await?.map(|(row,)| row.into()))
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
        Ok(pool.column::<EntryRow>(page.once()).await?.map(Entry::from).collect())
    }

    /// The waiting ones, in the list's order. There are none before the draw, while that is a secret.
    pub async fn entries_in_turn(
        &self,
        sale: &SaleName,
        after: i64,
        limit: usize,
    ) -> Result<Vec<Entry>, Error> {
        let last = SQL.statement("numbered").bind("sale", sale).bind("number", after);
        let last: Option<(EntryRow, SaleRow)> = self.scans.optional(last.once()).await?;
        let after_rank =
            last.and_then(|(entry, sale)| Some(sale.named().1.waitlist?.rank_of(&entry.into())));
        let page = SQL
            .statement("in_turn")
            .bind("sale", sale)
            .bind("after", after)
            .bind("after_rank", after_rank.unwrap_or(Rank::FIRST))
            .bind("limit", limit as i64);
        Ok(self.scans.column::<EntryRow>(page.once()).await?.map(Entry::from).collect())
    }

    /// Newest first, each with its sale's rules.
    pub async fn buyer_entries(
        &self,
        buyer: &Buyer,
        limit: usize,
    ) -> Result<Vec<(Entry, Rules)>, Error> {
        let page = SQL.statement("of_buyer").bind("buyer", buyer).bind("limit", limit as i64);
        let rows: Vec<(EntryRow, SaleRow)> = self.keyed.all(page.once()).await?;
        Ok(rows.into_iter().map(|(entry, sale)| (entry.into(), sale.rules())).collect())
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

    /// For a list that has been drawn, whose order is then no secret. `None` if it has been pruned.
    pub async fn drawn_entries(
        &self,
        draw: &Draw,
        after: Option<EntryId>,
        limit: usize,
    ) -> Result<Option<Vec<(EntryId, Weight)>>, Error> {
        let mut after_rank = Some(Rank::FIRST);
        if let Some(id) = after {
            let query = SQL.statement("rank").bind("id", id).bind("sale", &draw.sale).once();
            let found = self.public.optional(query).await?;
            after_rank = found.map(|(rank, weight)| draw.rank_of(id, weight, rank));
        }
        let page = SQL.statement("drawn").bind("sale", &draw.sale).bind("after", after_rank);
        let page = page.bind("limit", limit as i64).once::<(Vec<EntryId>, Vec<Weight>)>();
        let found = self.public.optional(page).await?;
        Ok(found.map(|(ids, weights)| ids.into_iter().zip(weights).collect()))
    }
}
