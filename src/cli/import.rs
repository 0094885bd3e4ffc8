//! `flashstock import`: checks a stock list, loads it and says what happened to each row.

use std::{
    io::{Write, stderr, stdout},
    path::PathBuf,
    process::ExitCode,
};

use anyhow::{Context, ensure};
use indicatif::{ProgressBar, ProgressStyle};

use crate::{
    client::Client,
    domain::SaleName,
    import::{self, Existing, Item, StockList, Wanted},
    settings::name_and_key,
};

#[derive(clap::Args)]
#[command(after_help = "If the service has keys, put an admin key in FLASHSTOCK_KEY.")]
pub struct Args {
    /// A CSV file with a SKU column and a stock column, such as a Shopify or WooCommerce export
    file: PathBuf,
    /// The running service
    #[arg(long, env = "FLASHSTOCK_URL", hide_env_values = true)]
    #[arg(default_value = "http://127.0.0.1:8080")]
    url: String,
    /// Put the new SKUs in this sale, which must exist
    #[arg(long)]
    sale: Option<SaleName>,
    /// The header of the SKU column; repeat it to join several columns with "-"
    #[arg(long, value_name = "NAME")]
    sku_column: Vec<String>,
    /// The header of the stock column
    #[arg(long, value_name = "NAME")]
    stock_column: Option<String>,
    /// Check the file and list what would be created, but write nothing
    #[arg(long)]
    dry_run: bool,
}

pub async fn run(args: Args) -> anyhow::Result<ExitCode> {
    let client = Client::new(&args.url, api_key().as_deref())?;
    let wanted = Wanted { sku: args.sku_column, stock: args.stock_column };
    let items = import::read_text(&args.file)
        .and_then(|text| checked(StockList::parse(&text, &wanted)?))
        .with_context(|| format!("nothing was imported from {}", args.file.display()))?;
    let sale = args.sale.as_ref();

    let existing = match client.reach().await {
        Ok(()) => {
            if let Some(sale) = sale {
                import::require_sale(&client, sale).await?;
            }
            import::existing_skus(&client, &items).await?
        }
        Err(error) if args.dry_run => {
            writeln!(stderr(), "{error}, so only the file was checked")?;
            Default::default()
        }
        Err(error) => return Err(error),
    };
    let (old, new): (Vec<_>, Vec<_>) = items.iter().partition(|i| existing.contains_key(&i.sku));
    for item in &old {
        report_existing(item, existing.get(&item.sku), sale)?;
    }

    if args.dry_run {
        for Item { line, sku, stock } in &new {
            writeln!(stdout(), "line {line}: would create {:?} with stock {stock}", &**sku)?;
        }
        writeln!(stdout(), "dry run: would create {}", summary(&new, old.len()))?;
        return Ok(ExitCode::SUCCESS);
    }

    let style =
        ProgressStyle::with_template("{wide_bar} {human_pos}/{human_len} SKUs, {eta} left")?;
    let bar = ProgressBar::new(new.len() as u64).with_style(style);
    let (mut created, mut raced) = (Vec::new(), Vec::new());
    let outcome = import::create_all(&client, &new, sale, |item, is_ours| {
        if is_ours { &mut created } else { &mut raced }.push(item);
        bar.inc(1);
    })
    .await;
    bar.finish_and_clear();
    for item in &raced {
        report_existing(item, None, sale)?;
    }
    writeln!(stdout(), "created {}", summary(&created, old.len() + raced.len()))?;
    outcome.context("the import stopped early; run it again to load the rest")?;
    Ok(ExitCode::SUCCESS)
}

/// Never a flag, which other users of the machine could read. Beside the service, its own will do.
fn api_key() -> Option<String> {
    let own = std::env::var("FLASHSTOCK_KEY").unwrap_or_default();
    let services = std::env::var("FLASHSTOCK_ADMIN_KEYS").unwrap_or_default();
    let keys =
        std::iter::once(own.as_str()).chain(services.split(',').map(|item| name_and_key(item).1));
    keys.map(str::trim).find(|key| !key.is_empty()).map(str::to_owned)
}

fn checked(list: StockList) -> anyhow::Result<Vec<Item>> {
    for (line, remark) in list.notes.iter().chain(&list.mistakes) {
        writeln!(stderr(), "line {line}: {remark}")?;
    }
    ensure!(
        list.mistakes.is_empty(),
        "fix the {} above",
        counted(list.bad_rows as u128, "bad row")
    );
    ensure!(!list.items.is_empty(), "no row has both a SKU and its stock");
    Ok(list.items)
}

fn report_existing(
    item: &Item,
    found: Option<&Existing>,
    sale: Option<&SaleName>,
) -> std::io::Result<()> {
    let state = match found {
        Some(found) if sale.is_some() && found.sale.as_ref() != sale => {
            format!(" with stock {}, outside this sale", found.stock)
        }
        Some(found) => format!(" with stock {}", found.stock),
        None => String::new(),
    };
    writeln!(stdout(), "line {}: {:?} already exists{state}; left alone", item.line, &*item.sku)
}

fn summary(new: &[&Item], existing: usize) -> String {
    let units = counted(new.iter().map(|item| u128::from(item.stock)).sum(), "unit");
    format!("{} with {units}; {existing} already existed", counted(new.len() as u128, "SKU"))
}

fn counted(count: u128, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}
