//! What must be known of the whole file before any one row can be judged.

use std::collections::{HashMap, HashSet};

use anyhow::ensure;

use super::{
    cells,
    columns::{Columns, Wanted},
    marks::Marker,
    platforms::{KNOWN, Mark},
    rows::FileRow,
    table::Table,
};

pub struct Survey {
    pub decimal_mark: Option<char>,
    parents: Parents,
}

impl Survey {
    pub fn new(
        table: &Table,
        columns: &Columns,
        wanted: &Wanted,
        max_rows: usize,
    ) -> anyhow::Result<Survey> {
        let mut marker = Marker::new(columns);
        let mut parents = Parents::new(columns);
        let mut locations = Locations::default();
        let mut decimal_marks = HashSet::new();
        let mut rows = 0;
        let mut any_sku = false;
        let mut any_count = false;
        for row in columns.body(table) {
            rows += 1;
            row.check_length()?;
            ensure!(rows <= max_rows, "the file has over {max_rows} rows; split it");
            let sku = Vec::from_iter(columns.sku_cells(&row).map(|(_, cell)| cell)).join("-");
            any_sku |= !sku.is_empty();
            any_count |= columns.has_count(&row);
            let typed = columns.stock.iter().filter(|&&at| table.stored(row.line, at).is_none());
            decimal_marks.extend(typed.filter_map(|&at| cells::decimal_mark(row.cell(at))));
            parents.see(columns, &row, &sku, &marker.marks(columns, &row));
            if let Some(column) = columns.location
                && !(sku.is_empty() || columns.is_decoration(&row) || columns.is_total(&row))
            {
                locations.see(sku, row.cell(column));
            }
        }
        ensure!(rows > 0, "there are no rows below the header on line {}", columns.header.line);
        ensure!(
            any_sku,
            "the file has no SKUs: column {} is empty in every row. Fill it in, or {}",
            columns.titles(&columns.sku),
            columns.how_to_join().unwrap_or("name another column with --sku-column".into())
        );
        ensure!(
            any_count,
            "the file has no counts: column {} is empty in every row. Have the shop track its stock, or \
             name another column with --stock-column",
            columns.titles(&columns.stock)
        );
        if columns.location.is_some() {
            let names = Vec::from_iter(locations.names.iter().map(String::as_str));
            wanted.check_locations(&names, locations.is_spread)?;
        }
        let is_clear = decimal_marks.len() == 1;
        Ok(Survey { decimal_mark: decimal_marks.into_iter().find(|_| is_clear), parents })
    }

    /// Whether this parent's count is the stock of some of its variants.
    pub fn is_shared(&self, parent: &FileRow, sku: &str) -> bool {
        let Parents { shared, id_column, .. } = &self.parents;
        let by_id = id_column.map(|column| format!("id:{}", parent.cell(column)));
        !sku.is_empty() && shared.contains(sku) || by_id.is_some_and(|id| shared.contains(&id))
    }

    /// Whether it is the first row of a listing, and its count is the sum of the others.
    pub fn sums_its_listing(&self, row: &FileRow) -> bool {
        let Parents { listings, listing_column, .. } = &self.parents;
        let listing = listing_column.and_then(|column| listings.get(row.cell(column)));
        listing.is_some_and(|it| it.first_line == row.line && it.rest == Some(it.first_count))
    }
}

#[derive(Default)]
struct Parents {
    parent_column: Option<usize>,
    id_column: Option<usize>,
    listing_column: Option<usize>,
    last: Option<String>,
    /// By SKU or as `id:7`: those with a variant that has no count of its own.
    shared: HashSet<String>,
    listings: HashMap<String, ListingRows>,
}

struct ListingRows {
    first_line: usize,
    first_count: i128,
    /// The sum of the other rows, if there are any.
    rest: Option<i128>,
}

impl Parents {
    fn new(columns: &Columns) -> Parents {
        Parents {
            parent_column: columns.named(&KNOWN.parent),
            id_column: columns.named(&KNOWN.id),
            listing_column: columns.platform.and_then(|platform| columns.named(&platform.listing)),
            ..Parents::default()
        }
    }

    fn see(&mut self, columns: &Columns, row: &FileRow, sku: &str, marks: &[Mark]) {
        // WooCommerce also exports a variation that shares with an empty count, but in stock.
        let shares =
            marks.contains(&Mark::Shares) || !columns.has_count(row) && !marks.contains(&Mark::Off);
        match self.parent_column {
            _ if marks.contains(&Mark::Parent) => self.last = Some(sku.to_owned()),
            Some(column) if shares => self.shared.extend([row.cell(column).to_owned()]),
            None if marks.contains(&Mark::Shares) => self.shared.extend(self.last.clone()),
            _ => {}
        }
        let listing = self.listing_column.map(|column| row.cell(column));
        if let Some(listing) = listing.filter(|listing| !listing.is_empty()) {
            let count = cells::stock(row.cell(columns.stock[0]), None).map_or(0, i128::from);
            self.listings
                .entry(listing.to_owned())
                .and_modify(|rows| *rows.rest.get_or_insert(0) += count)
                .or_insert(ListingRows { first_line: row.line, first_count: count, rest: None });
        }
    }
}

#[derive(Default)]
struct Locations {
    /// As each is first spelt, in order.
    names: Vec<String>,
    /// Each one's place in `names`, by its name in lower case.
    places: HashMap<String, usize>,
    first_place_of_sku: HashMap<String, usize>,
    /// Some SKU is at several.
    is_spread: bool,
}

impl Locations {
    fn see(&mut self, sku: String, name: &str) {
        let place = *self.places.entry(name.to_lowercase()).or_insert(self.names.len());
        if place == self.names.len() {
            self.names.push(name.to_owned());
        }
        self.is_spread |= *self.first_place_of_sku.entry(sku).or_insert(place) != place;
    }
}
