//! Whom the guard has admitted, and how a command comes to be in their name.

use std::{convert::Infallible, sync::LazyLock};

use axum::{extract::FromRequestParts, http::request::Parts};

use super::{Role, VerifiedPass, keys::ApiKey};
use crate::domain::{Actor, Command, Entry, IdempotencyKey, Order};

static ANONYMOUS: LazyLock<Actor> = LazyLock::new(|| "anonymous".parse().expect("a plain name"));

#[derive(Clone)]
pub struct Caller {
    pub actor: Actor,
    /// `None` with a pass, and if no keys are set.
    pub role: Option<Role>,
    pub pass: Option<VerifiedPass>,
}

impl<S: Sync> FromRequestParts<S> for Caller {
    type Rejection = Infallible;

    async fn from_request_parts(parts: &mut Parts, _: &S) -> Result<Caller, Infallible> {
        Ok(parts.extensions.get::<Caller>().expect("the route is behind a guard").clone())
    }
}

impl Caller {
    pub(super) fn with_key(key: &ApiKey) -> Caller {
        Caller { actor: key.actor.clone(), role: Some(key.role), pass: None }
    }

    pub(super) fn with_pass(pass: VerifiedPass) -> Caller {
        Caller { pass: Some(pass), ..Caller::anonymous() }
    }

    pub(super) fn anonymous() -> Caller {
        Caller { actor: ANONYMOUS.clone(), role: None, pass: None }
    }

    pub fn may_see_order(&self, order: &Order) -> bool {
        self.pass.as_ref().is_none_or(|pass| order.is_of(&pass.buyer, &pass.sale))
    }

    pub fn may_see_entry(&self, entry: &Entry) -> bool {
        self.pass
            .as_ref()
            .is_none_or(|pass| entry.sale == pass.sale && entry.buyer.as_ref() == Some(&pass.buyer))
    }

    /// A pass's keys are its buyer's own, in its sale.
    pub fn own_key(&self, key: IdempotencyKey) -> IdempotencyKey {
        match &self.pass {
            // No name holds a control character, so two pairs never run together alike.
            Some(VerifiedPass { buyer, sale, .. }) => {
                key.within(format_args!("pass {sale}\n{buyer}"))
            }
            None => key,
        }
    }

    /// Holds a pass's command to its buyer and sale.
    fn confine(self, command: Command) -> Command {
        match self.pass {
            Some(VerifiedPass { buyer, sale, .. }) => {
                Command::ByPass { buyer, sale, command: command.into() }
            }
            None => command,
        }
    }

    /// Records who asked for it.
    pub fn sign(self, command: Command) -> Command {
        if self.pass.is_some() { self.confine(command) } else { command.signed_by(self.actor) }
    }

    /// For what the shop and its buyers do in crowds. With no keys set, it is nobody's.
    pub fn sign_if_keyed(self, command: Command) -> Command {
        if self.role.is_some() { self.sign(command) } else { self.confine(command) }
    }

    /// `None` with a pass, and if no keys are set.
    pub fn actor_of_key(&self) -> Option<Actor> {
        self.role.map(|_| self.actor.clone())
    }
}
