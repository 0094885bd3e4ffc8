//! The textbook strategies.
