//! Who may call what.

use std::net::IpAddr;

use anyhow::ensure;
use axum::http::{HeaderMap, Uri, header};
use sha2::{Digest, Sha256};
use subtle::ConstantTimeEq;

use super::{Code, Problem};
use crate::settings::Settings;

/// Each role includes the one before.
#[derive(Clone, Copy, Debug, PartialEq, PartialOrd)]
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
pub struct Access(Vec<([u8; 32], Role)>);

impl Access {
    pub fn new(settings: &Settings) -> anyhow::Result<Access> {
        let lists = [
            (Role::Read, &settings.read_keys),
            (Role::Shop, &settings.shop_keys),
            (Role::Admin, &settings.admin_keys),
        ];
        let mut digests = Vec::new();
        for (role, api_key) in
            lists.iter().flat_map(|(role, list)| list.iter().map(|one| (*role, one)))
        {
            let usable = !api_key.is_empty() && api_key.bytes().all(|byte| byte.is_ascii_graphic());
            ensure!(
                usable,
                "`{}_keys`: a key must be printable ASCII, with no spaces",
                role.name()
            );
            digests.push((Sha256::digest(api_key).into(), role));
        }
        ensure!(
            !digests.is_empty() || settings.listen.ip().is_loopback(),
            "{} is not a loopback address, so the service needs keys: set FLASHSTOCK_ADMIN_KEYS, \
             and as needed FLASHSTOCK_SHOP_KEYS and FLASHSTOCK_READ_KEYS, to comma-separated \
             secrets (`openssl rand -hex 32` makes one)",
            settings.listen
        );
        Ok(Access(digests))
    }

    pub fn is_open(&self) -> bool {
        self.0.is_empty()
    }

    pub fn check(&self, headers: &HeaderMap, needed: Role) -> Result<(), Problem> {
        if self.is_open() {
            return check_origin(headers);
        }
        let name = needed.name();
        let Some(api_key) = bearer(headers) else {
            let detail = format!("send a key with the {name} role as `Authorization: Bearer KEY`");
            return Err(Problem::new(Code::Unauthorized, detail));
        };
        let digest = Sha256::digest(api_key);
        let ranks =
            self.0.iter().map(|(known, role)| known.ct_eq(&digest).unwrap_u8() * *role as u8);
        match ranks.max().unwrap_or(0) {
            0 => {
                Err(Problem::new(Code::Unauthorized, "the bearer key is not one of this service's"))
            }
            rank if rank < needed as u8 => {
                Err(Problem::new(Code::Forbidden, format!("this needs a key with the {name} role")))
            }
            _ => Ok(()),
        }
    }
}

fn bearer(headers: &HeaderMap) -> Option<&str> {
    let (scheme, api_key) = headers.get(header::AUTHORIZATION)?.to_str().ok()?.split_once(' ')?;
    scheme.eq_ignore_ascii_case("bearer").then(|| api_key.trim())
}

/// With no keys, any web page could make its visitor's browser post here, and browsers name the page
/// in `Origin`. Matching `Host` is not enough: a page can point its own name at loopback.
fn check_origin(headers: &HeaderMap) -> Result<(), Problem> {
    let Some(origin) = headers.get(header::ORIGIN) else { return Ok(()) };
    let ours = Uri::try_from(origin.as_bytes()).ok().and_then(|uri| uri.into_parts().authority);
    let ours = ours.is_some_and(|origin| {
        let name = origin.host().trim_matches(['[', ']']);
        let loopback = name == "localhost" || name.parse().is_ok_and(|ip: IpAddr| ip.is_loopback());
        loopback && headers.get(header::HOST).is_some_and(|host| host == origin.as_str())
    });
    let detail = "with no keys set, only this service's own pages on loopback may call it";
    if ours { Ok(()) } else { Err(Problem::new(Code::Forbidden, format!("`Origin`: {detail}"))) }
}
