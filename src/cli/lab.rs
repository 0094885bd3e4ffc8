//! `flashstock lab`: runs the experiments and prints what they counted.

use std::{
    io::{self, Write},
    process::ExitCode,
    time::Duration,
};

use indicatif::{ProgressBar, ProgressStyle};

use crate::lab::{self, Experiment, Finding, Healed};

#[derive(clap::Args)]
pub struct Args {
    /// Run only this strategy, and print who did what when
    name: Option<String>,
    /// Print the rows, with their timelines, as JSON
    #[arg(long)]
    json: bool,
}

pub async fn run(args: Args) -> anyhow::Result<ExitCode> {
    let experiments = Experiment::select(args.name.as_deref())?;
    let style = ProgressStyle::with_template("{spinner} {pos}/{len} {wide_msg}")?;
    let bar = ProgressBar::new(experiments.len() as u64).with_style(style);
    bar.set_message("starting Postgres");
    bar.enable_steady_tick(Duration::from_millis(200));
    let done = |row: &Finding| {
        bar.inc(1);
        bar.set_message(format!("{}: {}", row.strategy, row.fault));
        if bar.is_hidden() {
            eprintln!("{}/{} {}", bar.position(), experiments.len(), bar.message());
        }
    };
    let stopped = super::stop_signal()?;
    let rows = tokio::select! {
        rows = lab::run(&experiments, done) => rows,
        () = stopped => Err(anyhow::anyhow!("interrupted")),
    };
    bar.finish_and_clear();
    match print(&mut io::stdout().lock(), &rows?, &args) {
        Err(error) if error.kind() != io::ErrorKind::BrokenPipe => Err(error.into()),
        _ => Ok(ExitCode::SUCCESS),
    }
}

fn print(out: &mut impl Write, rows: &[Finding], args: &Args) -> io::Result<()> {
    if args.json {
        serde_json::to_writer_pretty(&mut *out, rows)?;
        return writeln!(out);
    }
    if args.name.is_some() {
        for row in rows {
            writeln!(out, "{}: {}\n{}", row.strategy, row.fault, row.timeline)?;
        }
    }
    let mut last_header = None;
    for row in rows {
        let (header, cells) = cells(row);
        if last_header != Some(header) {
            let gap = if last_header.replace(header).is_some() { "\n" } else { "" };
            writeln!(out, "{gap}{:<21}{:<35}{header}", "strategy", "fault")?;
        }
        writeln!(out, "{:<21}{:<35}{cells}", row.strategy, row.fault)?;
    }
    Ok(())
}

fn cells(row: &Finding) -> (&'static str, String) {
    let Some(cache) = row.cache else {
        let books = row.tally.books;
        let over = row.tally.oversold;
        let under = row.tally.undersold;
        return (
            "supplied  sold  oversold  undersold  stock",
            format!(
                "{:>8}{:>6}{over:>10}{under:>11}{:>7}",
                books.supplied, books.sold, books.stock
            ),
        );
    };
    let until = match cache.healed_by {
        None => "",
        Some(Healed::Delete) => "  the second delete",
        Some(Healed::Expiry) => "  the entry expires",
    };
    ("wrong for  until", format!("{:>6} ms{until}", cache.stale_ms))
}
