//! Finding orders. Each search gets a statement of its own, which walks the narrowest index.

use sqlx::{Postgres, QueryBuilder};

use super::{
    Error, Store,
    orders::{OrderRow, PAGE_LINES},
    pool::Pool,
};
use crate::domain::{Buyer, Item, Order, OrderId, Reference, SaleName, Sku, Status, Time};

#[derive(Clone, Default)]
pub struct OrderFilter {
    pub buyer: Option<Buyer>,
    pub reference: Option<Reference>,
    pub sku: Option<Sku>,
    pub sale: Option<SaleName>,
    pub status: Option<Status>,
    pub from: Option<Time>,
    pub to: Option<Time>,
    pub confirmed_from: Option<Time>,
    pub confirmed_to: Option<Time>,
    pub newest_first: bool,
    pub after: Option<OrderId>,
}

/// The first matches, and where to go on from if there are more.
type OrderPage = (Vec<Order>, Option<OrderId>);

impl Store {
    pub async fn orders(&self, filter: &OrderFilter, limit: usize) -> Result<OrderPage, Error> {
        filter.page(if filter.may_scan() { &self.scans } else { &self.keyed }, limit).await
    }

    /// Like `orders`, for a caller that will go through every page.
    pub async fn orders_to_export(
        &self,
        filter: &OrderFilter,
        limit: usize,
    ) -> Result<OrderPage, Error> {
        filter.page(&self.scans, limit).await
    }
}

impl OrderFilter {
    pub fn takes_line(&self, line: &Item) -> bool {
        self.sku.as_ref().is_none_or(|sku| line.sku == *sku)
            && (self.sale.is_none() || line.sale == self.sale)
    }

    async fn page(&self, pool: &Pool, limit: usize) -> Result<OrderPage, Error> {
        let in_order = self.order_by(&["(o).id"]);
        let mut sql = QueryBuilder::new(format!(
            "SELECT o FROM (
                SELECT o, sum(cardinality((o).skus)) OVER (
                    {in_order} ROWS BETWEEN UNBOUNDED PRECEDING AND 2 PRECEDING) AS lines
                FROM ("
        ));
        self.push_searches(&mut sql, limit + 1);
        sql.push(format_args!(" LIMIT {}) found) counted", limit + 1));
        sql.push(format_args!(" WHERE coalesce(lines, 0) < {PAGE_LINES}{in_order}"));
        // Planned for its own values each time: one buyer may have one order and another a million.
        let rows = pool.column::<OrderRow>(sql.build_query_as().persistent(false)).await?;
        let mut orders = Vec::from_iter(rows.map(Order::from));

        // Either way of ending a page leaves one order over, as proof that there are more.
        let lines = orders.iter().rev().skip(1).map(|order| order.items.len()).sum::<usize>();
        let more = (orders.len() > limit || lines >= PAGE_LINES) && orders.pop().is_some();
        let next = orders.last().filter(|_| more).map(|order| order.id);
        Ok((orders, next))
    }

    /// One filter walks an index and stops at the end of the page. A second is checked order by
    /// order, as is the time of payment, and the holds are all read to be sorted.
    fn may_scan(&self) -> bool {
        let OrderFilter { buyer, reference, sku, sale, status, .. } = self;
        let set =
            [buyer.is_some(), reference.is_some(), sku.is_some(), sale.is_some(), status.is_some()];
        let by_payment = self.confirmed_from.or(self.confirmed_to).is_some();
        set.into_iter().filter(|set| *set).count() > 1
            || *status == Some(Status::Held)
            || by_payment
    }

    /// The SKU or sale to walk in `order_index`, unless an index on `orders` is narrower.
    fn list(&self) -> Option<(&'static str, &str)> {
        let rare_status = self.status.is_some_and(|status| status != Status::Confirmed);
        if self.buyer.is_some() || self.reference.is_some() || rare_status {
            return None;
        }
        let sku = self.sku.as_deref().map(|sku| ("sku", sku));
        sku.or(self.sale.as_deref().map(|sale| ("sale", sale)))
    }

    /// An order is made no later than it is paid. So those that were paid in a period were either made
    /// in it, which bounds the walk, or are holds from before it, which have an index of their own.
    fn push_searches(&self, sql: &mut QueryBuilder<Postgres>, limit: usize) {
        let to = self.to.into_iter().chain(self.confirmed_to).min();
        let made_in = OrderFilter { from: self.from.max(self.confirmed_from), to, ..self.clone() };
        let is_past = |start| !self.newest_first && self.after >= Some(OrderId::floor(start));
        let Some(start) = self.confirmed_from.filter(|start| !is_past(*start)) else {
            return made_in.push_search(sql, limit);
        };
        // Postgres runs the second only if the first leaves room on the page.
        for (opening, is_earlier) in
            [("(", !self.newest_first), (" UNION ALL (", self.newest_first)]
        {
            sql.push(opening);
            if is_earlier {
                sql.push("SELECT o::orders AS o FROM (SELECT * FROM orders WHERE confirmed_at > created_at");
                sql.push(" AND created_at < ").push_bind(start);
                self.push_fields(sql, "");
                sql.push(" OFFSET 0) o WHERE true");
                self.push_rest(sql, &["o.id"]);
            } else {
                made_in.push_search(sql, limit);
            }
            sql.push(format_args!(" LIMIT {limit})"));
        }
    }

    fn push_search(&self, sql: &mut QueryBuilder<Postgres>, limit: usize) {
        if let Some((kind, name)) = self.list() {
            // OFFSET 0 keeps the planner to one probe per id, in the order of the list.
            let mut walk = |opening: &str, table: &str, id: &str, columns: &[&str]| {
                sql.push(format_args!(
                    "{opening} (SELECT o::orders AS o FROM {table},
                     LATERAL (SELECT * FROM orders WHERE id = {id} OFFSET 0) o WHERE i.kind = "
                ));
                sql.push_bind(kind).push(" AND i.name = ").push_bind(name);
                self.push_rest(sql, columns);
                sql.push(format_args!(" LIMIT {limit})"));
            };
            let opening = "SELECT DISTINCT ON ((o).id) o FROM (";
            let first_lines = "order_index i, unnest(i.ids) AS listed";
            walk(opening, first_lines, "listed", &["i.last_id", "listed"]);
            walk(" UNION ALL", "amended_index i", "i.id", &["i.id"]);
            sql.push(") either").push(self.order_by(&["(o).id"]));
        } else if self.buyer.is_some() && self.reference.is_none() {
            sql.push(
                "SELECT o FROM unnest(order_eras()) asked, LATERAL (
                 SELECT o FROM orders o WHERE coalesce(o.era, 0) = asked",
            );
            let (earliest, end) = self.period();
            for (test, bound) in [(">=", earliest), ("<", end)] {
                if let Some(bound) = bound {
                    sql.push(format_args!(" AND o.created_at {test} ")).push_bind(bound);
                }
            }
            self.push_filters(sql, &["o.id"]);
            sql.push(self.order_by(&["o.created_at", "o.id"]));
            sql.push(format_args!(" LIMIT {limit}) in_era")).push(self.order_by(&["(o).id"]));
        } else if self.status == Some(Status::Held) {
            // Holds are few and recent: walking the ids from the oldest order would pass all the rest.
            sql.push("SELECT o::orders AS o FROM (SELECT * FROM orders WHERE status = 'held'");
            self.push_fields(sql, "");
            sql.push(" OFFSET 0) o WHERE true");
            self.push_rest(sql, &["o.id"]);
        } else {
            sql.push("SELECT o FROM orders o WHERE true");
            self.push_rest(sql, &["o.id"]);
        }
    }

    /// The filters, and the order of `columns`. Each follows the orders' times, and the last is their id.
    fn push_rest(&self, sql: &mut QueryBuilder<Postgres>, columns: &[&str]) {
        self.push_filters(sql, columns);
        sql.push(self.order_by(columns));
    }

    fn order_by(&self, columns: &[&str]) -> String {
        let direction = if self.newest_first { " DESC" } else { "" };
        format!(" ORDER BY {}{direction}", columns.join(&format!("{direction}, ")))
    }

    /// The times between which the rest of the matches were made.
    fn period(&self) -> (Option<Time>, Option<Time>) {
        let reached = self.after.map(OrderId::millisecond);
        match self.newest_first {
            false => (reached.max(self.from), self.to),
            true => {
                (self.from, reached.map(|it| it.plus_micros(1000)).into_iter().chain(self.to).min())
            }
        }
    }

    fn push_filters(&self, sql: &mut QueryBuilder<Postgres>, columns: &[&str]) {
        self.push_fields(sql, "o.");
        let (earliest, end) = self.period();
        for (test, bound) in [(">=", earliest), ("<", end)] {
            for (column, bound) in columns.iter().filter_map(|column| Some((column, bound?))) {
                sql.push(format_args!(" AND {column} {test} ")).push_bind(OrderId::floor(bound));
            }
        }
        if let Some((id, after)) = columns.last().zip(self.after) {
            let test = if self.newest_first { "<" } else { ">" };
            sql.push(format_args!(" AND {id} {test} ")).push_bind(after);
        }
    }

    fn push_fields(&self, sql: &mut QueryBuilder<Postgres>, table: &str) {
        let texts = [
            (self.buyer.as_deref(), "", "buyer"),
            (self.reference.as_deref(), "", "reference"),
            (self.sku.as_deref(), "ANY", "skus"),
            (self.sale.as_deref(), "ANY", "sales"),
        ];
        for (text, any, column) in texts {
            if let Some(text) = text {
                sql.push(" AND ").push_bind(text).push(format_args!(" = {any} ({table}{column})"));
            }
        }
        for (test, bound) in [(">=", self.confirmed_from), ("<", self.confirmed_to)] {
            if let Some(bound) = bound {
                sql.push(format_args!(" AND {table}confirmed_at {test} ")).push_bind(bound);
            }
        }
        if let Some(status) = self.status {
            sql.push(format_args!(" AND {table}status = '{status}'"));
        }
    }
}
