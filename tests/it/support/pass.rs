//! Signs passes as a shop might, with no code of the service's.

use std::time::{SystemTime, UNIX_EPOCH};

use base64::{Engine, prelude::BASE64_URL_SAFE_NO_PAD};
use ring::hmac;
use serde_json::{Value, json};

use super::Client;

pub const PASS_SECRET: &str = "hush, a secret for the tests’ passes only";

pub fn unix_now() -> u64 {
    SystemTime::now().duration_since(UNIX_EPOCH).unwrap().as_secs()
}

/// For an hour.
pub fn claims(buyer: &str, sale: &str) -> Value {
    json!({"sub": buyer, "sale": sale, "exp": unix_now() + 3600})
}

pub fn sign(claims: &Value, secret: &str) -> String {
    sign_as("HS256", hmac::HMAC_SHA256, claims, secret)
}

/// The header names `alg`, whatever the `algorithm` is.
pub fn sign_as(alg: &str, algorithm: hmac::Algorithm, claims: &Value, secret: &str) -> String {
    let header = json!({"alg": alg, "typ": "JWT"});
    let signed =
        [&header, claims].map(|part| BASE64_URL_SAFE_NO_PAD.encode(part.to_string())).join(".");
    let signature = hmac::sign(&hmac::Key::new(algorithm, secret.as_bytes()), signed.as_bytes());
    format!("{signed}.{}", BASE64_URL_SAFE_NO_PAD.encode(signature))
}

impl Client {
    pub fn with_claims(&self, claims: &Value) -> Client {
        self.with_bearer(&sign(claims, PASS_SECRET))
    }

    /// The buyer's browser, with a pass for the sale `drop`.
    pub fn browser_of(&self, buyer: &str) -> Client {
        self.with_claims(&claims(buyer, "drop"))
    }
}
