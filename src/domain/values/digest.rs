//! Idempotency keys. They are stored as 128-bit digests, so their index has one width.

use std::sync::Arc;

use serde::{Deserialize, Deserializer};
use sha2::{Digest as _, Sha256};
use uuid::Uuid;

use super::text::{self, BadText};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, sqlx::Type)]
#[sqlx(transparent)]
pub struct Digest(Uuid);

impl Digest {
    /// Stored keys and fingerprints rest on this encoding: it cannot change.
    pub(crate) fn of<'a>(parts: impl IntoIterator<Item = &'a str>) -> Digest {
        let mut hash = Sha256::new();
        for part in parts {
            // No part holds a control character, so two lists never run together alike.
            hash.update(part);
            hash.update([0]);
        }
        let hash = hash.finalize();
        Digest(Uuid::from_bytes(std::array::from_fn(|i| hash[i])))
    }

    /// The key of one SKU's share of a delivery.
    pub fn of_delivery(id: &str, sku: &str) -> Digest {
        Digest::of(["import", id, sku])
    }
}

#[derive(Clone, Debug, serde::Serialize)]
pub struct IdempotencyKey(Arc<str>);

impl<'de> Deserialize<'de> for IdempotencyKey {
    fn deserialize<D: Deserializer<'de>>(input: D) -> Result<Self, D::Error> {
        let text = input.deserialize_any(text::TextOrInteger(Self::MAX_CHARS))?;
        Self::new(&text).map_err(serde::de::Error::custom)
    }
}

impl std::ops::Deref for IdempotencyKey {
    type Target = str;

    fn deref(&self) -> &str {
        &self.0
    }
}

impl IdempotencyKey {
    pub const MAX_CHARS: usize = 255;

    /// Reads it as a header is read, so that one text is one key in a header and in a body.
    pub fn new(text: &str) -> Result<Self, BadText> {
        let text = text.trim_matches(' ');
        // The quoted form is an RFC 8941 string, whose two escapes are also JSON's.
        let quoted = text.starts_with('"').then(|| serde_json::from_str(text).ok()).flatten();
        let text: String = quoted.unwrap_or_else(|| text.into());
        text::check(&text, Self::MAX_CHARS).map(|()| Self(text.into()))
    }

    /// A key of its own for each `scope`. No key that is sent can equal it, since none holds a
    /// control character. Stored keys rest on this form: it cannot change.
    pub fn within(&self, scope: impl std::fmt::Display) -> Self {
        Self(format!("{scope}\u{1f}{}", self.0).into())
    }

    // Each kind of request has keys of its own, so that a cart's id can key its return too.

    pub fn for_order(self) -> Digest {
        Digest::of(["order", &self.0])
    }

    pub fn for_return(self) -> Digest {
        Digest::of(["return", &self.0])
    }

    pub fn for_amendment(self) -> Digest {
        Digest::of(["amendment", &self.0])
    }

    pub fn for_exchange(self) -> Digest {
        Digest::of(["exchange", &self.0])
    }

    pub fn for_allocation(self) -> Digest {
        Digest::of(["allocation", &self.0])
    }

    pub fn for_adjustment(self) -> Digest {
        Digest::of(["adjustment", &self.0])
    }
}
