//! `make bench`: real `flashstock serve` processes on servers of their own, each figure beside a
//! yardstick from the same run. Linux only, since it reads /proc.
//!
//! `rows/` measures, and `table.csv` says what each figure is held against. A figure is named
//! `ROW.NAME`.

mod chart;
mod deployment;
mod instance;
mod pgbench;
mod rig;
mod rows;
#[path = "../../tests/starters/mod.rs"]
#[expect(dead_code, unused_imports, reason = "the tests use the rest")]
mod starters;
mod table;
mod wrk;

use std::{path::PathBuf, process::ExitCode, time::Instant};

use anyhow::Context;
use clap::Parser;

use rig::Rig;
use rows::Row;
use table::Table;

/// Measures flashstock and prints a Markdown table. A missed target is reported; a row that could
/// not be measured, or whose books are wrong, also fails the run.
#[derive(Parser)]
pub struct Args {
    /// The rows to measure; their yardsticks come with them [default: all but lock-zookeeper and
    /// soak]
    rows: Vec<Row>,
    /// The length of one measurement
    #[arg(long, default_value_t = 4, value_parser = clap::value_parser!(u64).range(1..=3600))]
    seconds: u64,
    /// How often each row is measured; the table shows medians
    #[arg(long, default_value_t = 3, value_parser = clap::value_parser!(u32).range(1..=99))]
    runs: u32,
    /// The flashstock to measure [default: the one built beside this program]
    #[arg(long)]
    binary: Option<PathBuf>,
    /// Where to draw the chart [default: docs/performance.svg, unless rows are named]
    #[arg(long)]
    chart: Option<PathBuf>,
    /// A Postgres setting, such as shared_buffers=1GB; may be repeated
    #[arg(long, value_name = "NAME=VALUE")]
    postgres: Vec<String>,
    /// The orders that `stored` starts with, fifty to a SKU
    #[arg(long, default_value_t = 5_000_000, value_parser = clap::value_parser!(i64).range(50_000..))]
    stored_orders: i64,
    /// The holds that run out together in `lapse`
    #[arg(long, default_value_t = 100_000, value_parser = clap::value_parser!(i64).range(1..))]
    lapsing_holds: i64,
    /// The length of `soak`, which runs once
    #[arg(long, default_value_t = 600, value_parser = clap::value_parser!(u64).range(10..))]
    soak_seconds: u64,
}

#[tokio::main(flavor = "current_thread")]
async fn main() -> anyhow::Result<ExitCode> {
    let args = Args::parse();
    let mut table = Table::new()?;
    let whole = args.rows.is_empty();
    let rows = table.with_yardsticks(&if whole { Row::usual() } else { args.rows.clone() })?;
    let chart = args.chart.clone().or(whole.then(|| "docs/performance.svg".into()));
    let rig = Rig::start(args).await?;

    let mut failures = Vec::new();
    // Runs are the outer loop, so that a noisy minute costs each row one sample, not one row all.
    for run in 1..=rig.args.runs {
        for &row in rows.iter().filter(|&&row| run == 1 || row != Row::Soak) {
            let started = Instant::now();
            let outcome = match row.measure(&rig).await {
                Ok(figures) => table.record(row, &figures)?,
                Err(error) => {
                    failures.push(format!("`{row}` failed in run {run}: {error:#}"));
                    format!("FAILED: {error:#}")
                }
            };
            eprintln!("run {run}, {row} ({} s): {outcome}", started.elapsed().as_secs());
        }
    }

    println!("{}\n\n{}", rig.describe().await?, table.markdown());
    failures.iter().for_each(|failure| println!("\n{failure}"));
    if let Some(path) = chart {
        let written = std::fs::write(&path, chart::draw(&table.results()));
        written.with_context(|| format!("cannot write {}", path.display()))?;
    }
    Ok(if failures.is_empty() { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}
