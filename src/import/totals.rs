//! Rows of totals, which must not become SKUs.

use super::rows::plain;

const LABELS: &[&str] = &[
    "total",
    "totals",
    "subtotal",
    "grandtotal",
    "sum",
    "summe",
    "zwischensumme",
    "gesamt",
    "gesamtsumme",
    "gesamtergebnis",
    "soustotal",
    "totalgénéral",
    "totalgeneral",
    "totale",
    "totaal",
    "subtotaal",
    "合計",
    "合计",
];

pub fn is_label(cell: &str) -> bool {
    LABELS.contains(&plain(cell).as_str())
}

/// The counts of the rows so far.
#[derive(Default)]
pub struct Sums {
    all: Sum,
    /// Since the last row of totals.
    section: Sum,
}

#[derive(Default)]
struct Sum {
    units: i128,
    rows_with_units: usize,
}

impl Sums {
    pub fn add(&mut self, count: i64) {
        for sum in [&mut self.all, &mut self.section] {
            sum.units += i128::from(count);
            sum.rows_with_units += usize::from(count != 0);
        }
    }

    pub fn all(&self) -> i128 {
        self.all.units
    }

    pub fn end_section(&mut self) {
        self.section = Sum::default();
    }

    /// Whether the rows so far come to `total`, with units in so many of them or more.
    pub fn come_to(&self, total: i64, least_rows: usize) -> bool {
        let fits = |sum: &Sum| sum.units == total.into() && sum.rows_with_units >= least_rows;
        fits(&self.all) || fits(&self.section)
    }
}
