//! Who is making a change, for the record.

use std::{convert::Infallible, sync::LazyLock};

use axum::{extract::FromRequestParts, http::request::Parts};

use super::{App, access::Role};
use crate::domain::{Actor, Command};

static ANONYMOUS: LazyLock<Actor> = LazyLock::new(|| "anonymous".parse().expect("a plain name"));

/// For a route behind a guard, which has refused every other key.
pub struct Caller {
    pub actor: Actor,
    /// `None` if no keys are set.
    pub(super) role: Option<Role>,
}

impl FromRequestParts<App> for Caller {
    type Rejection = Infallible;

    async fn from_request_parts(parts: &mut Parts, app: &App) -> Result<Caller, Infallible> {
        let api_key = app.access.key_in(&parts.headers);
        Ok(Caller {
            actor: api_key.map_or(&*ANONYMOUS, |it| &it.actor).clone(),
            role: api_key.map(|it| it.role),
        })
    }
}

impl Caller {
    pub fn sign(self, command: Command) -> Command {
        command.signed_by(self.actor)
    }

    /// For what the shop does in crowds, and a support desk now and then.
    pub fn sign_if_admin(self, command: Command) -> Command {
        if self.role == Some(Role::Admin) { self.sign(command) } else { command }
    }
}
