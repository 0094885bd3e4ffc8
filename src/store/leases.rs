//! Lease rows.
