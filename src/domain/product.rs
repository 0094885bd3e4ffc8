//! A SKU as it is stored: its terms, and its counts by segment.

use serde::{Deserialize, Serialize};

use super::{Counts, SaleName, SegmentSet, Sku, Supply, Version};

/// What one unit of a bundle takes of another SKU.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, utoipa::ToSchema)]
pub struct Part {
    pub sku: Sku,
    pub quantity: i64,
}

/// What sets a SKU apart from a plain one. Its first three are fixed at its creation.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct SkuTerms {
    /// A SKU with any is a bundle. A part has none itself.
    pub uses: Vec<Part>,
    /// If not, only its parts bound it, and its own `stock` and supply stay 0.
    pub capped: bool,
    pub counts_as: i64,
    pub archived: bool,
    /// The sales that have ever had a bundle with this part, whose pages and waitlists its changes touch.
    pub shown_in: Vec<SaleName>,
}

impl Default for SkuTerms {
    fn default() -> SkuTerms {
        let (uses, shown_in) = Default::default();
        SkuTerms { uses, capped: true, counts_as: 1, archived: false, shown_in }
    }
}

impl SkuTerms {
    pub const MAX_PARTS: usize = 16;

    pub fn is_plain(&self) -> bool {
        *self == SkuTerms::default()
    }
}

#[derive(Clone, Copy, Debug, Default)]
pub struct Segment {
    pub counts: Counts,
    pub version: Version,
}

#[derive(Clone, Debug)]
pub struct Product {
    pub sale: Option<SaleName>,
    pub terms: SkuTerms,
    pub supplied: i64,
    /// How many of `rows` are in use. The rest are empty, and kept for their versions.
    pub segments: u8,
    pub rows: Vec<Segment>,
}

impl Product {
    /// Its own sale, and those that have or had a bundle of it.
    pub fn sales(&self) -> impl Iterator<Item = &SaleName> {
        self.sale.iter().chain(&self.terms.shown_in)
    }

    pub(super) fn counts(&self) -> Counts {
        self.rows.iter().fold(Counts::default(), |sum, row| sum + row.counts)
    }

    pub(super) fn supply(&self) -> Supply {
        let Counts { stock, shortfall, .. } = self.counts();
        Supply { stock, supplied: self.supplied, shortfall }
    }

    pub(super) fn in_use(&self) -> SegmentSet {
        SegmentSet::first(self.segments)
    }

    /// What `change` comes to on its own rows.
    pub(super) fn own(&self, change: Counts) -> Counts {
        if self.terms.capped { change } else { Counts { stock: 0, ..change } }
    }

    /// The segments that could each take `change` alone, with no count falling below zero.
    pub(super) fn able_to(&self, change: Counts) -> SegmentSet {
        let able =
            |segment: &u8| !(self.rows[usize::from(*segment)].counts + change).has_negative();
        self.in_use().iter().filter(able).collect()
    }

    /// Shares the stock evenly among the segments in use. Of the other counts, only the sums mean anything.
    pub(super) fn spread(&mut self, total: Counts) {
        let segments = i64::from(self.segments);
        self.rows.resize(self.rows.len().max(self.segments.into()), Segment::default());
        for (segment, row) in (0..).zip(&mut self.rows) {
            let share = total.stock / segments + i64::from(segment < total.stock % segments);
            row.counts = match segment {
                0 => Counts { stock: share, ..total },
                _ if segment < segments => Counts { stock: share, ..Counts::default() },
                _ => Counts::default(),
            };
        }
    }
}
