//! Reads an `.xlsx` file's sheets as tables.

use std::io::Cursor;

use anyhow::{Context, ensure};
use calamine::{DataRef, Reader, SheetType, SheetVisible, Xlsx};

use super::{
    archive::{Archive, DAMAGED, too_large},
    table::{Stored, Table, Unclear},
};

/// Excel's own, so no real sheet has a cell past them.
const MAX_ROWS: u32 = 1 << 20;
const MAX_COLUMNS: u32 = 1 << 14;
const MAX_PADDED_DIGITS: usize = 64;

pub struct Workbook<'a> {
    xlsx: Xlsx<Cursor<&'a [u8]>>,
    archive: Archive,
    max_mib: u64,
    /// Of all the sheets so far, since many may name one part, and many cells one long text.
    bytes_read: u64,
    bytes_written: u64,
}

impl<'a> Workbook<'a> {
    pub fn open(bytes: &'a [u8], max_mib: u64) -> anyhow::Result<Workbook<'a>> {
        let archive = Archive::check(bytes, max_mib)?;
        let xlsx = Xlsx::new(Cursor::new(bytes)).context(DAMAGED)?;
        Ok(Workbook { xlsx, archive, max_mib, bytes_read: 0, bytes_written: 0 })
    }

    pub fn visible_sheets(&self) -> Vec<String> {
        let sheets = self.xlsx.sheets_metadata().iter();
        let visible = sheets
            .filter(|it| it.typ == SheetType::WorkSheet && it.visible == SheetVisible::Visible);
        visible.map(|sheet| sheet.name.clone()).collect()
    }

    /// Each row is a line, so that a line's number is its row's.
    pub fn table(&mut self, sheet: &str) -> anyhow::Result<Table> {
        let max_bytes = self.max_mib << 20;
        let part = self.archive.sheet(sheet).context(DAMAGED)?;
        self.bytes_read += part.bytes;
        ensure!(self.bytes_read <= max_bytes, too_large(self.max_mib));
        let mut cells = self.xlsx.worksheet_cells_reader(sheet).context(DAMAGED)?;
        let mut text = String::new();
        let mut stored = Vec::new();
        let mut reached = None;
        while let Some((cell, style)) = cells.next_cell_with_style_id().context(DAMAGED)? {
            let format = cells.styles().get(style).and_then(|style| style.number_format.as_ref());
            let (value, how) =
                written(cell.get_value(), format.map_or("General", |it| &it.format_code));
            let place @ (row, column) = cell.get_position();
            if value.is_empty() {
                continue;
            }
            ensure!(reached < Some(place) && row < MAX_ROWS && column < MAX_COLUMNS, DAMAGED);
            let (last_row, last_column) = reached.replace(place).unwrap_or_default();
            text += &"\n".repeat((row - last_row) as usize);
            text += &"\t".repeat((column - if row == last_row { last_column } else { 0 }) as usize);
            text += &format!("\"{}\"", value.replace('"', "\"\"").replace(['\r', '\n'], "\t"));
            stored.extend(how.map(|how| ((row + 1, column as u16), how)));
            ensure!(self.bytes_written + text.len() as u64 <= max_bytes, too_large(self.max_mib));
        }
        self.bytes_written += text.len() as u64;
        Ok(Table { text, is_sheet: true, stored, hidden: part.hidden_rows.clone() })
    }
}

fn written(value: &DataRef, format: &str) -> (String, Option<Stored>) {
    match value {
        DataRef::Empty => (String::new(), None),
        DataRef::String(text) => (text.clone(), None),
        DataRef::SharedString(text) => (text.to_string(), None),
        DataRef::Bool(is) => (is.to_string(), None),
        DataRef::Error(error) => (error.to_string(), None),
        DataRef::Int(number) => number_as_shown(*number as f64, format),
        DataRef::Float(number) => number_as_shown(*number, format),
        DataRef::DateTime(_) | DataRef::DateTimeIso(_) | DataRef::DurationIso(_) => {
            ("a date".into(), Some(Stored::Unclear(Unclear::Date)))
        }
    }
}

/// A format of zeros alone, as in `00000`, is how a sheet keeps the leading zeros of a code.
fn number_as_shown(number: f64, format: &str) -> (String, Option<Stored>) {
    let unclear = match number {
        _ if number.fract() != 0.0 => Unclear::Fraction,
        _ if number.abs() >= 1e15 => Unclear::TooLong,
        _ if format.len() <= MAX_PADDED_DIGITS && format.bytes().all(|byte| byte == b'0') => {
            return (format!("{number:0width$}", width = format.len()), None);
        }
        _ if format.eq_ignore_ascii_case("general") || format == "@" => {
            return (number.to_string(), Some(Stored::Digits));
        }
        _ => Unclear::Formatted,
    };
    (number.to_string(), Some(Stored::Unclear(unclear)))
}
