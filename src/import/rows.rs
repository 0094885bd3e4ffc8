//! A file as rows of trimmed cells, each with the line that an editor would show it on.

use std::io::Read;

use anyhow::ensure;
use unicode_normalization::UnicodeNormalization;
use unicode_properties::{GeneralCategory, UnicodeGeneralCategory};

/// A cell costs far more memory than its delimiter, so a file's size alone is no bound.
const MAX_CELLS: usize = 1 << 14;
const MAX_ROW_MIB: u64 = 4;

#[derive(Clone, Copy)]
pub struct Dialect {
    pub delimiter: u8,
    /// Whether a delimiter or a line's end between quotes is part of the cell.
    pub has_quoting: bool,
}

pub struct FileRow {
    pub line: usize,
    pub cells: Vec<String>,
    /// The columns that invisible characters were taken out of.
    pub had_invisible: Vec<usize>,
    /// A quote was opened and not closed, so this many more lines ended up inside its cell.
    pub swallowed_lines: Option<usize>,
    /// It was not read to its end, and is the last that is read.
    is_too_long: bool,
}

impl FileRow {
    fn new(line: usize, record: &csv::ByteRecord, raw: &str, dialect: Dialect) -> FileRow {
        let mut cells = Vec::new();
        let mut had_invisible = Vec::new();
        let mut swallowed_lines = None;
        for mut cell in record.iter().take(MAX_CELLS).map(String::from_utf8_lossy) {
            if ran_away(&cell, raw) {
                swallowed_lines = Some(line_ends(raw.trim_end().as_bytes()));
            }
            if cell.contains(is_invisible) {
                cell = cell.replace(is_invisible, "").into();
                had_invisible.push(cells.len());
            }
            cells.push(trim(&cell, dialect));
        }
        FileRow { line, cells, had_invisible, swallowed_lines, is_too_long: false }
    }

    pub fn check_length(&self) -> anyhow::Result<()> {
        ensure!(
            !self.is_too_long,
            "line {} has over {MAX_CELLS} cells or {MAX_ROW_MIB} MiB; is a quote (\") left open?",
            self.line
        );
        Ok(())
    }

    pub fn cell(&self, column: usize) -> &str {
        self.cells.get(column).map_or("", String::as_str)
    }

    pub fn filled(&self) -> impl Iterator<Item = &str> {
        self.cells.iter().map(String::as_str).filter(|cell| !cell.is_empty())
    }

    /// Its cells as headers.
    pub fn names(&self) -> Vec<String> {
        self.cells.iter().map(|cell| plain(cell)).collect()
    }
}

/// A name's letters and digits. One that asks a question, as "In stock?" does, heads a yes or no.
pub fn plain(name: &str) -> String {
    let letters = name.nfc().filter(|c| c.is_alphanumeric()).flat_map(char::to_lowercase);
    letters.chain(name.ends_with('?').then_some('?')).collect()
}

/// The rows that hold anything.
pub fn rows(text: &str, dialect: Dialect) -> impl Iterator<Item = FileRow> {
    let mut reader = csv::ReaderBuilder::new()
        .has_headers(false)
        .flexible(true)
        .delimiter(dialect.delimiter)
        .quoting(dialect.has_quoting)
        .from_reader(text.as_bytes().take(0));
    let mut record = csv::ByteRecord::new();
    // The reader's own line count lags after CRLF and blank lines, and ignores a lone CR.
    let mut line = 1;
    let mut counted_to = 0;
    let mut end = 0;
    std::iter::from_fn(move || {
        reader.get_mut().set_limit(MAX_ROW_MIB << 20);
        let more = reader.read_byte_record(&mut record).expect("ragged rows are allowed");
        let is_cut_short = reader.get_ref().limit() == 0;
        (more || is_cut_short).then(|| {
            let start = end;
            end = text.floor_char_boundary(reader.position().byte() as usize);
            let raw = text[start..end].trim_start_matches(['\r', '\n']);
            line += line_ends(&text.as_bytes()[counted_to..end - raw.len()]);
            counted_to = end - raw.len();
            let is_too_long = is_cut_short || record.len() > MAX_CELLS;
            FileRow { is_too_long, ..FileRow::new(line, &record, raw, dialect) }
        })
    })
    .scan(false, |is_over, row| (!std::mem::replace(is_over, row.is_too_long)).then_some(row))
    .filter(|row| row.is_too_long || row.filled().next().is_some())
}

fn line_ends(bytes: &[u8]) -> usize {
    let ends_line = |&(at, &byte): &(usize, &u8)| {
        byte == b'\n' || byte == b'\r' && bytes.get(at + 1) != Some(&b'\n')
    };
    bytes.iter().enumerate().filter(ends_line).count()
}

/// The reader forgives bad quoting, so a cell that spans lines is checked against its source.
fn ran_away(cell: &str, raw: &str) -> bool {
    cell.contains(['\r', '\n']) && !raw.contains(&format!("\"{}\"", cell.replace('"', "\"\"")))
}

/// Such as the marks of writing direction, which come along when text is copied.
pub fn is_invisible(c: char) -> bool {
    !c.is_ascii() && c.general_category() == GeneralCategory::Format
}

fn trim(cell: &str, dialect: Dialect) -> String {
    let trimmed = cell.trim();
    // After `, ` too, the reader takes a cell's quotes for part of its text.
    let kept_its_quotes = cell.starts_with(' ') || !dialect.has_quoting;
    match trimmed.strip_prefix('"').and_then(|rest| rest.strip_suffix('"')) {
        Some(quoted) if kept_its_quotes => quoted.trim().replace("\"\"", "\""),
        _ => trimmed.to_owned(),
    }
}

/// A cell as it is shown in a message: quoted, escaped and short.
pub fn shown(cell: &str) -> String {
    match cell.char_indices().nth(60) {
        Some((cut, _)) => format!("{:?}...", &cell[..cut]),
        None => format!("{cell:?}"),
    }
}
