//! What a row's other columns say of it: that it is a parent, say, or switched off.

use super::{
    columns::Columns,
    platforms::{KNOWN, Mark, Test},
    rows::FileRow,
};

/// The known rules, with their columns found in one file.
pub struct Marker {
    rules: Vec<(Vec<FoundTest>, Mark)>,
    carried: Option<Carried>,
}

type FoundTest = (usize, &'static Test);

/// A column that only a product's first row fills in.
struct Carried {
    column: usize,
    value: String,
    product_column: usize,
    product: String,
}

impl Marker {
    pub fn new(columns: &Columns) -> Marker {
        let ignored = columns.platform.map_or(&[][..], |platform| &platform.ignores);
        let find = |test: &'static Test| {
            let names = test.column.iter().filter(|name| !ignored.contains(name));
            Some((columns.named(&Vec::from_iter(names.cloned()))?, test))
        };
        let rules = KNOWN.rows.iter().filter_map(|rule| {
            let tests = [&rule.test].into_iter().chain(&rule.and).map(find);
            Some((tests.collect::<Option<_>>()?, rule.mark))
        });
        let carried = columns.named(&KNOWN.carried).zip(columns.named(&KNOWN.product));
        let carried = carried.map(|(column, product_column)| Carried {
            column,
            value: String::new(),
            product_column,
            product: String::new(),
        });
        Marker { rules: rules.collect(), carried }
    }

    /// For each row in turn.
    pub fn marks(&mut self, columns: &Columns, row: &FileRow) -> Vec<Mark> {
        if let Some(Carried { column, value, product_column, product }) = &mut self.carried
            && (!row.cell(*column).is_empty() || row.cell(*product_column) != product)
        {
            *value = row.cell(*column).into();
            *product = row.cell(*product_column).into();
        }
        let holds = |&(column, test): &FoundTest| {
            let carried = self.carried.as_ref().filter(|it| it.column == column);
            test.passes(carried.map_or(row.cell(column), |it| &it.value))
        };
        let holding = self.rules.iter().filter(|(tests, _)| tests.iter().all(holds));
        let mut marks = Vec::from_iter(holding.map(|(_, mark)| *mark));
        if row.cell(columns.stock[0]).eq_ignore_ascii_case("parent") {
            marks.push(Mark::Shares);
        }
        if columns.platform.is_some_and(|it| it.empty_is_untracked) && !columns.has_count(row) {
            marks.push(Mark::Untracked);
        }
        marks
    }
}
