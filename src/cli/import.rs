//! `flashstock import`: checks a stock list, loads it and says what happened to each row.

use std::{
    fs::File,
    io::{BufWriter, Read, Write, stderr, stdout},
    path::{Path, PathBuf},
    process::ExitCode,
};

use anyhow::{Context, bail, ensure};
use indicatif::{ProgressBar, ProgressStyle};

use super::import_report::{
    counted, print_bad_rows, print_notes, print_rows, summary, units_left_out,
};
use crate::{
    client::Client,
    domain::{IdempotencyKey, Reason, SaleName},
    import::{self, ImportPlan, ImportTerms, Limits, Remote, StockList, Unfit, Update, Wanted},
    settings::name_and_key,
};

const LIMITS: Limits = Limits { file_mib: 256, unpacked_mib: 256, rows: usize::MAX };

#[derive(clap::Args)]
#[command(after_help = "\
If an import is cut off, run it again. With --update add, each SKU is added to only once under an --id,
so you can also mend the file and load it again.

If the service has keys, put an admin key in FLASHSTOCK_KEY.")]
pub struct Args {
    /// A CSV or .xlsx file with a SKU column and a stock column, such as a shop's export
    file: PathBuf,
    /// The running service
    #[arg(long, env = "FLASHSTOCK_URL", hide_env_values = true)]
    #[arg(default_value = "http://127.0.0.1:8080")]
    url: String,
    /// Put the new SKUs in this sale, which must exist
    #[arg(long)]
    sale: Option<SaleName>,
    /// What the count means for a SKU that exists; without this it is left alone
    #[arg(long, value_name = "MEANING")]
    update: Option<Update>,
    /// Take a total that is lower than what is held and sold, and write the rest off as units come back
    #[arg(long)]
    defer: bool,
    /// The delivery note's number, which --update add needs
    #[arg(long, value_parser = IdempotencyKey::new)]
    id: Option<IdempotencyKey>,
    /// What --dry-run printed; --update set needs it for SKUs that have sold units
    #[arg(long, value_name = "ID")]
    preview_id: Option<String>,
    /// For the SKUs' histories
    #[arg(long, default_value = "import")]
    reason: Reason,
    /// Load the other rows, and list the bad ones
    #[arg(long)]
    skip_bad_rows: bool,
    /// A location to take the counts of; repeat it to add several up
    #[arg(long, value_name = "NAME")]
    location: Vec<String>,
    /// The header of the SKU column; repeat it to join several columns with "-"
    #[arg(long, value_name = "NAME")]
    sku_column: Vec<String>,
    /// The header of the stock column
    #[arg(long, value_name = "NAME")]
    stock_column: Option<String>,
    /// The sheet of a workbook that has more than one list
    #[arg(long, value_name = "NAME")]
    sheet: Option<String>,
    /// Check the file and show each SKU before and after, but write nothing
    #[arg(long)]
    dry_run: bool,
}

pub async fn run(args: Args) -> anyhow::Result<ExitCode> {
    let Args { file, sale, update, defer, id, reason, skip_bad_rows, dry_run, .. } = args;
    let terms = ImportTerms { sale, update, defer, reason: Some(reason), id };
    terms.check().map_err(anyhow::Error::msg)?;
    let service = Remote(Client::new(&args.url, api_key().as_deref())?);
    let wanted = Wanted {
        sku: args.sku_column,
        stock: args.stock_column,
        locations: args.location,
        sheet: args.sheet,
    };
    let nothing_imported = || format!("nothing was imported from {}", file.display());
    let list = read(&file, &wanted).with_context(nothing_imported)?;

    // A file's own mistakes are told without the service, which may be out of reach.
    let is_refused = list.items.is_empty() || !list.bad_rows.is_empty() && !skip_bad_rows;
    let catalogue = if is_refused { None } else { reach(&service, dry_run).await? };
    let mut plan = ImportPlan::new(list, terms, catalogue).await?;
    if !dry_run {
        plan.hold_to_preview(args.preview_id.as_deref());
    }
    print_notes(&plan)?;
    check(&plan, skip_bad_rows).with_context(nothing_imported)?;

    let bad_rows_foreseen = plan.bad_rows().len();
    let loaded = if dry_run { Ok(()) } else { load(&mut plan, &service).await };
    let mut out = BufWriter::new(stdout());
    print_rows(&mut out, &plan, dry_run)?;
    let bad_rows = print_bad_rows(&plan)?;
    writeln!(out, "{}", summary(&plan, dry_run, bad_rows))?;
    out.flush()?;
    loaded.context("the import stopped early; run it again to load the rest")?;
    ensure!(
        skip_bad_rows || bad_rows == bad_rows_foreseen,
        "the stock changed meanwhile, so the rows above were refused; the rest is loaded"
    );
    Ok(ExitCode::SUCCESS)
}

/// A dry run goes on without the service.
async fn reach(service: &Remote, dry_run: bool) -> anyhow::Result<Option<&Remote>> {
    match service.0.reach().await {
        Ok(()) => Ok(Some(service)),
        Err(error) if dry_run => {
            writeln!(stderr(), "{error}, so only the file was checked")?;
            Ok(None)
        }
        Err(error) => Err(error),
    }
}

fn read(path: &Path, wanted: &Wanted) -> anyhow::Result<StockList> {
    let mut bytes = Vec::new();
    let read = File::open(path)
        .and_then(|file| file.take((LIMITS.file_mib << 20) + 1).read_to_end(&mut bytes));
    read.context("cannot read the file")?;
    import::read(bytes, wanted, LIMITS)
}

fn check(plan: &ImportPlan, skip_bad_rows: bool) -> anyhow::Result<()> {
    let checked = plan.check(skip_bad_rows);
    if let Err(Unfit::BadRows(_)) = checked {
        let bad_rows = counted(print_bad_rows(plan)? as i128, "bad row");
        ensure!(plan.has_good_rows(), "fix the {bad_rows} above");
        let units = units_left_out(plan);
        bail!("fix the {bad_rows} above{units}, or load the rest with --skip-bad-rows");
    }
    Ok(checked?)
}

async fn load(plan: &mut ImportPlan, service: &Remote) -> anyhow::Result<()> {
    let style =
        ProgressStyle::with_template("{wide_bar} {human_pos}/{human_len} SKUs, {eta} left")?;
    let pending = plan.planned.iter().filter(|row| row.is_pending()).count();
    let bar = ProgressBar::new(pending as u64).with_style(style);
    let loaded = plan.load(service, |done| bar.inc(done as u64)).await;
    bar.finish_and_clear();
    loaded
}

/// Never a flag, which other users of the machine could read. Beside the service, its own will do.
fn api_key() -> Option<String> {
    let own = std::env::var("FLASHSTOCK_KEY").unwrap_or_default();
    let services = std::env::var("FLASHSTOCK_ADMIN_KEYS").unwrap_or_default();
    let keys =
        std::iter::once(own.as_str()).chain(services.split(',').map(|item| name_and_key(item).1));
    keys.map(str::trim).find(|key| !key.is_empty()).map(str::to_owned)
}
