//! Sorts the rows below the header. Each is loaded, passed over with a note, or bad.

use std::collections::{HashMap, HashSet};

use unicode_normalization::UnicodeNormalization;

use super::{
    cells,
    columns::{Columns, Wanted},
    notes::{Kind, Notes, Remark},
    platforms::Mark,
    rows::{Row, rows, shown},
    shapes::Marker,
    survey::Survey,
    table::{Stored, Table, Unclear},
};
use crate::domain::{Sku, Units};

pub struct Item {
    pub line: usize,
    pub sku: Sku,
    pub count: i64,
    /// Its row says something else, and was read as 0.
    pub is_zeroed: bool,
}

#[derive(Default)]
pub struct StockList {
    pub platform: Option<&'static str>,
    pub items: Vec<Item>,
    pub notes: Notes,
    /// One for each, by line.
    pub bad_rows: Vec<Remark>,
}

impl StockList {
    pub(super) fn parse(table: &Table, wanted: &Wanted, max_rows: usize) -> anyhow::Result<Self> {
        let text = table.text.trim_start_matches('\u{feff}');
        let columns = &Columns::find(text, wanted)?;
        let body = || rows(text, columns.delimiter).filter(|row| row.line > columns.header.line);
        let survey = Survey::new(columns, body(), wanted, max_rows)?;
        let list = StockList { platform: columns.platform.map(|it| &*it.name), ..Self::default() };
        let (places, seen_at, spoilt, sums) = Default::default();
        let mut reader = Reader {
            table,
            columns,
            wanted,
            survey,
            marker: Marker::new(columns),
            list,
            places,
            seen_at,
            spoilt,
            sums,
        };
        body().for_each(|row| reader.take(&row));
        Ok(reader.finish())
    }
}

struct Reader<'a> {
    table: &'a Table,
    columns: &'a Columns,
    wanted: &'a Wanted,
    survey: Survey,
    marker: Marker,
    list: StockList,
    /// Each SKU's place among the items.
    places: HashMap<Sku, usize>,
    /// The line of each SKU's row for a location, if the file has locations.
    seen_at: HashMap<(Sku, String), usize>,
    /// SKUs with a bad row. Their other rows are not the whole count, or not surely the right one.
    spoilt: HashSet<Sku>,
    /// The units so far, and those since the last row of totals.
    sums: [i128; 2],
}

impl Reader<'_> {
    fn take(&mut self, row: &Row) {
        let marks = self.marker.marks(row);
        let location = self.columns.location.map(|column| row.cell(column));
        let taken = if let Some(why) = self.columns.misshapen(row).filter(|_| !self.table.is_sheet)
        {
            Err(why)
        } else if self.columns.is_decoration(row) {
            Ok(Some(Kind::NoProduct))
        } else if self.columns.is_total(row) {
            self.check_total(row).map(|()| Some(Kind::Totals))
        } else if location.is_some_and(|name| !self.wanted.takes_location(name)) {
            self.add_to_sums(self.count(row).ok().flatten().unwrap_or(0));
            Ok(Some(Kind::OtherLocation))
        } else {
            match self.why_uncounted(row, &marks) {
                None => self.take_count(row, &marks, location),
                skipped => Ok(skipped),
            }
        };
        match taken {
            Ok(note) => note.into_iter().for_each(|kind| self.note(kind, row)),
            Err(text) => {
                self.spoilt.extend(self.sku(row));
                self.list.bad_rows.push(Remark { line: row.line, text });
            }
        }
    }

    /// Why a shop's export rightly has no count of its own for this row.
    fn why_uncounted(&self, row: &Row, marks: &[Mark]) -> Option<Kind> {
        let (sku, count) = (self.columns.sku_cells(row).next(), self.count(row));
        let is_shared =
            || self.columns.has_count(row) && self.survey.is_shared(row, sku.map_or("", |it| it.1));
        let has_units = matches!(count, Ok(Some(1..)));
        Some(match () {
            () if marks.contains(&Mark::Shares) => Kind::SharesCount,
            () if marks.contains(&Mark::Parent) && !is_shared() => Kind::Parent,
            () if marks.contains(&Mark::Untracked) && !(has_units && sku.is_some()) => {
                Kind::Untracked
            }
            () if count == Ok(None) => Kind::NotStocked,
            () if self.columns.platform.is_some()
                && sku.is_none()
                && count.is_ok()
                && !has_units =>
            {
                Kind::NoSku
            }
            () => return None,
        })
    }

    /// Gives the note that it deserves, if any.
    fn take_count(
        &mut self,
        row: &Row,
        marks: &[Mark],
        location: Option<&str>,
    ) -> Result<Option<Kind>, String> {
        let (sku, count) = match (self.sku(row), self.count(row)) {
            (Ok(sku), Ok(count)) => (sku, count.unwrap_or(0)),
            (Err(first), Err(second)) => return Err(format!("{first}; and {second}")),
            (Err(why), _) | (_, Err(why)) => return Err(why),
        };
        if count < 0 && self.columns.platform.is_none() {
            return Err(format!(
                "stock {} is negative; write 0 if there is none to sell",
                shown(row.cell(self.columns.stock[0]))
            ));
        }
        let place = *self.places.entry(sku.clone()).or_insert(self.list.items.len());
        let first_line = match location {
            Some(name) => {
                *self.seen_at.entry((sku.clone(), name.to_lowercase())).or_insert(row.line)
            }
            None => self.list.items.get(place).map_or(row.line, |item| item.line),
        };
        if first_line != row.line {
            return Err(format!("SKU {} is listed twice, first on line {first_line}", shown(&sku)));
        }
        if place == self.list.items.len() {
            self.note_spelling(row, &sku);
            self.list.items.push(Item { line: row.line, sku, count: 0, is_zeroed: false });
        }
        let is_off = marks.contains(&Mark::Off) && count > 0;
        let total = self.list.items[place].count + if is_off { 0 } else { count };
        if total > Units::MAX.get() {
            return Err(format!("its locations add up to over the limit of {}", Units::MAX.get()));
        }
        self.list.items[place].count = total;
        self.list.items[place].is_zeroed |= is_off;
        self.add_to_sums(count);
        let notes = [
            (Mark::Parent, Kind::SharedCount),
            (Mark::Untracked, Kind::UntrackedCount),
            (Mark::Unpublished, Kind::Unpublished),
        ];
        let marked = notes.into_iter().find(|(mark, _)| marks.contains(mark)).map(|(_, kind)| kind);
        Ok(is_off.then_some(Kind::SwitchedOff).or(marked))
    }

    /// `None` if it is stocked nowhere.
    fn count(&self, row: &Row) -> Result<Option<i64>, String> {
        let is_fraction = |&&column: &&usize| {
            matches!(self.table.stored(row.line, column), Some(Stored::Unclear(Unclear::Fraction)))
        };
        if let Some(&column) = self.columns.stock.iter().find(is_fraction) {
            return Err(format!("stock {} is not a whole number", shown(row.cell(column))));
        }
        let cells = self.columns.stock.iter().map(|&column| row.cell(column));
        let mut stocked = cells.filter(|cell| !cell.eq_ignore_ascii_case("not stocked"));
        stocked.try_fold(None, |sum, cell| Ok(Some(sum.unwrap_or(0) + cells::stock(cell)?)))
    }

    fn sku(&self, row: &Row) -> Result<Sku, String> {
        let part = |(column, cell)| match self.table.stored(row.line, column) {
            Some(Stored::Unclear(how)) => Err(format!(
                "the sheet stores SKU {} as {}; format the column as text, and type it again",
                shown(cell),
                how.cause()
            )),
            _ if cell.contains(',') && self.columns.platform.is_some_and(|it| it.sku_lists) => {
                Err(format!(
                    "several SKUs, {}, share one count; give each a row of its own",
                    shown(cell)
                ))
            }
            _ => cells::sku_part(cell),
        };
        let text = self.columns.sku_cells(row).map(part).collect::<Result<Vec<_>, _>>()?.join("-");
        if text.is_empty() {
            return Err(format!(
                "there is no SKU in column {}",
                self.columns.titles(&self.columns.sku)
            ));
        }
        // macOS may save "é" as two characters, which no typed order would match.
        cells::sku(&String::from_iter(text.nfc()))
    }

    fn note_spelling(&mut self, row: &Row, sku: &Sku) {
        let cells = || self.columns.sku_cells(row);
        if let Some((_, cell)) = cells().find(|(_, cell)| !unicode_normalization::is_nfc(cell)) {
            self.list.notes.add(
                Kind::Respelt,
                row.line,
                &format!("{} is stored as {}", shown(cell), shown(sku)),
            );
        } else if cells().any(|(column, _)| self.table.stored(row.line, column).is_some()) {
            self.note(Kind::Number, row);
        }
    }

    fn add_to_sums(&mut self, count: i64) {
        self.sums.iter_mut().for_each(|sum| *sum += i128::from(count));
    }

    fn check_total(&mut self, row: &Row) -> Result<(), String> {
        let sums = [self.sums[0], std::mem::take(&mut self.sums[1])];
        let adds_up = matches!(self.count(row), Ok(Some(total)) if sums.contains(&total.into()));
        // Past a bad row the sum is not known.
        if adds_up || !self.columns.has_count(row) || !self.list.bad_rows.is_empty() {
            return Ok(());
        }
        let total = shown(row.cell(self.columns.stock[0]));
        Err(format!(
            "this looks like a total of {total}, but the rows above add up to {}; delete it",
            sums[0]
        ))
    }

    fn note(&mut self, kind: Kind, row: &Row) {
        let name = self.columns.sku_cells(row).next().map(|(_, cell)| cell).or(row.filled().next());
        self.list.notes.add(kind, row.line, &shown(name.unwrap_or_default()));
    }

    /// What one location owes is taken from the others, so a count is judged only now.
    fn finish(self) -> StockList {
        let Reader { mut list, spoilt, .. } = self;
        list.items.retain_mut(|Item { line, sku, count, is_zeroed }| {
            let is_spoilt = spoilt.contains(sku);
            if is_spoilt || *count < 0 {
                list.notes.add(
                    if is_spoilt { Kind::BesideBadRow } else { Kind::Backordered },
                    *line,
                    &shown(sku),
                );
            }
            *is_zeroed |= *count < 0;
            *count = (*count).max(0);
            !is_spoilt
        });
        list
    }
}
