//! Postgres, and all of the service's SQL.

mod adjustments;
mod allocations;
mod audit;
mod buyers;
mod clock;
mod connection;
mod entries;
mod erasure;
mod error;
mod event_rows;
mod events;
mod leases;
mod migrate;
mod order_rows;
mod orders;
mod overdue;
mod pool;
mod pools;
mod refusals;
mod report;
mod rows;
mod sale_rows;
mod sales;
mod setup;
mod skus;
mod totals;
mod url;
mod waitlists;
mod watch;
mod webhooks;
mod writer;

pub use self::{
    adjustments::PastAdjustment,
    allocations::AllocationFilter,
    audit::Audit,
    buyers::BuyerTotal,
    connection::Database,
    entries::{EntryFilter, Polled},
    error::{Error, Kind},
    leases::Leases,
    orders::OrderFilter,
    pools::Store,
    refusals::{Refused, RefusedCounts},
    report::{Report, ReportScope},
    sales::SaleFilter,
    skus::SkuFilter,
    totals::Totals,
    waitlists::Sample,
    watch::Watch,
    webhooks::{Place, WebhookState},
    writer::Writer,
};
