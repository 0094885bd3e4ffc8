//! From a file's bytes to its stock list.

use anyhow::{Context, bail, ensure};

use super::{
    columns::{Columns, Wanted},
    list::StockList,
    rows::shown,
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
    ensure!(
        !bytes.starts_with(b"\xd0\xcf\x11\xe0"),
        "it is an old .xls workbook, or has a password; save it as \"CSV UTF-8\" or a plain .xlsx"
    );
    let table = if bytes.starts_with(b"PK\x03\x04") {
        sheet(Workbook::open(&bytes, limits.unpacked_mib)?, wanted)?
    } else {
        // It heeds a byte order mark, and replaces what it cannot read.
        Table { text: encoding_rs::UTF_8.decode(&bytes).0.into_owned(), ..Table::default() }
    };
    drop(bytes);
    StockList::parse(&table, wanted, limits.rows)
}

/// The one that is asked for, or else the only one with a SKU column and a stock column.
fn sheet(mut workbook: Workbook, wanted: &Wanted) -> anyhow::Result<Table> {
    let sheets = workbook.visible_sheets();
    let all = Vec::from_iter(sheets.iter().take(60).map(|name| shown(name))).join(", ");
    if let Some(name) = &wanted.sheet {
        ensure!(
            sheets.contains(name),
            "no sheet is called {} (--sheet); there are {all}",
            shown(name)
        );
        return workbook.table(name);
    }
    let mut found = None;
    // With no list, the first sheet's header is the one to complain about.
    let mut first = None;
    for name in &sheets {
        let table = workbook.table(name)?;
        if !Columns::are_in(&table.text, wanted) {
            first.get_or_insert(table);
        } else if found.replace(table).is_some() {
            bail!("more than one sheet holds a stock list; choose among {all} with --sheet");
        }
    }
    found.or(first).context("the workbook has no sheet")
}
