//! Some of a SKU's 64 segments.

use std::ops::{BitAnd, BitOr};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct SegmentSet(u64);

impl SegmentSet {
    pub const NONE: SegmentSet = SegmentSet(0);

    pub const fn only(segment: u8) -> SegmentSet {
        SegmentSet(1 << segment)
    }

    /// Segments 0 to `count - 1`.
    pub fn first(count: u8) -> SegmentSet {
        SegmentSet(u64::MAX.unbounded_shr(64 - u32::from(count)))
    }

    pub fn is_empty(self) -> bool {
        self == SegmentSet::NONE
    }

    pub fn contains(self, segment: u8) -> bool {
        !(self & SegmentSet::only(segment)).is_empty()
    }

    pub fn without(self, others: SegmentSet) -> SegmentSet {
        SegmentSet(self.0 & !others.0)
    }

    /// Lowest first.
    pub fn iter(mut self) -> impl Iterator<Item = u8> {
        std::iter::from_fn(move || {
            let lowest = (!self.is_empty()).then(|| self.0.trailing_zeros() as u8)?;
            self.0 &= self.0 - 1;
            Some(lowest)
        })
    }

    /// The member at `place`, counting round and round.
    pub fn pick(self, place: u32) -> Option<u8> {
        self.iter().nth(place.checked_rem(self.0.count_ones())? as usize)
    }
}

impl FromIterator<u8> for SegmentSet {
    fn from_iter<I: IntoIterator<Item = u8>>(segments: I) -> SegmentSet {
        segments.into_iter().map(SegmentSet::only).fold(SegmentSet::NONE, BitOr::bitor)
    }
}

impl BitAnd for SegmentSet {
    type Output = SegmentSet;

    fn bitand(self, other: SegmentSet) -> SegmentSet {
        SegmentSet(self.0 & other.0)
    }
}

impl BitOr for SegmentSet {
    type Output = SegmentSet;

    fn bitor(self, other: SegmentSet) -> SegmentSet {
        SegmentSet(self.0 | other.0)
    }
}
