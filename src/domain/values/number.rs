//! Users' numbers, checked once at the edge.

use std::{fmt, ops::RangeInclusive};

use serde::{Deserialize, Deserializer, de};

const MAX_UNITS: i64 = 1_000_000_000_000;

struct Whole(RangeInclusive<i64>);

impl de::Visitor<'_> for Whole {
    type Value = i64;

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "a whole number from {} to {}", self.0.start(), self.0.end())
    }

    fn visit_i64<E: de::Error>(self, number: i64) -> Result<i64, E> {
        if self.0.contains(&number) {
            Ok(number)
        } else {
            Err(E::invalid_value(de::Unexpected::Signed(number), &self))
        }
    }

    fn visit_u64<E: de::Error>(self, number: u64) -> Result<i64, E> {
        match i64::try_from(number) {
            Ok(number) => self.visit_i64(number),
            Err(_) => Err(E::invalid_value(de::Unexpected::Unsigned(number), &self)),
        }
    }

    // JSON has one kind of number, and some encoders write two as 2.0.
    fn visit_f64<E: de::Error>(self, number: f64) -> Result<i64, E> {
        if number.fract() == 0.0 && self.0.contains(&(number as i64)) {
            Ok(number as i64)
        } else {
            Err(E::invalid_value(de::Unexpected::Float(number), &self))
        }
    }
}

macro_rules! number {
    ($name:ident, $min:expr, $max:expr) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize, sqlx::Type)]
        #[sqlx(transparent)]
        pub struct $name(pub(in crate::domain) i64);

        impl $name {
            pub const MIN: Self = Self($min);
            pub const MAX: Self = Self($max);

            pub fn new(number: i64) -> Option<Self> {
                ($min..=$max).contains(&number).then_some(Self(number))
            }

            pub const fn get(self) -> i64 {
                self.0
            }
        }

        impl<'de> Deserialize<'de> for $name {
            fn deserialize<D: Deserializer<'de>>(input: D) -> Result<Self, D::Error> {
                input.deserialize_any(Whole($min..=$max)).map(Self)
            }
        }
    };
}

number!(Quantity, 1, 1_000_000);
number!(Remainder, 0, 1_000_000);
number!(Units, 0, MAX_UNITS);
number!(Delta, -MAX_UNITS, MAX_UNITS);
number!(BuyerLimit, 1, MAX_UNITS);
number!(CountsAs, 0, 1000);
number!(Segments, 1, 64);
number!(HoldSeconds, 1, 24 * 60 * 60);
number!(MaxOffers, 1, 1_000_000_000);
number!(SaveSeconds, 0, 24 * 60 * 60);
number!(Weight, 1, 100);
