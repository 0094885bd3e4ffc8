//! The flags that say how to measure.

use std::path::PathBuf;

use clap::value_parser;

#[derive(Clone, clap::Args)]
pub struct Options {
    /// The length of one measurement
    #[arg(long, default_value_t = 4, value_parser = value_parser!(u64).range(1..=3600))]
    pub seconds: u64,
    /// How often each row is measured; the table shows medians
    #[arg(long, default_value_t = 3, value_parser = value_parser!(u32).range(1..=99))]
    pub runs: u32,
    /// The flashstock to measure [default: the one built beside this program]
    #[arg(long)]
    pub binary: Option<PathBuf>,
    /// Another flashstock, such as the last release, to measure in turn with it and to compare
    #[arg(long, value_name = "BINARY")]
    pub against: Option<PathBuf>,
    /// A Postgres setting, such as shared_buffers=1GB; may be repeated
    #[arg(long, value_name = "NAME=VALUE")]
    pub postgres: Vec<String>,
    /// The orders that `stored`, `aged` and `migrate` start with
    #[arg(long, default_value_t = 5_000_000, value_parser = value_parser!(i64).range(50_000..))]
    pub stored_orders: i64,
    /// The holds that end together in `lapse` and its like
    #[arg(long, default_value_t = 100_000, value_parser = value_parser!(i64).range(1..))]
    pub lapsing_holds: i64,
    /// The earlier orders of the buyer in `long-history`
    #[arg(long, default_value_t = 300_000, value_parser = value_parser!(i64).range(1..))]
    pub history_orders: i64,
    /// The lines of the hold in `wide-hold`
    #[arg(long, default_value_t = 2000, value_parser = value_parser!(i64).range(1..=2000))]
    pub wide_lines: i64,
    /// The entries of `waitlist` and `public-value`
    #[arg(long, default_value_t = 1_000_000, value_parser = value_parser!(i64).range(20_000..))]
    pub entries: i64,
    /// The rows of the stock list in `import` and `upload`
    #[arg(long, default_value_t = 100_000, value_parser = value_parser!(i64).range(10..))]
    pub import_rows: i64,
    /// The different buyers of `pass-memory`
    #[arg(long, default_value_t = 1_000_000, value_parser = value_parser!(i64).range(1..))]
    pub pass_buyers: i64,
    /// The length of `sustained` and of `soak`, which run once
    #[arg(long, default_value_t = 600, value_parser = value_parser!(u64).range(10..))]
    pub long_seconds: u64,
}
