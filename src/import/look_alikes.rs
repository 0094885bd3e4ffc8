//! Finds SKUs that a person would take for one another.

use std::collections::{HashMap, HashSet};

use unicode_normalization::{UnicodeNormalization, char::is_combining_mark};

use super::{
    catalogue::Catalogue,
    cells::is_digits,
    list::Item,
    notes::{Kind, Notes},
    rows::{is_invisible, shown},
};
use crate::domain::Sku;

pub fn note_within(items: &[Item], notes: &mut Notes) {
    let mut firsts = HashMap::new();
    for item in items {
        let first = *firsts.entry(look(&item.sku)).or_insert(item);
        if first.line != item.line {
            let pair = format!("{} looks like {}", shown(&item.sku), shown(&first.sku));
            notes.add(Kind::LookAlike, item.line, &format!("{pair} on line {}", first.line));
        }
    }
}

/// The stored SKUs that look like new ones, by their look.
pub struct Twins(HashMap<Box<str>, Sku>);

impl Twins {
    /// A stored SKU that is `listed` too is no twin, since the list tells the two apart.
    pub async fn find<C: Catalogue>(
        new: Vec<&Sku>,
        listed: &HashSet<&Sku>,
        catalogue: &C,
    ) -> Result<Twins, C::Error> {
        let looks: HashSet<_> = new.into_iter().map(|sku| look(sku)).collect();
        let mut twins = HashMap::new();
        if looks.is_empty() {
            return Ok(Twins(twins));
        }
        for archived in [true, false] {
            let mut page = catalogue.names_after("", archived).await?;
            while let Some(last) = page.last().cloned() {
                let unlisted = page.into_iter().filter(|stored| !listed.contains(stored));
                let with_looks = unlisted.map(|stored| (look(&stored), stored));
                twins.extend(with_looks.filter(|(look, _)| looks.contains(look)));
                page = catalogue.names_after(&last, archived).await?;
            }
        }
        Ok(Twins(twins))
    }

    pub fn of(&self, sku: &Sku) -> Option<&Sku> {
        if self.0.is_empty() { None } else { self.0.get(&look(sku)) }
    }
}

/// The same for two SKUs that differ only in case, spaces, accents, invisible characters or the
/// leading zeros that a spreadsheet drops from a number.
fn look(sku: &str) -> Box<str> {
    let is_seen = |c: &char| !c.is_whitespace() && !is_combining_mark(*c) && !is_invisible(*c);
    let look = String::from_iter(sku.nfkd().filter(is_seen).flat_map(char::to_lowercase));
    if is_digits(&look) { look.trim_start_matches('0').into() } else { look.into() }
}
