//! Finds SKUs that a person would take for one another.

use unicode_normalization::{UnicodeNormalization, char::is_combining_mark};

use super::{cells::is_digits, rows::is_invisible};

/// The same for two SKUs that differ only in case, spaces, accents, invisible characters or the
/// leading zeros that a spreadsheet drops from a number.
pub fn look(sku: &str) -> Box<str> {
    let is_seen = |c: &char| !c.is_whitespace() && !is_combining_mark(*c) && !is_invisible(*c);
    let look = String::from_iter(sku.nfkd().filter(is_seen).flat_map(char::to_lowercase));
    if is_digits(&look) { look.trim_start_matches('0').into() } else { look.into() }
}
