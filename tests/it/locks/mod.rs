//! Tests: locks.
