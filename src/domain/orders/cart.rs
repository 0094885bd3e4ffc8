//! The lines that a request asks for.

use std::collections::HashMap;

use crate::domain::{Quantity, Sku};

/// Lines with distinct SKUs, in the order that the SKUs first appeared.
#[derive(Clone, Debug)]
pub struct Cart(Vec<(Sku, i64)>);

impl Cart {
    pub const MAX_LINES: usize = 2000;

    pub fn single(sku: Sku, quantity: Quantity) -> Cart {
        Cart(vec![(sku, quantity.get())])
    }

    pub fn new(lines: Vec<(Sku, Quantity)>) -> Result<Cart, String> {
        if !(1..=Self::MAX_LINES).contains(&lines.len()) {
            return Err(format!("must have 1 to {} lines, not {}", Self::MAX_LINES, lines.len()));
        }
        let mut merged = Vec::with_capacity(lines.len());
        let mut places = HashMap::with_capacity(lines.len());
        for (sku, quantity) in lines {
            let place = *places.entry(sku.clone()).or_insert_with(|| {
                merged.push((sku, 0));
                merged.len() - 1
            });
            let (sku, total) = &mut merged[place];
            *total += quantity.get();
            if *total > Quantity::MAX.get() {
                let max = Quantity::MAX.get();
                return Err(format!("the quantity of `{sku}` adds up to more than {max}"));
            }
        }
        Ok(Cart(merged))
    }

    pub fn lines(&self) -> &[(Sku, i64)] {
        &self.0
    }

    pub(crate) fn skus(&self) -> impl Iterator<Item = &Sku> + Clone {
        self.0.iter().map(|(sku, _)| sku)
    }

    /// Whether it has these lines and no others, in any order.
    pub(crate) fn has_just<'a>(&self, lines: impl Iterator<Item = (&'a Sku, i64)>) -> bool {
        let mut lines = Vec::from_iter(lines.map(|(sku, quantity)| (sku.clone(), quantity)));
        lines.sort_unstable();
        lines == self.sorted()
    }

    /// The same for every arrangement of the same lines.
    pub(crate) fn sorted(&self) -> Vec<(Sku, i64)> {
        let mut lines = self.0.clone();
        lines.sort_unstable();
        lines
    }
}
