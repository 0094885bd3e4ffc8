//! `make bench`: real `flashstock serve` processes on servers of their own, each figure beside a
//! yardstick from the same run. Linux only, since it reads /proc.
//!
//! `rows/` measures, and `table.csv` says what each figure is held against. A figure is named
//! `ROW.NAME`.

mod chart;
mod deployment;
mod figures;
mod instance;
mod options;
mod rig;
mod rows;
#[path = "../../tests/starters/mod.rs"]
#[expect(dead_code, unused_imports, reason = "the tests use the rest")]
mod starters;
mod table;
mod wrk;

use std::{collections::BTreeMap, path::PathBuf, process::ExitCode, time::Instant};

use anyhow::{Context, ensure};
use clap::Parser;

use options::Options;
use rig::Rig;
use rows::Row;
use table::Table;

/// Measures flashstock and prints a Markdown table. A missed target is reported; a row that could
/// not be measured, or whose books are wrong, also fails the run.
#[derive(Parser)]
struct Args {
    /// The rows to measure; their yardsticks come with them [default: all but lock-zookeeper,
    /// migrate and soak]
    rows: Vec<Row>,
    /// Where to draw the chart [default: docs/performance.svg, unless rows are named]
    #[arg(long)]
    chart: Option<PathBuf>,
    #[command(flatten)]
    options: Options,
}

/// One binary, and what has been measured of it.
struct Subject {
    rig: Rig,
    table: Table,
    /// The first failure of each row. A row that has failed is not run again.
    failures: BTreeMap<Row, String>,
}

impl Subject {
    fn new(rig: Rig) -> anyhow::Result<Self> {
        Ok(Self { rig, table: Table::new()?, failures: BTreeMap::new() })
    }

    async fn measure(&mut self, row: Row, run: u32) -> anyhow::Result<()> {
        if self.failures.contains_key(&row) {
            return Ok(());
        }
        let started = Instant::now();
        let figures = row.measure(&self.rig).await;
        let outcome = figures.and_then(|figures| self.table.record(row, &figures));
        let outcome = outcome.unwrap_or_else(|error| {
            self.failures.insert(row, format!("in run {run}: {error:#}"));
            format!("FAILED: {error:#}")
        });
        self.rig.drop_databases().await?;
        let (binary, seconds) = (self.rig.binary.display(), started.elapsed().as_secs());
        eprintln!("run {run}, {row}, {binary} ({seconds} s): {outcome}");
        Ok(())
    }
}

#[tokio::main(flavor = "current_thread")]
async fn main() -> anyhow::Result<ExitCode> {
    let Args { rows: named, chart, options } = Args::parse();
    let has_old = options.against.is_some();
    ensure!(
        has_old || !named.contains(&Row::Migrate),
        "`migrate` needs --against, an older release"
    );
    let (whole, runs) = (named.is_empty(), options.runs);
    let mut ours = Subject::new(Rig::start(options).await?)?;
    let mut other = ours.rig.against()?.map(Subject::new).transpose()?;
    let rows = ours.table.with_yardsticks(&if whole { Row::usual() } else { named })?;

    // Runs are the outer loop, so that a noisy minute costs each row one sample, not one row all.
    // What is measured once goes in the last, since `consoles` leaves the large database changed.
    for run in 1..=runs {
        for (index, &row) in (0..).zip(&rows).filter(|(_, row)| run == runs || row.repeats(whole)) {
            let mut subjects = vec![&mut ours];
            subjects.extend(other.as_mut().filter(|_| row.compares()));
            // Whoever goes second meets the first one's WAL and dirty pages.
            if (run + index) % 2 == 0 {
                subjects.reverse();
            }
            for subject in subjects {
                subject.measure(row, run).await?;
            }
        }
    }

    println!("{}\n\n{}", ours.rig.describe().await?, ours.table.markdown());
    if let Some(Subject { rig, table, failures }) = &other {
        let compared = Vec::from_iter(rows.iter().copied().filter(|row| row.compares()));
        let comparison = ours.table.markdown_against(table, &compared);
        println!("\nAgainst {}:\n\n{comparison}", rig.binary.display());
        for (row, failure) in failures {
            println!("\nThe other binary could not run `{row}` {failure}");
        }
    }
    ours.failures.iter().for_each(|(row, failure)| println!("\n`{row}` failed {failure}"));
    if let Some(path) = chart.or(whole.then(|| "docs/performance.svg".into())) {
        let written = std::fs::write(&path, chart::draw(&ours.table.results()));
        written.with_context(|| format!("cannot write {}", path.display()))?;
    }
    Ok(if ours.failures.is_empty() { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}
