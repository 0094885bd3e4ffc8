//! Bodies, mostly JSON, bounded in size, in time, and in what all of them together may hold in memory.

use std::{
    fmt,
    marker::PhantomData,
    sync::{
        Arc,
        atomic::{AtomicBool, Ordering},
    },
    time::Duration,
};

use axum::{
    body::HttpBody,
    extract::{FromRequest, Request},
    http::{HeaderMap, header},
};
use futures_util::StreamExt;
use serde::{
    Deserialize, Deserializer,
    de::{self, DeserializeOwned, IgnoredAny, value::MapAccessDeserializer},
};
use tokio::{sync::Semaphore, time::timeout};

use crate::http::{Caller, Code, Problem, access::ShopsFields};

const MAX_MIB: u64 = 1;
/// An ordinary order is smaller, so a flood of large bodies cannot shut it out.
const FREE_BYTES: usize = 4096;
static SHARED_BYTES: Semaphore = Semaphore::const_new(64 << 20);

/// The server adds it to every request that has a body.
#[derive(Clone)]
pub struct BodyWatch {
    timeout: Duration,
    is_read: Arc<AtomicBool>,
}

impl BodyWatch {
    /// `timeout` is how long the body may take to arrive.
    pub fn new(timeout: Duration) -> BodyWatch {
        BodyWatch { timeout, is_read: Arc::default() }
    }

    /// Whether a handler has taken all of it.
    pub fn is_read(&self) -> bool {
        self.is_read.load(Ordering::Relaxed)
    }
}

pub struct JsonBody<T>(pub T);

/// No body at all means `{}`.
pub struct OptionalBody<T>(pub T);

impl<T: DeserializeOwned, S: Sync> FromRequest<S> for JsonBody<T> {
    type Rejection = Problem;

    async fn from_request(request: Request, _: &S) -> Result<Self, Problem> {
        read(request, b"").await.map(JsonBody)
    }
}

impl<T: DeserializeOwned, S: Sync> FromRequest<S> for OptionalBody<T> {
    type Rejection = Problem;

    async fn from_request(request: Request, _: &S) -> Result<Self, Problem> {
        read(request, b"{}").await.map(OptionalBody)
    }
}

async fn read<T: DeserializeOwned>(request: Request, if_empty: &[u8]) -> Result<T, Problem> {
    let json = is_json(request.headers());
    let has_pass = request.extensions().get::<Caller>().is_some_and(|it| it.pass.is_some());
    // Strangers get no share of the memory, and no cart wide enough to slow a round.
    let max_bytes = if has_pass { FREE_BYTES as u64 } else { MAX_MIB << 20 };
    let bytes = collect(request, max_bytes).await?;
    if bytes.trim_ascii().is_empty() {
        parse(if_empty)
    } else if json {
        if has_pass {
            parse::<ShopsFields>(&bytes)?.refuse_any()?;
        }
        parse(&bytes)
    } else {
        Err(Problem::new(
            Code::UnsupportedMediaType,
            "send the body as `Content-Type: application/json`",
        ))
    }
}

pub async fn bytes_of(request: Request, max_mib: u64) -> Result<Vec<u8>, Problem> {
    collect(request, max_mib << 20).await
}

async fn collect(mut request: Request, max_bytes: u64) -> Result<Vec<u8>, Problem> {
    let Some(watch) = request.extensions_mut().remove::<BodyWatch>() else { return Ok(Vec::new()) };
    let check = |bytes: u64| if bytes > max_bytes { Err(too_large(max_bytes)) } else { Ok(()) };
    check(request.body().size_hint().lower())?;
    let malformed = |detail: &str| Problem::new(Code::MalformedRequest, detail);
    let mut chunks = request.into_body().into_data_stream();
    let mut bytes = Vec::new();
    let mut shares = Vec::new();
    let reading = async {
        while let Some(chunk) = chunks.next().await {
            let chunk = chunk.map_err(|_| malformed("the body was cut short"))?;
            check((bytes.len() + chunk.len()) as u64)?;
            let before = bytes.capacity();
            bytes.extend_from_slice(&chunk);
            if bytes.capacity() > before.max(FREE_BYTES) {
                let share = SHARED_BYTES.try_acquire_many((bytes.capacity() - before) as u32);
                shares.push(share.map_err(|_| Code::Overloaded)?);
            }
        }
        Ok::<_, Problem>(())
    };
    timeout(watch.timeout, reading)
        .await
        .map_err(|_| malformed("the body did not arrive in time"))??;
    watch.is_read.store(true, Ordering::Relaxed);
    Ok(bytes)
}

fn too_large(max_bytes: u64) -> Problem {
    let limit = match max_bytes >> 20 {
        0 => format!("{} KiB", max_bytes >> 10),
        mib => format!("{mib} MiB"),
    };
    Problem::new(Code::TooLarge, format!("the body is larger than {limit}"))
}

fn is_json(headers: &HeaderMap) -> bool {
    let value = headers.get(header::CONTENT_TYPE).and_then(|value| value.to_str().ok());
    let essence = value.and_then(|value| value.split(';').next()).unwrap_or_default().trim();
    ["application/json", "application/merge-patch+json"]
        .iter()
        .any(|json| essence.eq_ignore_ascii_case(json))
}

fn parse<T: DeserializeOwned>(bytes: &[u8]) -> Result<T, Problem> {
    let text = str::from_utf8(bytes).map_err(not_json)?;
    // Windows editors put a byte order mark before a file that is then sent with `curl -d @`.
    parse_part(text.trim_start_matches('\u{feff}'), "the body")
}

/// A problem calls the object as a whole by `name`.
pub fn parse_part<T: DeserializeOwned>(text: &str, name: &str) -> Result<T, Problem> {
    if let Ok(Object(value)) = serde_json::from_str(text) {
        return Ok(value);
    }
    // Only a bad body pays for finding out where it went wrong.
    serde_json::from_str::<IgnoredAny>(text).map_err(not_json)?;
    let traced = serde_path_to_error::deserialize(&mut serde_json::Deserializer::from_str(text));
    traced.map(|Object(value)| value).map_err(|error| match error.path().iter().len() {
        0 => Problem::invalid(format!("{name}: {}", error.inner())),
        _ => Problem::invalid(format!("`{}`: {}", error.path(), error.inner())),
    })
}

fn not_json(error: impl fmt::Display) -> Problem {
    Problem::new(Code::MalformedRequest, format!("the body is not valid JSON: {error}"))
}

/// serde would also fill a struct from an array, by position.
pub struct Object<T>(pub T);

impl<'de, T: Deserialize<'de>> Deserialize<'de> for Object<T> {
    fn deserialize<D: Deserializer<'de>>(input: D) -> Result<Self, D::Error> {
        struct Fields<T>(PhantomData<T>);

        impl<'de, T: Deserialize<'de>> de::Visitor<'de> for Fields<T> {
            type Value = T;

            fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
                f.write_str("an object")
            }

            fn visit_map<A: de::MapAccess<'de>>(self, map: A) -> Result<T, A::Error> {
                T::deserialize(MapAccessDeserializer::new(map))
            }
        }

        input.deserialize_map(Fields(PhantomData)).map(Object)
    }
}

/// With `#[serde(default)]`, tells a field that is `null` from one that is left out.
pub fn present<'de, T: Deserialize<'de>, D: Deserializer<'de>>(
    input: D,
) -> Result<Option<T>, D::Error> {
    T::deserialize(input).map(Some)
}
