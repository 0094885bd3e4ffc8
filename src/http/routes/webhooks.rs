//! How the webhook endpoints are doing. They are settings, so none can be made or changed here.

use axum::{Json, extract::State};
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use super::events;
use crate::{
    domain::{Cursor, EventKind, WebhookName},
    http::{
        App, Caller, Code, Problem,
        input::{JsonBody, Named},
    },
    store::WebhookState,
};

#[derive(Serialize, ToSchema)]
pub struct Webhook {
    #[serde(flatten)]
    state: WebhookState,
    /// Its URL's scheme, host and port. The rest may hold a secret.
    origin: String,
    types: Vec<EventKind>,
}

#[derive(Serialize, ToSchema)]
pub struct WebhookList {
    webhooks: Vec<Webhook>,
}

#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct Seek {
    after: Cursor,
}

/// List the webhook endpoints
///
/// Each with its place in the feed, its lag and its last error.
#[utoipa::path(
    get, path = "/webhooks", tag = "events",
    responses((status = 200, description = "This instance's endpoints", body = WebhookList)),
)]
pub async fn list_webhooks(State(app): State<App>) -> Result<Json<WebhookList>, Problem> {
    app.store.number_to_newest().await?;
    Ok(Json(WebhookList { webhooks: all(&app).await? }))
}

/// Move an endpoint, and enable it
///
/// Its next delivery starts after that event, at once: back to replay, or forward to skip. Replayed
/// deliveries have new ids.
#[utoipa::path(
    post, path = "/webhooks/{name}/seek", tag = "events", params(("name" = WebhookName, Path)), request_body = Seek,
    responses((status = 200, description = "The endpoint", body = Webhook)),
)]
pub async fn seek(
    State(app): State<App>,
    caller: Caller,
    Named(name): Named<WebhookName>,
    JsonBody(Seek { after }): JsonBody<Seek>,
) -> Result<Json<Webhook>, Problem> {
    let unknown = || Problem::new(Code::UnknownWebhook, format!("there is no endpoint `{name}`"));
    app.webhooks.endpoint(&name).ok_or_else(unknown)?;
    let after = events::checked(&app, after, app.store.number_to_newest().await?).await?;
    let moved = async {
        app.store.seek_webhook(&name, after.id as i64, &caller.actor).await?;
        all(&app).await
    };
    let all = moved.await.map_err(|_| Code::OutcomeUnknown)?;
    all.into_iter().find(|it| *it.state.name == *name).map(Json).ok_or_else(unknown)
}

async fn all(app: &App) -> Result<Vec<Webhook>, Problem> {
    let describe = |state: WebhookState| {
        let endpoint = app.webhooks.endpoint(&state.name)?;
        Some(Webhook { origin: endpoint.origin(), types: endpoint.kinds.clone(), state })
    };
    Ok(app.webhooks.states().await?.into_iter().filter_map(describe).collect())
}
