//! Finds the header row, its delimiter and the columns that matter.

use anyhow::{anyhow, bail};

use super::rows::{Row, rows, shown};

const DELIMITERS: [u8; 4] = *b",;\t|";
const HEADER_WITHIN_ROWS: usize = 50;

/// Names are compared by their letters and digits, in lower case.
const SKU_NAMES: &[&str] = &["sku", "variantsku"];
/// Looked for only when no column is called SKU.
const OTHER_SKU_NAMES: &[&str] = &[
    "skus",
    "skucode",
    "skuid",
    "skunumber",
    "itemsku",
    "productsku",
    "sellersku",
    "productcode",
    "itemcode",
    "stockcode",
    "itemnumber",
    "itemno",
    "articlenumber",
    "articleno",
    "partnumber",
];
const STOCK_NAMES: &[&str] = &[
    "stock",
    "variantinventoryqty",
    "inventoryquantity",
    "inventoryqty",
    "inventory",
    "quantity",
    "qty",
    "units",
    "instock",
    "stockquantity",
    "stockqty",
    "stocklevel",
    "stockonhand",
    "available",
    "availablenoteditable",
    "availablequantity",
    "quantityavailable",
    "qtyavailable",
    "onhand",
    "onhandcurrent",
    "quantityonhand",
    "qtyonhand",
];

/// The columns named by flags. Several SKU columns are joined.
#[derive(Default)]
pub struct Wanted {
    pub sku: Vec<String>,
    pub stock: Option<String>,
}

pub struct Columns {
    pub delimiter: u8,
    pub header: Row,
    pub sku: Vec<usize>,
    pub stock: usize,
    /// Shopify leaves this column empty for a variant whose stock it does not count.
    pub shopify_tracker: Option<usize>,
    /// WooCommerce leaves the stock itself empty for such a product.
    pub woocommerce: bool,
}

impl Columns {
    pub fn find(text: &str, wanted: &Wanted) -> anyhow::Result<Self> {
        let candidates = DELIMITERS.into_iter().flat_map(|delimiter| {
            rows(text, delimiter).take(HEADER_WITHIN_ROWS).map(move |row| (delimiter, row))
        });
        // The header is the first row that names both columns. Failing that, the row that comes
        // closest is the one to complain about.
        let likeliest = candidates.min_by_key(|(_, row)| {
            let no_sku = sku_matches(row, wanted.sku.first()).is_empty();
            let missing = u8::from(no_sku) + u8::from(stock_matches(row, wanted).is_empty());
            let lone_cell = row.filled().nth(1).is_none();
            (missing, lone_cell, row.line)
        });
        let (delimiter, header) = likeliest.ok_or_else(|| anyhow!("the file is empty"))?;

        let sku_column = |name| only(&header, sku_matches(&header, name), name, "SKU");
        let sku = match wanted.sku.as_slice() {
            [] => vec![sku_column(None)?],
            names => names.iter().map(Some).map(sku_column).collect::<anyhow::Result<_>>()?,
        };
        let stock = only(&header, stock_matches(&header, wanted), wanted.stock.as_ref(), "stock")?;
        if sku.contains(&stock) {
            bail!("column {} cannot be both the SKU and the stock", shown(header.cell(stock)));
        }
        let shopify_tracker =
            named(&header, &["variantinventorytracker", "inventorytracker"]).pop();
        let woocommerce =
            header.filled().any(|name| name.ends_with('?') && plain(name) == "instock");
        Ok(Self { delimiter, header, sku, stock, shopify_tracker, woocommerce })
    }

    pub fn sku_names(&self) -> String {
        let names: Vec<_> =
            self.sku.iter().map(|&column| shown(self.header.cell(column))).collect();
        names.join(" + ")
    }
}

pub fn plain(name: &str) -> String {
    name.chars().filter(|c| c.is_alphanumeric()).flat_map(char::to_lowercase).collect()
}

fn matching(row: &Row, test: impl Fn(&str) -> bool) -> Vec<usize> {
    (0..row.cells.len()).filter(|&column| test(row.cell(column))).collect()
}

/// A name that asks a question, as WooCommerce's "In stock?" does, heads a yes or no.
fn named(row: &Row, names: &[&str]) -> Vec<usize> {
    matching(row, |cell| !cell.ends_with('?') && names.contains(&plain(cell).as_str()))
}

fn flagged(row: &Row, name: &str) -> Vec<usize> {
    let exact = matching(row, |cell| cell == name);
    if exact.is_empty() { named(row, &[&plain(name)]) } else { exact }
}

fn sku_matches(row: &Row, flag: Option<&String>) -> Vec<usize> {
    if let Some(name) = flag {
        return flagged(row, name);
    }
    let certain = named(row, SKU_NAMES);
    if certain.is_empty() { named(row, OTHER_SKU_NAMES) } else { certain }
}

fn stock_matches(row: &Row, wanted: &Wanted) -> Vec<usize> {
    wanted.stock.as_ref().map_or_else(|| named(row, STOCK_NAMES), |name| flagged(row, name))
}

fn only(
    header: &Row,
    found: Vec<usize>,
    asked_for: Option<&String>,
    what: &str,
) -> anyhow::Result<usize> {
    let (line, flag) = (header.line, format!("--{}-column", what.to_lowercase()));
    let all = || header.filled().take(60).map(shown).collect::<Vec<_>>().join(", ");
    match (found.as_slice(), asked_for) {
        (&[column], _) => Ok(column),
        ([], Some(name)) => {
            bail!("no column is called {name:?} ({flag}); line {line} has {}", all())
        }
        ([], None) => bail!(
            "found no {what} column: add a header row, or name the column with {flag}; \
             line {line} has {}",
            all()
        ),
        _ => {
            let names: Vec<_> = found.iter().map(|&column| shown(header.cell(column))).collect();
            let names = names.join(" or ");
            bail!(
                "line {line}: the {what} column could be {names}; choose with {flag}, or rename one"
            )
        }
    }
}
