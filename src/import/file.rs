//! From a file's bytes to its stock list.

use anyhow::{Context, anyhow, bail, ensure};

use super::{
    columns::{Columns, Wanted},
    list::StockList,
    rows::{line_ends, shown},
    table::Table,
    workbook::Workbook,
};

#[derive(Clone, Copy)]
pub struct Limits {
    pub file_mib: u64,
    pub unpacked_mib: u64,
    pub rows: usize,
}

pub fn read(bytes: Vec<u8>, wanted: &Wanted, limits: Limits) -> anyhow::Result<StockList> {
    ensure!(
        bytes.len() as u64 <= limits.file_mib << 20,
        "the file is over {} MiB; split it",
        limits.file_mib
    );
    let table = if bytes.starts_with(b"PK\x03\x04") {
        sheet(Workbook::open(&bytes, limits.unpacked_mib)?, wanted)?
    } else {
        Table { text: text(bytes)?, is_sheet: false, stored: Vec::new() }
    };
    StockList::parse(&table, wanted, limits.rows)
}

fn text(bytes: Vec<u8>) -> anyhow::Result<String> {
    String::from_utf8(bytes).map_err(|error| {
        let line = 1 + line_ends(&error.as_bytes()[..error.utf8_error().valid_up_to()]);
        anyhow!("line {line} is not UTF-8 text; in a spreadsheet, save the list as \"CSV UTF-8\" or .xlsx")
    })
}

/// The one that is asked for, or else the only one with a SKU column and a stock column.
fn sheet(mut workbook: Workbook, wanted: &Wanted) -> anyhow::Result<Table> {
    let sheets = workbook.visible_sheets();
    let all = Vec::from_iter(sheets.iter().map(|name| shown(name))).join(", ");
    if let Some(name) = &wanted.sheet {
        ensure!(
            sheets.contains(name),
            "no sheet is called {} (--sheet); there are {all}",
            shown(name)
        );
        return workbook.table(name);
    }
    let mut found = None;
    for name in &sheets {
        let table = workbook.table(name)?;
        if Columns::are_in(&table.text, wanted) && found.replace(table).is_some() {
            bail!("more than one sheet holds a stock list; choose among {all} with --sheet");
        }
    }
    // With none, the first one's header is the one to complain about.
    found.map_or_else(|| workbook.table(sheets.first().context("the workbook has no sheet")?), Ok)
}
