//! Finds the header row, its delimiter and the columns that matter.

use anyhow::{Context, bail, ensure};

use super::{
    platforms::{KNOWN, Platform},
    rows::{Dialect, FileRow, plain, rows, shown},
    table::Table,
};

const DELIMITERS: [u8; 4] = *b",;\t|";
const HEADER_WITHIN_ROWS: usize = 50;

/// Names are compared by their letters and digits, in lower case.
const SKU_NAMES: &[&str] = &["sku", "variantsku"];
/// Looked for next. After them comes any other header that has the word SKU.
const OTHER_SKU_NAMES: &[&str] = &[
    "skus",
    "skucode",
    "skuid",
    "skunumber",
    "itemsku",
    "productsku",
    "sellersku",
    "customlabelsku",
    "customlabel",
];
/// A header with one of these words too, as in "Parent SKU", is not the row's own SKU.
const SOMEBODY_ELSES: &[&str] = &["parent", "supplier", "vendor", "manufacturer"];
/// Looked for only when no header says SKU.
const CODE_NAMES: &[&str] = &[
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
    "variantinventoryquantity",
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
const LOCATION_NAMES: &[&str] =
    &["location", "locationname", "inventorylocation", "warehouse", "sourcecode"];

/// What the flags choose. Several SKU columns are joined, and several locations added up.
#[derive(Default)]
pub struct Wanted {
    pub sku: Vec<String>,
    pub stock: Option<String>,
    pub locations: Vec<String>,
    pub sheet: Option<String>,
}

pub struct Columns {
    pub dialect: Dialect,
    pub header: FileRow,
    pub platform: Option<&'static Platform>,
    pub sku: Vec<usize>,
    pub sku_else: Option<usize>,
    /// More than one if each is a location's, or if a row fills in one of them.
    pub stock: Vec<usize>,
    /// For a file with a row for each SKU and location.
    pub location: Option<usize>,
}

/// A row that may be the header.
struct Candidate {
    delimiter: u8,
    row: FileRow,
    names: Vec<String>,
    platform: Option<&'static Platform>,
}

impl Columns {
    pub fn are_in(text: &str, wanted: &Wanted) -> bool {
        likeliest(text, wanted).is_some_and(|header| header.missing(wanted) == 0)
    }

    pub fn find(table: &Table, wanted: &Wanted) -> anyhow::Result<Self> {
        let header = likeliest(&table.text, wanted).context("the file is empty")?;
        header.row.check_length()?;
        let sku_column = |name| only(&header.row, header.skus(name), name, "SKU");
        let sku = match wanted.sku.as_slice() {
            [] => vec![sku_column(None)?],
            names => names.iter().map(Some).map(sku_column).collect::<anyhow::Result<_>>()?,
        };
        let (stock, location) = header.stock_and_location(wanted)?;
        if let Some(both) = sku.iter().find(|column| stock.contains(column)) {
            bail!("column {} cannot be both the SKU and the stock", shown(header.row.cell(*both)));
        }
        let sku_else =
            header.of_platform(|it| &it.sku_else).pop().filter(|_| wanted.sku.is_empty());
        let Candidate { delimiter, row, platform, .. } = header;
        let is_unquoted = delimiter == b'\t' && platform.is_some_and(|it| it.unquoted);
        let dialect = Dialect { delimiter, has_quoting: table.is_sheet || !is_unquoted };
        Ok(Self { dialect, header: row, platform, sku, sku_else, stock, location })
    }

    /// The rows below the header.
    pub fn body(&self, table: &Table) -> impl Iterator<Item = FileRow> {
        rows(&table.text, self.dialect).filter(|row| row.line > self.header.line)
    }

    /// How a shop that has set no SKUs can build them from each product's handle and options.
    pub fn how_to_join(&self) -> Option<String> {
        let handle = self.named(&KNOWN.product).filter(|handle| !self.sku.contains(handle))?;
        let options = (1..=3).filter_map(|number| self.named(&[format!("option{number}value")]));
        let columns = Vec::from_iter([handle].into_iter().chain(options));
        Some(format!("build SKUs from {}, by giving each as --sku-column", self.titles(&columns)))
    }

    pub fn named(&self, names: &[String]) -> Option<usize> {
        self.header.names().iter().position(|name| names.contains(name))
    }

    pub fn titles(&self, columns: &[usize]) -> String {
        Vec::from_iter(columns.iter().map(|&column| shown(self.header.cell(column)))).join(" + ")
    }
}

/// The header is the first row that names both columns. Failing that, the row that comes closest is
/// the one to complain about.
fn likeliest(text: &str, wanted: &Wanted) -> Option<Candidate> {
    let candidates = DELIMITERS.into_iter().flat_map(|delimiter| {
        let candidate = move |row: FileRow| Candidate {
            delimiter,
            names: row.names(),
            platform: Platform::of(&row),
            row,
        };
        rows(text, Dialect { delimiter, has_quoting: true }).take(HEADER_WITHIN_ROWS).map(candidate)
    });
    candidates.min_by_key(|it| (it.missing(wanted), it.row.filled().nth(1).is_none(), it.row.line))
}

impl Candidate {
    fn missing(&self, wanted: &Wanted) -> u8 {
        let no_stock = self.stocks(wanted).is_empty() && self.locations_as_columns().is_empty();
        u8::from(self.skus(wanted.sku.first()).is_empty()) + u8::from(no_stock)
    }

    fn named(&self, names: &[impl AsRef<str>]) -> Vec<usize> {
        let is_named =
            |column: &usize| names.iter().any(|name| name.as_ref() == self.names[*column]);
        (0..self.names.len()).filter(is_named).collect()
    }

    fn of_platform(&self, names: fn(&Platform) -> &Vec<String>) -> Vec<usize> {
        self.platform.map(|platform| self.named(names(platform))).unwrap_or_default()
    }

    fn flagged(&self, name: &str) -> Vec<usize> {
        let exact = (0..self.names.len()).filter(|&column| self.row.cell(column) == name).collect();
        first_found([exact, self.named(&[plain(name)])])
    }

    fn skus(&self, flag: Option<&String>) -> Vec<usize> {
        match flag {
            Some(name) => self.flagged(name),
            None => first_found([
                self.named(SKU_NAMES),
                self.named(OTHER_SKU_NAMES),
                self.that_say_sku(),
                self.named(CODE_NAMES),
                self.of_platform(|it| &it.sku),
                self.of_platform(|it| &it.sku_else),
            ]),
        }
    }

    fn that_say_sku(&self) -> Vec<usize> {
        let says_sku = |column: &usize| {
            let header = self.row.cell(*column).to_lowercase();
            let words = Vec::from_iter(header.split(|c: char| !c.is_alphanumeric()));
            words.contains(&"sku") && !words.iter().any(|word| SOMEBODY_ELSES.contains(word))
        };
        (0..self.names.len()).filter(says_sku).collect()
    }

    fn stocks(&self, wanted: &Wanted) -> Vec<usize> {
        match &wanted.stock {
            Some(name) => self.flagged(name),
            None => first_found([self.of_platform(|it| &it.stock), self.named(STOCK_NAMES)]),
        }
    }

    fn locations_as_columns(&self) -> Vec<usize> {
        let before = self.of_platform(|it| &it.locations_after).pop();
        let first = before
            .filter(|_| self.named(LOCATION_NAMES).is_empty())
            .map_or(usize::MAX, |it| it + 1);
        (first..self.names.len()).filter(|&column| !self.row.cell(column).is_empty()).collect()
    }

    fn stock_and_location(&self, wanted: &Wanted) -> anyhow::Result<(Vec<usize>, Option<usize>)> {
        let stocks = self.stocks(wanted);
        let mut places = self.locations_as_columns();
        if wanted.stock.is_none() && stocks.is_empty() && !places.is_empty() {
            let names = Vec::from_iter(places.iter().map(|&column| self.row.cell(column)));
            wanted.check_locations(&names, names.len() > 1)?;
            places.retain(|&column| wanted.takes_location(self.row.cell(column)));
            return Ok((places, None));
        }
        let location = self.named(LOCATION_NAMES).first().copied();
        ensure!(
            location.is_some() || wanted.locations.is_empty(),
            "--location: line {} has no column of locations",
            self.row.line
        );
        if wanted.stock.is_none() && self.platform.is_some_and(|it| it.either_stock) {
            return Ok((stocks, location));
        }
        let hint =
            self.platform.and_then(|it| it.no_stock.as_deref()).filter(|_| stocks.is_empty());
        let stock = only(&self.row, stocks, wanted.stock.as_ref(), "stock");
        let stock = hint.into_iter().fold(stock, |stock, hint| stock.context(hint))?;
        Ok((vec![stock], location))
    }
}

impl Wanted {
    pub fn takes_location(&self, name: &str) -> bool {
        self.locations.is_empty() || self.locations.iter().any(|wanted| is_same(wanted, name))
    }

    /// Against those that the file has. Only the shop knows which of them it sells from.
    pub fn check_locations(&self, found: &[&str], must_choose: bool) -> anyhow::Result<()> {
        let all = || Vec::from_iter(found.iter().take(60).map(|name| shown(name))).join(", ");
        for wanted in &self.locations {
            let is_there = found.iter().any(|name| is_same(wanted, name));
            ensure!(
                is_there,
                "no location is called {} (--location); the file has {}",
                shown(wanted),
                all()
            );
        }
        ensure!(
            !must_choose || !self.locations.is_empty(),
            "the file counts its SKUs at several locations: {}. Choose with --location, and repeat it to add some up",
            all()
        );
        Ok(())
    }
}

fn is_same(wanted: &str, location: &str) -> bool {
    wanted.trim().to_lowercase() == location.to_lowercase()
}

fn first_found<const N: usize>(choices: [Vec<usize>; N]) -> Vec<usize> {
    choices.into_iter().find(|found| !found.is_empty()).unwrap_or_default()
}

fn only(
    header: &FileRow,
    found: Vec<usize>,
    asked_for: Option<&String>,
    what: &str,
) -> anyhow::Result<usize> {
    let line = header.line;
    let flag = format!("--{}-column", what.to_lowercase());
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
