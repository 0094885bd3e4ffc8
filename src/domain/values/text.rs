//! Users' text, checked once at the edge.

use std::{fmt, ops::Deref, str::FromStr, sync::Arc};

use serde::{Deserialize, Deserializer, Serialize, de};
use sqlx::postgres::{PgHasArrayType, PgTypeInfo};

pub const MAX_NAME_CHARS: usize = 128;
pub const MAX_REASON_CHARS: usize = 1000;

#[derive(Debug, PartialEq, thiserror::Error)]
pub enum BadText {
    #[error("must be 1 to {0} characters")]
    Length(usize),
    #[error("must not contain control characters")]
    Control,
    #[error("must not be just one or two dots, which browsers and proxies drop from an address")]
    Dots,
}

pub(crate) fn check(text: &str, max_chars: usize) -> Result<(), BadText> {
    if text.is_empty() || text.chars().nth(max_chars).is_some() {
        Err(BadText::Length(max_chars))
    } else if text.chars().any(char::is_control) {
        Err(BadText::Control)
    } else {
        Ok(())
    }
}

/// For the name of something new. One that is stored already is still served.
pub fn check_fits_in_path(name: &str) -> Result<(), BadText> {
    if matches!(name, "." | "..") { Err(BadText::Dots) } else { Ok(()) }
}

/// Shops send numeric SKUs and customer ids as JSON integers, which stand for their digits.
pub(crate) struct TextOrInteger(pub usize);

impl de::Visitor<'_> for TextOrInteger {
    type Value = Arc<str>;

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("a string, or an integer of at most 64 bits")
    }

    fn visit_str<E: de::Error>(self, text: &str) -> Result<Self::Value, E> {
        check(text, self.0).map_err(E::custom)?;
        Ok(text.into())
    }

    fn visit_u64<E: de::Error>(self, number: u64) -> Result<Self::Value, E> {
        Ok(number.to_string().into())
    }

    fn visit_i64<E: de::Error>(self, number: i64) -> Result<Self::Value, E> {
        Ok(number.to_string().into())
    }
}

macro_rules! text {
    ($name:ident, $max_chars:expr) => {
        #[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, sqlx::Type)]
        #[sqlx(transparent, no_pg_array)]
        pub struct $name(Arc<str>);

        impl $name {
            pub const MAX_CHARS: usize = $max_chars;
        }

        impl FromStr for $name {
            type Err = BadText;

            fn from_str(text: &str) -> Result<Self, BadText> {
                check(text, Self::MAX_CHARS).map(|()| Self(text.into()))
            }
        }

        impl<'de> Deserialize<'de> for $name {
            fn deserialize<D: Deserializer<'de>>(input: D) -> Result<Self, D::Error> {
                input.deserialize_any(TextOrInteger(Self::MAX_CHARS)).map(Self)
            }
        }

        impl PgHasArrayType for $name {
            fn array_type_info() -> PgTypeInfo {
                String::array_type_info()
            }
        }

        impl Deref for $name {
            type Target = str;

            fn deref(&self) -> &str {
                &self.0
            }
        }

        impl fmt::Display for $name {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                self.0.fmt(f)
            }
        }
    };
}

text!(Sku, MAX_NAME_CHARS);
text!(SaleName, MAX_NAME_CHARS);
text!(AllocationName, MAX_NAME_CHARS);
text!(Buyer, MAX_NAME_CHARS);
text!(Reference, MAX_NAME_CHARS);
text!(Actor, MAX_NAME_CHARS);
text!(WebhookName, MAX_NAME_CHARS);
text!(Reason, MAX_REASON_CHARS);
text!(PublicValue, MAX_REASON_CHARS);
