//! What must be known of the whole file before any one row can be judged.

use std::collections::{HashMap, HashSet};

use anyhow::ensure;

use super::{
    columns::{Columns, Wanted},
    platforms::Mark,
    rows::Row,
    shapes::Marker,
};

pub struct Survey {
    /// The parent products, by SKU or as `id:7`, with a variant that has no count of its own.
    shared: HashSet<String>,
    id: Option<usize>,
}

impl Survey {
    pub fn new(
        columns: &Columns,
        body: impl Iterator<Item = Row>,
        wanted: &Wanted,
        max_rows: usize,
    ) -> anyhow::Result<Survey> {
        let [parent, id] = columns
            .platform
            .map_or([None; 2], |it| [&it.parent, &it.id].map(|names| columns.named(names)));
        let (mut rows, mut any_sku, mut any_count) = (0, false, false);
        let (mut marker, mut last_parent, mut shared) =
            (Marker::new(columns), None, HashSet::new());
        let (mut locations, mut first_places, mut is_spread) =
            (HashMap::new(), HashMap::new(), false);
        for row in body {
            rows += 1;
            row.check_length()?;
            ensure!(rows <= max_rows, "the file has over {max_rows} rows; split it");
            let marks = marker.marks(&row);
            let sku = Vec::from_iter(columns.sku_cells(&row).map(|it| it.1)).join("-");
            // WooCommerce also exports such a variation with an empty count, but in stock.
            let shares = marks.contains(&Mark::Shares)
                || !columns.has_count(&row) && !marks.contains(&Mark::Off);
            any_sku |= !sku.is_empty();
            any_count |= columns.has_count(&row);
            match parent.map(|column| row.cell(column)) {
                _ if marks.contains(&Mark::Parent) => last_parent = Some(sku.clone()),
                Some(parent) if shares => shared.extend([parent.to_owned()]),
                None if marks.contains(&Mark::Shares) => shared.extend(last_parent.clone()),
                _ => {}
            }
            if let Some(name) = columns.location.map(|column| row.cell(column))
                && !(sku.is_empty() || columns.is_decoration(&row) || columns.is_total(&row))
            {
                let new = (locations.len(), name.to_owned());
                let place = locations.entry(name.to_lowercase()).or_insert(new).0;
                is_spread |= *first_places.entry(sku).or_insert(place) != place;
            }
        }
        ensure!(rows > 0, "there are no rows below the header on line {}", columns.header.line);
        ensure!(
            any_sku,
            "the file has no SKUs: column {} is empty in every row. Fill it in, or name another \
             column with --sku-column (repeat the flag to join columns, as in --sku-column Handle \
             --sku-column \"Option1 Value\")",
            columns.titles(&columns.sku)
        );
        ensure!(
            any_count,
            "the file has no counts: column {} is empty in every row. Have the shop track its stock, or \
             name another column with --stock-column",
            columns.titles(&columns.stock)
        );
        if columns.location.is_some() {
            let mut found = Vec::from_iter(locations.values());
            found.sort();
            let names = Vec::from_iter(found.iter().map(|(_, name)| name.as_str()));
            wanted.check_locations(&names, is_spread)?;
        }
        shared.remove("");
        Ok(Survey { shared, id })
    }

    /// Whether this parent's count is the stock of some of its variants.
    pub fn is_shared(&self, parent: &Row, sku: &str) -> bool {
        let by_id = self.id.map(|column| format!("id:{}", parent.cell(column)));
        self.shared.contains(sku) || by_id.is_some_and(|id| self.shared.contains(&id))
    }
}
