//! Postgres, and all of the service's SQL.

mod audit;
mod catalog;
mod clock;
mod connection;
mod error;
mod events;
mod leases;
mod order_rows;
mod orders;
mod pool;
mod pools;
mod rows;
mod url;
mod watch;
mod writer;

pub use self::{
    audit::Audit,
    catalog::{SkuCounts, SkuFilter, Totals},
    connection::Database,
    error::{Error, Kind},
    events::StoredEvent,
    leases::Leases,
    orders::{OrderFilter, Overdue},
    pools::Store,
    watch::Watch,
    writer::Writer,
};
