//! An entry as its events show it.

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use crate::domain::{Buyer, Choice, Entry, EntryId, OrderId, Reference, SaleName, Sku, Weight};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct EventEntry {
    pub entry_id: EntryId,
    pub sale: SaleName,
    /// Null once erased.
    #[schema(required)]
    pub buyer: Option<Buyer>,
    pub sku: Sku,
    pub quantity: i64,
    /// Left out unless it has several.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub choices: Option<Vec<Choice>>,
    /// Left out if it is 1.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub weight: Option<Weight>,
    #[schema(required)]
    pub reference: Option<Reference>,
    #[schema(required)]
    pub order_id: Option<OrderId>,
}

impl From<&Entry> for EventEntry {
    fn from(entry: &Entry) -> EventEntry {
        let Entry { id, sale, buyer, sku, quantity, reference, order_id, .. } = entry.clone();
        let choices = entry.choices.if_several().map(Vec::from);
        let weight = Some(entry.weight).filter(|weight| *weight != Weight::MIN);
        EventEntry {
            entry_id: id,
            sale,
            buyer,
            sku,
            quantity,
            choices,
            weight,
            reference,
            order_id,
        }
    }
}
