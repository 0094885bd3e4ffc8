//! A file per subcommand.

mod dev;
mod import;
mod lab;
