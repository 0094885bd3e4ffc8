//! The feed.

use std::{collections::HashSet, sync::atomic::Ordering};

use super::{
    Error, Store,
    event_rows::{self, EventRow},
    orders::PAGE_LINES,
    pool::Pool,
    statement::{SqlFile, Statement},
};
use crate::domain::{Actor, Cursor, Event, EventKind, FeedEvent, OrderId, Time, Writes};

const SQL: SqlFile = SqlFile(include_str!("events.sql"));
/// An era's part of an index of buyers is then some tens of megabytes.
const EVENTS_PER_ERA: i64 = 250_000;

pub(super) fn bind_writes(commit: Statement, writes: &Writes) -> Statement {
    let amended = writes.changed_orders.iter().filter(|order| order.amendment.is_some());
    let amended = HashSet::from_iter(amended.map(|order| order.id));
    bind_events(commit, &writes.events, writes.actors.listed(writes.events.len()), &amended)
}

/// `actors` are as `Actors::listed` gives them. `amended` are those of the events' orders that have ever been amended.
pub(super) fn bind_events(
    commit: Statement,
    events: &[Event],
    actors: Vec<Option<&Actor>>,
    amended: &HashSet<OrderId>,
) -> Statement {
    let kinds = events.iter().map(Event::kind);
    let orders = events.iter().map(|event| event.order().map(|order| order.order_id));
    let details = events.iter().map(|event| event_rows::details(event, amended));
    commit
        .bind_rows("event_kinds", kinds)
        .bind_rows("event_orders", orders)
        .bind_rows("event_details", details)
        .bind("event_actors", actors)
}

impl Store {
    /// Numbers all that has committed, and returns the id of the newest event.
    pub async fn number_to_newest(&self) -> Result<i64, Error> {
        number(&self.keyed).await
    }

    /// Keeps the backlog short for a reader who comes late, and the era up to date.
    pub async fn number_events(&self) -> Result<(), Error> {
        let era = number(&self.jobs).await? / EVENTS_PER_ERA;
        self.database.era.store(era as i32, Ordering::Relaxed);
        Ok(())
    }

    pub async fn events(&self, after: i64, limit: usize) -> Result<Vec<FeedEvent>, Error> {
        among_next(&self.keyed, after, limit as i64, EventKind::ALL).await
    }

    /// Those that have been numbered.
    pub async fn order_events(
        &self,
        id: OrderId,
        after: i64,
        limit: usize,
    ) -> Result<Vec<FeedEvent>, Error> {
        let page = page("page_of_order").bind("order", id).bind("after", after);
        read(&self.keyed, page.bind("limit", limit as i64)).await
    }

    /// The events up to this id are gone.
    pub async fn last_pruned_event(&self) -> Result<i64, Error> {
        self.keyed.one(SQL.statement("last_pruned").prepared()).await.map(|(id,)| id)
    }

    /// The place after the event that has this id now, which must have been given out.
    pub async fn cursor(&self, id: i64) -> Result<Cursor, Error> {
        let at = self.keyed.column(SQL.statement("time_of").bind("id", id).once()).await?.next();
        Ok(Cursor::new(id, at.unwrap_or(Time::EPOCH)))
    }
}

/// Those of the `span` events after `after` that are of one of `kinds`.
pub(super) async fn among_next(
    pool: &Pool,
    after: i64,
    span: i64,
    kinds: &[EventKind],
) -> Result<Vec<FeedEvent>, Error> {
    read(pool, page("page_after").bind("after", after).bind("span", span).bind("kinds", kinds))
        .await
}

/// The events that the statement `name` chooses, each as an `EventRow`.
fn page(name: &str) -> Statement {
    let sql = format!("WITH page AS ({}) {}", SQL.text(name), SQL.text("complete_page"));
    Statement::new(sql).bind("max_lines", PAGE_LINES as i64)
}

async fn read(pool: &Pool, page: Statement) -> Result<Vec<FeedEvent>, Error> {
    pool.all::<EventRow>(page.once()).await?.into_iter().map(FeedEvent::try_from).collect()
}

async fn number(pool: &Pool) -> Result<i64, Error> {
    pool.one(SQL.statement("number").prepared()).await.map(|(id,)| id)
}
