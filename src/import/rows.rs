//! A file as rows of trimmed cells, each with the line that an editor would show it on.

use std::{fs::File, io::Read, path::Path};

use anyhow::{Context, anyhow, ensure};
use unicode_normalization::UnicodeNormalization;

const MAX_FILE_MIB: u64 = 256;

pub fn read_text(path: &Path) -> anyhow::Result<String> {
    let limit = MAX_FILE_MIB << 20;
    let mut bytes = Vec::new();
    File::open(path)
        .and_then(|file| file.take(limit + 1).read_to_end(&mut bytes))
        .context("cannot read the file")?;
    ensure!(bytes.len() as u64 <= limit, "the file is over {MAX_FILE_MIB} MiB; split it");
    String::from_utf8(bytes).map_err(|error| {
        let line = 1 + line_ends(&error.as_bytes()[..error.utf8_error().valid_up_to()]);
        anyhow!("line {line} is not UTF-8 text; in a spreadsheet, save the list as \"CSV UTF-8\"")
    })
}

pub struct Row {
    pub line: usize,
    pub cells: Vec<String>,
    /// A quote was opened and not closed, so the rows after this one ended up inside its cell.
    pub runaway_quote: bool,
}

impl Row {
    pub fn cell(&self, column: usize) -> &str {
        self.cells.get(column).map_or("", String::as_str)
    }

    pub fn filled(&self) -> impl Iterator<Item = &str> {
        self.cells.iter().map(String::as_str).filter(|cell| !cell.is_empty())
    }
}

/// The rows that hold anything.
pub fn rows(text: &str, delimiter: u8) -> impl Iterator<Item = Row> {
    let mut reader = csv::ReaderBuilder::new()
        .has_headers(false)
        .flexible(true)
        .delimiter(delimiter)
        .from_reader(text.as_bytes());
    let mut record = csv::StringRecord::new();
    // The reader's own line count lags after CRLF and blank lines, and ignores a lone CR.
    let (mut line, mut counted_to, mut end) = (1, 0, 0);
    std::iter::from_fn(move || {
        let more = reader.read_record(&mut record);
        more.expect("ragged rows are allowed, and the text is UTF-8 in memory").then(|| {
            let start = std::mem::replace(&mut end, reader.position().byte() as usize);
            let raw = text[start..end].trim_start_matches(['\r', '\n']);
            line += line_ends(&text.as_bytes()[counted_to..end - raw.len()]);
            counted_to = end - raw.len();
            Row {
                line,
                // macOS may save "é" as two characters, which no typed order would match.
                cells: record.iter().map(|cell| trim(cell).nfc().collect()).collect(),
                runaway_quote: record.iter().any(|cell| ran_away(cell, raw)),
            }
        })
    })
    .filter(|row| row.filled().next().is_some())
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
