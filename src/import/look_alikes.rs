//! Finds SKUs that a person would take for one another.

use std::collections::HashMap;

use unicode_normalization::{UnicodeNormalization, char::is_combining_mark};

/// The first SKU of each look, by its place in a list.
#[derive(Default)]
pub struct LookAlikes(HashMap<Box<str>, usize>);

impl LookAlikes {
    /// Gives the place of an earlier one that looks the same.
    pub fn add(&mut self, sku: &str, place: usize) -> Option<usize> {
        Some(*self.0.entry(look(sku)).or_insert(place)).filter(|first| *first != place)
    }

    pub fn find(&self, sku: &str) -> Option<usize> {
        self.0.get(&look(sku)).copied()
    }
}

fn look(sku: &str) -> Box<str> {
    let seen = sku.nfkd().filter(|c| !c.is_whitespace() && !is_combining_mark(*c));
    seen.flat_map(char::to_lowercase).collect()
}
