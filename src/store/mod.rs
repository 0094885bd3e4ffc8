//! Postgres: all of the service's SQL.

pub mod leases;
