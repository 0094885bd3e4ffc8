//! However often its prunes were cut off, the past is gone, and what it sold is carried forward once.

use serde_json::json;

use super::{Breach::Unbalanced, Checker};
use crate::chaos::past::BUYERS;

impl Checker<'_> {
    pub(super) fn the_past_is_carried_forward(&mut self) {
        let Some(stored) = &self.books.past else { return };
        let end =
            json!({"orders": 0, "sold": BUYERS, "carried": BUYERS, "buyers_at_limit": BUYERS});
        self.require(*stored == end, Unbalanced, "what the prunes have left", stored);
    }
}
