//! What `flashstock import` prints. Notes and bad rows go to standard error.

use std::io::{self, BufWriter, Write, stderr};

use crate::{
    domain::Supply,
    import::{Effect, Item, Note, Plan, Remark, Step, Summary},
};

/// Outside a dry run, so many SKUs that are left alone are named.
const NAMED: usize = 20;

pub fn print_notes(plan: &Plan) -> io::Result<()> {
    let mut out = BufWriter::new(stderr());
    if let Some(platform) = plan.platform {
        writeln!(out, "read as an export from {platform}")?;
    }
    for Note { rows, examples, .. } in &plan.notes {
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
pub fn print_bad_rows(plan: &Plan) -> io::Result<usize> {
    let (mut out, bad_rows) = (BufWriter::new(stderr()), plan.bad_rows());
    bad_rows.iter().try_for_each(|Remark { line, text }| writeln!(out, "line {line}: {text}"))?;
    out.flush().map(|()| bad_rows.len())
}

pub fn print_steps(out: &mut impl Write, plan: &Plan, dry_run: bool) -> io::Result<()> {
    let is_left_alone =
        |step: &&Step| step.outcome.effect == Effect::Unchanged && plan.terms.update.is_none();
    let named = plan.steps.iter().filter(|step| dry_run || is_left_alone(step));
    for step @ Step { item: Item { line, sku, count, .. }, before, outcome, .. } in
        named.take(if dry_run { usize::MAX } else { NAMED })
    {
        let (sku, was) = (&**sku, before.as_ref().and_then(|it| it.supply));
        let stock = was.map(|it| format!(" with stock {}", it.stock)).unwrap_or_default();
        let is_outside = plan.terms.sale.is_some()
            && before.as_ref().is_some_and(|it| it.sale != plan.terms.sale);
        let place = if is_outside { ", outside this sale" } else { "" };
        let said = match (outcome.effect, was.zip(outcome.after)) {
            (Effect::Created, _) => format!("would create {sku:?} with stock {count}"),
            (Effect::Updated, Some((was, after))) => {
                format!("would change {sku:?}{place}: {}", differences(was, after))
            }
            _ if is_left_alone(&step) => {
                format!("{sku:?} already exists{stock}{place}; left alone")
            }
            (Effect::Unchanged, _) => format!("{sku:?} would stay as it is,{stock}"),
            (Effect::AddedBefore, _) => {
                format!("{sku:?} has had this delivery; it would stay as it is,{stock}")
            }
            (Effect::Updated | Effect::Refused, _) => continue,
        };
        writeln!(out, "line {line}: {said}")?;
    }
    Ok(())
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

pub fn summary(plan: &Plan, dry_run: bool, bad_rows: usize) -> String {
    let Summary { created, created_units, updated, unchanged, added_before } =
        plan.summary(dry_run);
    let (skus, units) = (counted(created as i128, "SKU"), counted(created_units, "unit"));
    let (create, update) =
        if dry_run { ("dry run: would create", "to update") } else { ("created", "updated") };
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
        said += &format!("; left out {}", counted(bad_rows as i128, "bad row"));
    }
    if let Some(id) = &plan.terms.id {
        said += &format!("\nthis delivery's --id is {}", &**id);
        if bad_rows > 0 {
            said += "; give it when you load the mended file, or its other rows are added twice";
        }
    }
    said
}

pub fn counted(count: i128, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}
