//! The HTTP routes.

mod console;
