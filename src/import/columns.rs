//! Finds the header row, its delimiter and the columns that matter.

use anyhow::{Context, bail, ensure};

use super::{
    platforms::Platform,
    rows::{Row, plain, rows, shown},
};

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
    pub delimiter: u8,
    pub header: Row,
    pub platform: Option<&'static Platform>,
    pub sku: Vec<usize>,
    pub sku_else: Option<usize>,
    /// More than one if each is a location's.
    pub stock: Vec<usize>,
    /// For a file with a row for each SKU and location.
    pub location: Option<usize>,
}

/// A row that may be the header.
struct Candidate {
    delimiter: u8,
    row: Row,
    names: Vec<String>,
    platform: Option<&'static Platform>,
}

impl Columns {
    pub fn are_in(text: &str, wanted: &Wanted) -> bool {
        likeliest(text, wanted).is_some_and(|header| header.missing(wanted) == 0)
    }

    pub fn find(text: &str, wanted: &Wanted) -> anyhow::Result<Self> {
        let header = likeliest(text, wanted).context("the file is empty")?;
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
        Ok(Self { delimiter, header: row, platform, sku, sku_else, stock, location })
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
        let candidate = move |row: Row| Candidate {
            delimiter,
            names: row.names(),
            platform: Platform::of(&row),
            row,
        };
        rows(text, delimiter).take(HEADER_WITHIN_ROWS).map(candidate)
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
                self.of_platform(|it| &it.sku),
            ]),
        }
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
        let (stocks, mut places) = (self.stocks(wanted), self.locations_as_columns());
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
