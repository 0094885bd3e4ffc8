//! Reads a stock list.
