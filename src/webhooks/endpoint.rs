//! The endpoints that the settings name, checked. No message here quotes a URL or a secret.

use anyhow::{Context, ensure};
use base64::{Engine, prelude::BASE64_STANDARD};
use ring::hmac;
use url::Url;

use crate::{
    domain::{EventKind, WebhookName},
    settings::{Settings, WebhookSettings},
};

pub struct Endpoint {
    pub name: WebhookName,
    pub kinds: Vec<EventKind>,
    pub(super) url: Url,
    pub(super) keys: Vec<hmac::Key>,
}

impl Endpoint {
    pub fn all(settings: &Settings) -> anyhow::Result<Vec<Endpoint>> {
        let mut endpoints = Vec::new();
        if !settings.webhook_url.is_empty() || !settings.webhook_secrets.is_empty() {
            endpoints.push(Endpoint {
                name: "default".parse()?,
                kinds: EventKind::ALL.into(),
                url: url(&settings.webhook_url)
                    .context("`webhook_url` (FLASHSTOCK_WEBHOOK_URL)")?,
                keys: keys(&settings.webhook_secrets)
                    .context("`webhook_secrets` (FLASHSTOCK_WEBHOOK_SECRETS)")?,
            });
        }
        for (place, given) in settings.webhooks.iter().enumerate() {
            let endpoint = Endpoint::new(given, &endpoints);
            endpoints.push(endpoint.with_context(|| format!("`webhooks[{place}]`"))?);
        }
        Ok(endpoints)
    }

    fn new(given: &WebhookSettings, others: &[Endpoint]) -> anyhow::Result<Endpoint> {
        let name = given.name.as_str();
        let is_plain =
            name.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"-_".contains(&byte));
        ensure!(
            is_plain && (1..=64).contains(&name.len()),
            "`name`: must be 1 to 64 of a-z, A-Z, 0-9, - and _"
        );
        ensure!(
            others.iter().all(|other| *other.name != *name),
            "`name`: another endpoint is called `{name}`"
        );
        let setting = |field| format!("`{field}` of `{name}`");
        Ok(Endpoint {
            name: name.parse()?,
            kinds: given
                .types
                .as_deref()
                .map_or(Ok(EventKind::ALL.into()), kinds)
                .with_context(|| setting("types"))?,
            url: url(&given.url).with_context(|| setting("url"))?,
            keys: keys(&given.secrets).with_context(|| setting("secrets"))?,
        })
    }

    /// The rest of a URL may hold a password or a token.
    pub fn origin(&self) -> String {
        self.url.origin().ascii_serialization()
    }
}

fn url(text: &str) -> anyhow::Result<Url> {
    const FORM: &str = "must be a URL that starts with https:// or http://";
    ensure!(!text.is_empty(), "is not set");
    let url = Url::parse(text).context(FORM)?;
    ensure!(["https", "http"].contains(&url.scheme()), FORM);
    Ok(url)
}

/// The key is the secret's decoded bytes, not its text.
fn keys(secrets: &[String]) -> anyhow::Result<Vec<hmac::Key>> {
    const FORM: &str = "`whsec_` and 24 to 64 bytes in padded base64, on one line; `echo whsec_$(openssl rand -base64 32)` makes one";
    ensure!(!secrets.is_empty(), "needs a secret, which is {FORM}");
    let key = |(place, secret): (u32, &String)| {
        let bytes = BASE64_STANDARD.decode(secret.strip_prefix("whsec_").unwrap_or(secret));
        let bytes = bytes.ok().filter(|bytes| (24..=64).contains(&bytes.len()));
        let bytes = bytes.with_context(|| format!("secret number {place} is not {FORM}"))?;
        Ok(hmac::Key::new(hmac::HMAC_SHA256, &bytes))
    };
    (1..).zip(secrets).map(key).collect()
}

fn kinds(types: &[String]) -> anyhow::Result<Vec<EventKind>> {
    let matches = |pattern: &str, kind: &EventKind| match pattern.strip_suffix('*') {
        Some(start) => kind.name().starts_with(start),
        None => kind.name() == pattern,
    };
    ensure!(!types.is_empty(), "is empty; leave it out to get every event");
    for pattern in types {
        let is_known = EventKind::ALL.iter().any(|kind| matches(pattern, kind));
        ensure!(is_known, "no event has the type {pattern:?}; write `order.expired`, or `order.*`");
    }
    let is_wanted = |kind: &EventKind| types.iter().any(|pattern| matches(pattern, kind));
    Ok(EventKind::ALL.iter().copied().filter(is_wanted).collect())
}
