//! What `flashstock import` prints. Notes and bad rows go to standard error.

use std::io::{self, BufWriter, Write, stderr};

use crate::{
    domain::Supply,
    import::{Effect, ImportPlan, Note, PlannedRow, Remark, Summary},
};

/// Outside a dry run, so many SKUs that are left alone are named.
const NAMED: usize = 20;

pub fn print_notes(plan: &ImportPlan) -> io::Result<()> {
    let mut out = BufWriter::new(stderr());
    if let Some(platform) = plan.platform {
        writeln!(out, "read as an export from {platform}")?;
    }
    for Note { rows, examples, .. } in plan.notes.iter() {
        examples
            .iter()
            .try_for_each(|Remark { line, text }| writeln!(out, "line {line}: {text}"))?;
        if *rows > examples.len() {
            writeln!(
                out,
                "  and {} like these",
                counted((rows - examples.len()) as i128, "more row")
            )?;
        }
    }
    out.flush()
}

/// Gives their number.
pub fn print_bad_rows(plan: &ImportPlan) -> io::Result<usize> {
    let mut out = BufWriter::new(stderr());
    let bad_rows = plan.bad_rows();
    bad_rows.iter().try_for_each(|Remark { line, text }| writeln!(out, "line {line}: {text}"))?;
    out.flush().map(|()| bad_rows.len())
}

/// A dry run names every SKU. A load names those that may be a surprise: the ones that an update
/// made, or else the first few that were left alone.
pub fn print_rows(out: &mut impl Write, plan: &ImportPlan, dry_run: bool) -> io::Result<()> {
    let (surprise, most) = match plan.terms.update {
        Some(_) => (Effect::Created, usize::MAX),
        None => (Effect::Unchanged, NAMED),
    };
    let is_named =
        |row: &&PlannedRow| dry_run || row.outcome.effect == surprise && !row.is_pending();
    for row in plan.planned.iter().filter(is_named).take(if dry_run { usize::MAX } else { most }) {
        if let Some(said) = describe(row, plan, dry_run) {
            writeln!(out, "line {}: {said}", row.item.line)?;
        }
    }
    Ok(())
}

fn describe(
    PlannedRow { item, outcome, .. }: &PlannedRow,
    plan: &ImportPlan,
    dry_run: bool,
) -> Option<String> {
    let sku = &*item.sku;
    let stock = outcome.before.map(|it| format!(" with stock {}", it.stock)).unwrap_or_default();
    let is_outside = plan.terms.sale.is_some() && outcome.sale != plan.terms.sale;
    let place = if is_outside { ", outside this sale" } else { "" };
    Some(match outcome.effect {
        Effect::Created if dry_run => format!("would create {sku:?} with stock {}", item.count),
        Effect::Created => format!("created {sku:?} with stock {}", item.count),
        Effect::Updated => {
            format!("would change {sku:?}{place}: {}", differences(outcome.before?, outcome.after?))
        }
        Effect::Unchanged if plan.terms.update.is_none() => {
            format!("{sku:?} already exists{stock}{place}; left alone")
        }
        Effect::Unchanged => format!("{sku:?} would stay as it is,{stock}"),
        Effect::AddedBefore => {
            format!("{sku:?} has had this delivery; it would stay as it is,{stock}")
        }
        Effect::Refused => return None,
    })
}

fn differences(was: Supply, after: Supply) -> String {
    let mut said = format!(
        "stock {} -> {}, supplied {} -> {}",
        was.stock, after.stock, was.supplied, after.supplied
    );
    if was.shortfall + after.shortfall > 0 {
        said += &format!(", shortfall {} -> {}", was.shortfall, after.shortfall);
    }
    said
}

pub fn summary(plan: &ImportPlan, dry_run: bool, bad_rows: usize) -> String {
    let Summary { created, created_units, updated, unchanged, added_before, .. } =
        plan.summary(dry_run);
    let skus = counted(created as i128, "SKU");
    let units = counted(created_units, "unit");
    let create = if dry_run { "dry run: would create" } else { "created" };
    let update = if dry_run { "to update" } else { "updated" };
    let mut said = format!(
        "{create} {skus} with {units}; {} already existed",
        updated + unchanged + added_before
    );
    if plan.terms.update.is_some() {
        said += &format!(": {updated} {update}, {unchanged} unchanged");
    }
    if added_before > 0 {
        said += &format!(", {added_before} added before (a new --id adds them again)");
    }
    if bad_rows > 0 {
        let rows = counted(bad_rows as i128, "bad row");
        said += &format!("; left out {rows}{}", units_left_out(plan));
    }
    if let Some(id) = plan.preview_id().filter(|_| dry_run && updated > 0) {
        said += &format!("\nto load it unless this stock changes first, give --preview-id {id}");
    }
    said
}

/// To follow a number of bad rows. A count that cannot be read adds nothing.
pub fn units_left_out(plan: &ImportPlan) -> String {
    match plan.summary(true).left_out_units {
        0 => String::new(),
        units => format!(", with at least {}", counted(units, "unit")),
    }
}

pub fn counted(count: i128, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}
