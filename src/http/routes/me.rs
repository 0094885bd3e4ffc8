//! What the caller's key is.

use axum::{Json, extract::State};
use serde::Serialize;
use utoipa::ToSchema;

use crate::{
    domain::Actor,
    http::{App, Caller, access::Role},
};

#[derive(Serialize, ToSchema)]
pub struct Me {
    role: Role,
    actor: Actor,
    /// No keys are set, so every caller may do all that an admin may.
    open: bool,
}

/// Get your key's role and name
#[utoipa::path(
    get, path = "/me", tag = "health",
    responses((status = 200, description = "The caller", body = Me)),
)]
pub async fn get_me(State(app): State<App>, Caller { actor, role }: Caller) -> Json<Me> {
    Json(Me { role: role.unwrap_or(Role::Admin), actor, open: app.access.is_open() })
}
