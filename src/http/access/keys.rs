//! API keys and their roles.

use anyhow::{Context, ensure};
use sha2::{Digest, Sha256};
use subtle::ConstantTimeEq;

use crate::{
    domain::Actor,
    settings::{Settings, name_and_key},
};

const SHORTEST_AMONG_NAMES: usize = 20;
const HOW_TO_SET_KEYS: &str = "set FLASHSTOCK_ADMIN_KEYS, and as needed FLASHSTOCK_SHOP_KEYS and \
    FLASHSTOCK_READ_KEYS, to comma-separated secrets (`openssl rand -hex 32` makes one)";

/// Each role includes the one before.
#[derive(Clone, Copy, Debug, PartialEq, PartialOrd, serde::Serialize, utoipa::ToSchema)]
#[serde(rename_all = "lowercase")]
pub enum Role {
    Read = 1,
    Shop,
    Admin,
}

impl Role {
    pub fn name(self) -> &'static str {
        match self {
            Role::Read => "read",
            Role::Shop => "shop",
            Role::Admin => "admin",
        }
    }
}

/// API keys are compared as digests, so not even their length shows in the time taken.
pub struct Keys(Vec<ApiKey>);

pub struct ApiKey {
    digest: [u8; 32],
    pub role: Role,
    pub actor: Actor,
}

impl ApiKey {
    fn new(role: Role, setting: &str, among_names: bool) -> anyhow::Result<ApiKey> {
        let (name, api_key) = name_and_key(setting);
        ensure!(
            !api_key.is_empty() && api_key.bytes().all(|byte| byte.is_ascii_graphic()),
            "a key must be printable ASCII, with no spaces; to name one, write `NAME: KEY`"
        );
        // A name before a comma, or one that has changed places with its key, must not become a key.
        ensure!(
            !among_names || api_key.len() >= SHORTEST_AMONG_NAMES,
            "in a list with names, every key needs {SHORTEST_AMONG_NAMES} characters or more; write \
             `NAME: KEY`, with no comma in the name"
        );
        let digest = Sha256::digest(api_key);
        let unnamed = format!("{}:{digest:.8x}", role.name());
        let actor = name.unwrap_or(&unnamed).parse().context("a key's name")?;
        Ok(ApiKey { digest: digest.into(), role, actor })
    }
}

impl Keys {
    pub fn new(settings: &Settings) -> anyhow::Result<Keys> {
        let lists = [
            (Role::Read, &settings.read_keys),
            (Role::Shop, &settings.shop_keys),
            (Role::Admin, &settings.admin_keys),
        ];
        let mut api_keys = Vec::new();
        for (role, list) in lists {
            let has_names = list.iter().any(|setting| name_and_key(setting).0.is_some());
            for setting in list {
                let api_key = ApiKey::new(role, setting, has_names);
                api_keys.push(api_key.with_context(|| format!("`{}_keys`", role.name()))?);
            }
        }
        if api_keys.is_empty() {
            ensure!(
                settings.listen.ip().is_loopback(),
                "{} is not a loopback address, so the service needs keys: {HOW_TO_SET_KEYS}",
                settings.listen
            );
            ensure!(
                settings.allow_no_keys,
                "the service needs keys: {HOW_TO_SET_KEYS}. To let every program on this machine \
                 do all that an admin may, set `allow_no_keys` (FLASHSTOCK_ALLOW_NO_KEYS=true)"
            );
        }
        Ok(Keys(api_keys))
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// One that is listed twice has its higher role, which comes later.
    pub fn find(&self, text: &str) -> Option<&ApiKey> {
        let digest = Sha256::digest(text);
        self.0.iter().rfind(|known| known.digest.ct_eq(&digest).into())
    }
}
