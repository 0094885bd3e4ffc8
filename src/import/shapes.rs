//! Recognises the rows that are not a SKU with its stock.

use super::{
    cells,
    columns::{Columns, plain},
    rows::Row,
};

const TOTAL_LABELS: &[&str] = &["total", "totals", "subtotal", "grandtotal", "sum"];

impl Columns {
    pub fn sku_cells<'r>(&self, row: &'r Row) -> impl Iterator<Item = &'r str> {
        self.sku.iter().map(|&column| row.cell(column)).filter(|cell| !cell.is_empty())
    }

    /// A stray quote or delimiter puts other text in the two columns, or hides whole rows.
    pub fn misshapen(&self, row: &Row) -> Option<String> {
        if row.runaway_quote {
            return Some("a quote (\") opens a cell and is not closed".into());
        }
        let width = self.header.cells.len();
        let extra = row.cells.get(width..).filter(|extra| !extra.is_empty())?;
        let (stock, next) = (row.cell(self.stock), row.cell(self.stock + 1));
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
        let no_sku = |&at: &usize| {
            row.cell(at).is_empty()
                || self.shopify_tracker.is_some() && plain(header.cell(at)).ends_with("handle")
        };
        row.cell(*stock).is_empty() && sku.iter().all(no_sku)
            || is_comment(row)
            || row.filled().all(|cell| cell.len() > 1 && cell.chars().all(|c| "-=_`".contains(c)))
            || [sku[0], *stock].iter().all(|&at| row.cell(at).eq_ignore_ascii_case(header.cell(at)))
    }

    pub fn is_total(&self, row: &Row) -> bool {
        let label = self.sku_cells(row).next().or_else(|| row.filled().next());
        label.is_some_and(|label| TOTAL_LABELS.contains(&plain(label).as_str()))
    }

    /// Why a shop's export rightly has no count for this row.
    pub fn uncounted(&self, row: &Row, stock: &str) -> Option<&'static str> {
        if stock.is_empty() && (self.woocommerce || self.untracked_by_shopify(row)) {
            Some("the shop keeps no count of it (a parent product, or untracked stock)")
        } else if self.woocommerce && stock.eq_ignore_ascii_case("parent") {
            Some("it shares its parent product's stock")
        } else {
            stock.eq_ignore_ascii_case("not stocked").then_some("it is not stocked")
        }
    }

    pub fn untracked_by_shopify(&self, row: &Row) -> bool {
        self.shopify_tracker.is_some_and(|column| row.cell(column).is_empty())
    }
}

/// `#1001` is a SKU, and so is `# 5` if a number follows it.
fn is_comment(row: &Row) -> bool {
    row.cell(0).starts_with("# ") && !row.filled().any(|cell| cells::stock(cell).is_ok())
}
