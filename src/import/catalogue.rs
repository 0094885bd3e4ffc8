//! What an import asks of the service: over HTTP for the command, and from within for the route.

use super::terms::{Count, ImportTerms, Outcome};
use crate::domain::Sku;

/// `preview` and `load` take up to `MAX_ITEMS` counts, and give an outcome for each.
pub trait Catalogue {
    type Error;

    /// In order. An empty page is the end.
    async fn names_after(&self, sku: &str, archived: bool) -> Result<Vec<Sku>, Self::Error>;
    async fn preview(
        &self,
        terms: &ImportTerms,
        counts: &[Count],
    ) -> Result<Vec<Outcome>, Self::Error>;
    async fn load(
        &self,
        terms: &ImportTerms,
        counts: &[Count],
    ) -> Result<Vec<Outcome>, Self::Error>;
}
