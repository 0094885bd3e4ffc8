//! Recognises the rows that are not a SKU with its stock.

use super::{
    cells,
    columns::Columns,
    platforms::{Mark, Test},
    rows::{Row, plain},
};

const TOTAL_LABELS: &[&str] = &["total", "totals", "subtotal", "grandtotal", "sum"];

impl Columns {
    /// The filled cells that make the row's SKU, each with its column.
    pub fn sku_cells<'r>(&self, row: &'r Row) -> impl Iterator<Item = (usize, &'r str)> {
        let other = self.sku_else.as_ref().filter(|_| ["", "N/A"].contains(&row.cell(self.sku[0])));
        let columns = other.map_or(&self.sku[..], std::slice::from_ref);
        // "Default Title" is Shopify's option value for a product that has no options.
        let cells = columns.iter().map(|&column| (column, row.cell(column)));
        cells.filter(|(_, cell)| !["", "Default Title"].contains(cell))
    }

    pub fn has_count(&self, row: &Row) -> bool {
        self.stock.iter().any(|&column| !row.cell(column).is_empty())
    }

    /// A stray quote or delimiter puts other text in the two columns, or hides whole rows.
    pub fn misshapen(&self, row: &Row) -> Option<String> {
        if row.runaway_quote {
            return Some("a quote (\") opens a cell and is not closed".into());
        }
        let width = self.header.cells.len();
        let extra = row.cells.get(width..).filter(|extra| !extra.is_empty())?;
        let (stock, next) = (row.cell(self.stock[0]), row.cell(self.stock[0] + 1));
        let split_number =
            cells::is_first_group(stock) && next.len() == 3 && cells::is_digits(next);
        if split_number && self.delimiter == b',' {
            Some(format!("stock \"{stock},{next}\" is ambiguous; write {stock}{next} or {stock}"))
        } else if extra.iter().any(|cell| !cell.is_empty()) && !is_comment(row) {
            Some(format!(
                "{} cells under a header of {width}; put quotes round a cell that holds {:?}",
                row.cells.len(),
                char::from(self.delimiter)
            ))
        } else {
            None
        }
    }

    /// Shopify's rows for extra images, comments, rules, and the header again where two exports meet.
    pub fn is_decoration(&self, row: &Row) -> bool {
        let Columns { header, sku, stock, .. } = self;
        // Those rows repeat the product's handle, which may be serving as the SKU.
        let is_handle =
            |(at, _)| self.platform.is_some() && plain(header.cell(at)).ends_with("handle");
        !self.has_count(row) && self.sku_cells(row).all(is_handle)
            || is_comment(row)
            || row.filled().all(|cell| cell.len() > 1 && cell.chars().all(|c| "-=_`".contains(c)))
            || [sku[0], stock[0]]
                .iter()
                .all(|&at| row.cell(at).eq_ignore_ascii_case(header.cell(at)))
    }

    pub fn is_total(&self, row: &Row) -> bool {
        let label =
            self.sku_cells(row).next().map(|(_, cell)| cell).or_else(|| row.filled().next());
        label.is_some_and(|label| TOTAL_LABELS.contains(&plain(label).as_str()))
    }
}

/// A column, and the values that pass.
type FoundTest = (usize, &'static [String]);

/// A platform's rules, with their columns found in one file.
#[derive(Default)]
pub struct Marker {
    rules: Vec<(Vec<FoundTest>, Mark)>,
    carried: Option<Carried>,
}

/// A column that only a product's first row fills in.
struct Carried {
    column: usize,
    value: String,
    product_column: usize,
    product: String,
}

impl Marker {
    pub fn new(columns: &Columns) -> Marker {
        let Some(platform) = columns.platform else { return Marker::default() };
        let find = |test: &'static Test| {
            let column =
                test.column.as_ref().map_or(Some(columns.stock[0]), |names| columns.named(names));
            Some((column?, &test.is[..]))
        };
        let rules = platform.rows.iter().filter_map(|rule| {
            let tests = [&rule.test].into_iter().chain(&rule.and).map(find);
            Some((tests.collect::<Option<_>>()?, rule.mark))
        });
        let carried = columns.named(&platform.carried).zip(columns.named(&platform.product));
        let carried = carried.map(|(column, product_column)| Carried {
            column,
            value: String::new(),
            product_column,
            product: String::new(),
        });
        Marker { rules: rules.collect(), carried }
    }

    /// For each row in turn.
    pub fn marks(&mut self, row: &Row) -> Vec<Mark> {
        if let Some(Carried { column, value, product_column, product }) = &mut self.carried
            && (!row.cell(*column).is_empty() || row.cell(*product_column) != product)
        {
            (*value, *product) = (row.cell(*column).into(), row.cell(*product_column).into());
        }
        let holds = |&(column, values): &FoundTest| {
            let carried = self.carried.as_ref().filter(|it| it.column == column);
            let cell = carried.map_or(row.cell(column), |it| &it.value);
            let first_item = cell.split_once(", ").map_or(cell, |(first, _)| first);
            values.iter().any(|value| value.eq_ignore_ascii_case(first_item))
        };
        self.rules
            .iter()
            .filter(|(tests, _)| tests.iter().all(holds))
            .map(|(_, mark)| *mark)
            .collect()
    }
}

/// `#1001` is a SKU, and so is `# 5` if a number follows it.
fn is_comment(row: &Row) -> bool {
    row.cell(0).starts_with("# ") && !row.filled().any(|cell| cells::stock(cell).is_ok())
}
