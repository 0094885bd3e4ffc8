//! Sorts the rows below the header into items, rows to pass over, and mistakes.

use std::collections::HashMap;

use anyhow::ensure;

use super::{
    cells,
    columns::{Columns, Wanted},
    rows::{Row, rows, shown},
};
use crate::domain::Sku;

pub struct Item {
    pub line: usize,
    pub sku: Sku,
    pub stock: u64,
}

#[derive(Default)]
pub struct StockList {
    pub items: Vec<Item>,
    /// Rows that were passed over or deserve a look, by line.
    pub notes: Vec<(usize, String)>,
    /// By line. A list with any of these must not be loaded.
    pub mistakes: Vec<(usize, String)>,
    pub bad_rows: usize,
}

impl StockList {
    pub fn parse(text: &str, wanted: &Wanted) -> anyhow::Result<Self> {
        let text = text.trim_start_matches('\u{feff}');
        let columns = Columns::find(text, wanted)?;
        let body = || rows(text, columns.delimiter).filter(|row| row.line > columns.header.line);
        ensure!(
            body().next().is_some(),
            "there are no rows below the header on line {}",
            columns.header.line
        );
        ensure!(
            body().any(|row| columns.sku.iter().any(|&column| !row.cell(column).is_empty())),
            "the file has no SKUs: column {} is empty in every row. Fill it in, or name another \
             column with --sku-column (repeat the flag to join columns, as in --sku-column Handle \
             --sku-column \"Option1 Value\")",
            columns.sku_names()
        );
        let mut reader = Reader {
            columns: &columns,
            list: Self::default(),
            first_seen: HashMap::new(),
            units: 0,
            units_at_subtotal: 0,
        };
        body().for_each(|row| reader.take(&row));
        Ok(reader.list)
    }
}

struct Reader<'a> {
    columns: &'a Columns,
    list: StockList,
    first_seen: HashMap<Sku, usize>,
    units: u128,
    units_at_subtotal: u128,
}

impl Reader<'_> {
    fn take(&mut self, row: &Row) {
        let stock = row.cell(self.columns.stock);
        if let Some(why) = self.columns.misshapen(row) {
            self.refuse(row, [why]);
        } else if self.columns.is_decoration(row) {
            // Holds no stock, so there is nothing to report.
        } else if self.columns.is_total(row) {
            self.take_total(row, stock);
        } else if let Some(why) = self.columns.uncounted(row, stock) {
            let name = shown(row.cell(self.columns.sku[0]));
            self.list.notes.push((row.line, format!("skipped {name}: {why}")));
        } else {
            self.take_item(row, stock);
        }
    }

    fn take_item(&mut self, row: &Row, stock: &str) {
        match (self.new_sku(row), cells::stock(stock)) {
            (Ok(sku), Ok(stock)) => {
                if self.columns.untracked_by_shopify(row) {
                    let note = format!("Shopify does not track {}; check its stock", shown(&sku));
                    self.list.notes.push((row.line, note));
                }
                self.units += u128::from(stock);
                self.list.items.push(Item { line: row.line, sku, stock });
            }
            (sku, stock) => self.refuse(row, sku.err().into_iter().chain(stock.err())),
        }
    }

    fn take_total(&mut self, row: &Row, stock: &str) {
        let sums = [self.units, self.units - self.units_at_subtotal];
        self.units_at_subtotal = self.units;
        let adds_up = cells::stock(stock).is_ok_and(|total| sums.contains(&total.into()));
        // Past a bad row the sum is not known.
        if adds_up || stock.is_empty() || self.list.bad_rows > 0 {
            self.list.notes.push((row.line, "skipped a row of totals".into()));
        } else {
            let why = format!(
                "this looks like a total of {}, but the rows above add up to {}; delete it",
                shown(stock),
                sums[0]
            );
            self.refuse(row, [why]);
        }
    }

    fn refuse(&mut self, row: &Row, reasons: impl IntoIterator<Item = String>) {
        self.list.bad_rows += 1;
        self.list.mistakes.extend(reasons.into_iter().map(|why| (row.line, why)));
    }

    fn new_sku(&mut self, row: &Row) -> Result<Sku, String> {
        // "Default Title" is Shopify's option value for a product that has no options.
        let parts = self
            .columns
            .sku_cells(row)
            .filter(|&cell| cell != "Default Title")
            .map(cells::sku_part);
        let text = parts.collect::<Result<Vec<_>, _>>()?.join("-");
        if text.is_empty() {
            return Err(format!("there is no SKU in column {}", self.columns.sku_names()));
        }
        let sku = cells::sku(&text)?;
        match *self.first_seen.entry(sku.clone()).or_insert(row.line) {
            first if first == row.line => Ok(sku),
            first => Err(format!("SKU {} is listed twice, first on line {first}", shown(&sku))),
        }
    }
}
