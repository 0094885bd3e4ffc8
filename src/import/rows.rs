//! A file as rows of trimmed cells, each with the line that an editor would show it on.

use std::io::Read;

use anyhow::ensure;
use unicode_normalization::UnicodeNormalization;

/// A cell costs far more memory than its delimiter, so a file's size alone is no bound.
const MAX_CELLS: usize = 1 << 14;
const MAX_ROW_MIB: u64 = 4;

pub struct Row {
    pub line: usize,
    pub cells: Vec<String>,
    /// A quote was opened and not closed, so the rows after this one ended up inside its cell.
    pub runaway_quote: bool,
    /// It was not read to its end, and is the last that is read.
    is_too_long: bool,
}

impl Row {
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
pub fn rows(text: &str, delimiter: u8) -> impl Iterator<Item = Row> {
    let mut reader = csv::ReaderBuilder::new()
        .has_headers(false)
        .flexible(true)
        .delimiter(delimiter)
        .from_reader(text.as_bytes().take(0));
    let mut record = csv::ByteRecord::new();
    // The reader's own line count lags after CRLF and blank lines, and ignores a lone CR.
    let (mut line, mut counted_to, mut end) = (1, 0, 0);
    std::iter::from_fn(move || {
        reader.get_mut().set_limit(MAX_ROW_MIB << 20);
        let more = reader.read_byte_record(&mut record).expect("ragged rows are allowed");
        let is_cut_short = reader.get_ref().limit() == 0;
        (more || is_cut_short).then(|| {
            let start = std::mem::replace(
                &mut end,
                text.floor_char_boundary(reader.position().byte() as usize),
            );
            let raw = text[start..end].trim_start_matches(['\r', '\n']);
            line += line_ends(&text.as_bytes()[counted_to..end - raw.len()]);
            counted_to = end - raw.len();
            let cells = || record.iter().take(MAX_CELLS).map(String::from_utf8_lossy);
            Row {
                line,
                cells: cells().map(|cell| trim(&cell)).collect(),
                runaway_quote: cells().any(|cell| ran_away(&cell, raw)),
                is_too_long: is_cut_short || record.len() > MAX_CELLS,
            }
        })
    })
    .scan(false, |is_over, row| (!std::mem::replace(is_over, row.is_too_long)).then_some(row))
    .filter(|row| row.is_too_long || row.filled().next().is_some())
}

pub fn line_ends(bytes: &[u8]) -> usize {
    let ends_line = |&(at, &byte): &(usize, &u8)| {
        byte == b'\n' || byte == b'\r' && bytes.get(at + 1) != Some(&b'\n')
    };
    bytes.iter().enumerate().filter(ends_line).count()
}

/// The reader forgives bad quoting, so a cell that spans lines is checked against its source.
fn ran_away(cell: &str, raw: &str) -> bool {
    cell.contains(['\r', '\n']) && !raw.contains(&format!("\"{}\"", cell.replace('"', "\"\"")))
}

fn trim(cell: &str) -> String {
    let unseen = |c: char| c.is_whitespace() || matches!(c, '\u{200b}'..='\u{200f}' | '\u{feff}');
    let trimmed = cell.trim_matches(unseen);
    // After `, ` the reader takes a cell's quotes for part of its text.
    match trimmed.strip_prefix('"').and_then(|rest| rest.strip_suffix('"')) {
        Some(quoted) if cell.starts_with(' ') => quoted.trim_matches(unseen).replace("\"\"", "\""),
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
