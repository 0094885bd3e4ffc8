//! Postgres, and all of the service's SQL.

mod allocations;
mod audit;
mod clock;
mod connection;
mod entries;
mod error;
mod events;
mod leases;
mod order_rows;
mod orders;
mod overdue;
mod pool;
mod pools;
mod rows;
mod sale_rows;
mod sales;
mod skus;
mod totals;
mod url;
mod waitlists;
mod watch;
mod writer;

pub use self::{
    audit::Audit,
    connection::Database,
    entries::{EntryFilter, Polled},
    error::{Error, Kind},
    events::StoredEvent,
    leases::Leases,
    orders::OrderFilter,
    pools::Store,
    skus::SkuFilter,
    totals::Totals,
    waitlists::Sample,
    watch::Watch,
    writer::Writer,
};
