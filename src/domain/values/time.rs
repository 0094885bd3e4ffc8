//! A moment, to the microsecond, as Postgres stores it.

use std::{fmt, str::FromStr};

use serde::{Deserialize, Deserializer, Serialize, Serializer, de};
use time::{Duration, OffsetDateTime, UtcOffset, format_description::well_known::Rfc3339};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, sqlx::Type)]
#[sqlx(transparent)]
pub struct Time(OffsetDateTime);

impl Time {
    pub const EPOCH: Time = Time(OffsetDateTime::UNIX_EPOCH);

    pub fn micros(self) -> i64 {
        self.0.unix_timestamp() * 1_000_000 + i64::from(self.0.microsecond())
    }

    pub fn plus_micros(self, micros: i64) -> Time {
        Time(self.0.saturating_add(Duration::microseconds(micros)))
    }

    pub fn plus_seconds(self, seconds: i64) -> Time {
        self.plus_micros(seconds * 1_000_000)
    }
}

impl FromStr for Time {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Time, Self::Err> {
        let time = OffsetDateTime::parse(text, &Rfc3339)
            .map_err(|_| "must be an RFC 3339 time with an offset, as in 2030-01-31T09:00:00Z")?;
        time.checked_to_offset(UtcOffset::UTC)
            .filter(|utc| utc.year() >= 0)
            .and_then(|utc| utc.replace_microsecond(utc.microsecond()).ok())
            .map(Time)
            .ok_or("must fall in the years 0000 to 9999, in UTC")
    }
}

impl fmt::Display for Time {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0.format(&Rfc3339).map_err(|_| fmt::Error)?)
    }
}

impl Serialize for Time {
    fn serialize<S: Serializer>(&self, output: S) -> Result<S::Ok, S::Error> {
        time::serde::rfc3339::serialize(&self.0, output)
    }
}

impl<'de> Deserialize<'de> for Time {
    fn deserialize<D: Deserializer<'de>>(input: D) -> Result<Time, D::Error> {
        String::deserialize(input)?.parse().map_err(de::Error::custom)
    }
}
