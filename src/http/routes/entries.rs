//! A waitlist's entries, as the shop sees them.

use axum::{Json, extract::State, response::Response};
use serde::{Deserialize, Serialize};
use utoipa::{IntoParams, ToSchema};
use uuid::Uuid;

use super::reply;
use crate::{
    domain::{
        self, Buyer, Command, Entry, EntryChanges, EntryId, EntryStatus, Quantity, Reference,
        Refusal, SaleName, Sku,
    },
    http::{
        App, Caller, Code, Problem,
        input::{self, EntryPath, JsonBody, Limit, Named, OptionalBody, Params},
    },
    store::EntryFilter,
};

#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
#[schema(examples(json!({"buyer": "u-17", "sku": "sneaker"})))]
pub struct NewEntry {
    /// Required with a key. A pass names its own.
    buyer: Option<Buyer>,
    sku: Sku,
    /// 1 if left out.
    quantity: Option<Quantity>,
    /// Its offer gets it too.
    reference: Option<Reference>,
}

/// A field that is left out stays as it is.
#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
#[schema(examples(json!({"sku": "sneaker"})))]
pub struct EntryPatch {
    sku: Option<Sku>,
    quantity: Option<Quantity>,
}

#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct Leaving {}

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
pub struct Search {
    status: Option<EntryStatus>,
    buyer: Option<Buyer>,
    /// The `next` of the page before.
    #[serde(default, deserialize_with = "input::cursor")]
    #[param(value_type = Option<String>, pattern = r"^[0-9]{0,18}$")]
    after: Option<i64>,
    limit: Option<Limit>,
}

#[derive(Serialize, ToSchema)]
pub struct EntryPage {
    entries: Vec<Entry>,
    #[schema(required)]
    next: Option<String>,
}

/// Join a sale's waitlist
///
/// At any time before the sale ends. A buyer has one waiting or offered entry in a sale, so this is
/// safe to repeat. While they have one that differs from the request, the answer is `entry_exists`.
#[utoipa::path(
    post, path = "/sales/{sale}/entries", tag = "waitlists", params(("sale" = SaleName, Path)),
    request_body = NewEntry,
    responses(
        (status = 201, description = "The entry", body = Entry, headers(("Location" = String))),
        (status = 200, description = "The same entry, which the buyer already has", body = Entry),
    ),
)]
pub async fn join(
    State(app): State<App>,
    caller: Caller,
    Named(sale): Named<SaleName>,
    JsonBody(NewEntry { buyer, sku, quantity, reference }): JsonBody<NewEntry>,
) -> Result<Response, Problem> {
    let buyer = caller.pass.as_ref().map(|pass| pass.buyer.clone()).or(buyer);
    let buyer =
        buyer.ok_or_else(|| Problem::new(Code::BuyerRequired, "an entry needs a `buyer`"))?;
    let id = EntryId(Uuid::new_v4());
    let quantity = quantity.unwrap_or(Quantity::MIN);
    let entry = domain::NewEntry { id, sale, buyer, sku, quantity, reference };
    reply::create(&app, caller.confine(Command::Join(entry))).await
}

/// Change a waiting entry
///
/// It keeps its place.
#[utoipa::path(
    patch, path = "/entries/{id}", tag = "waitlists", params(("id" = EntryId, Path)), request_body = EntryPatch,
    responses((status = 200, description = "The entry", body = Entry)),
)]
pub async fn change_entry(
    State(app): State<App>,
    caller: Caller,
    EntryPath(id): EntryPath,
    JsonBody(EntryPatch { sku, quantity }): JsonBody<EntryPatch>,
) -> Result<Response, Problem> {
    reply::change(
        &app,
        caller.sign_if_admin(Command::ChangeEntry(id, EntryChanges { sku, quantity })),
    )
    .await
}

/// Leave a waitlist
///
/// Its offer is cancelled, an expired one too, and its units go down the list. Safe to repeat.
#[utoipa::path(
    post, path = "/entries/{id}/cancel", tag = "waitlists", params(("id" = EntryId, Path)),
    request_body = Option<Leaving>,
    responses((status = 200, description = "The entry", body = Entry)),
)]
pub async fn leave(
    State(app): State<App>,
    caller: Caller,
    EntryPath(id): EntryPath,
    _: OptionalBody<Leaving>,
) -> Result<Response, Problem> {
    reply::change(&app, caller.sign_if_admin(Command::Leave(id))).await
}

/// Get an entry
#[utoipa::path(
    get, path = "/entries/{id}", tag = "waitlists", params(("id" = EntryId, Path)),
    responses((status = 200, description = "The entry", body = Entry)),
)]
pub async fn get_entry(
    State(app): State<App>,
    caller: Caller,
    EntryPath(id): EntryPath,
) -> Result<Json<Entry>, Problem> {
    let _turn = app.turn_to_read(&caller).await?;
    let entry = app.store.entry(id).await?.filter(|entry| caller.may_see_entry(entry));
    let entry = entry.ok_or(Refusal::UnknownEntry(id))?;
    let rules = app.store.sale(&entry.sale).await?.unwrap_or_default();
    Ok(Json(Entry { status: entry.status.at(app.store.now(), &rules), ..entry }))
}

/// List a sale's entries
///
/// In the order of their arrival, which is not that of the draw.
#[utoipa::path(
    get, path = "/sales/{sale}/entries", tag = "waitlists", params(("sale" = SaleName, Path), Search),
    responses((status = 200, description = "A page of entries", body = EntryPage)),
)]
pub async fn list_entries(
    State(app): State<App>,
    Named(sale): Named<SaleName>,
    Params(Search { status, buyer, after, limit }): Params<Search>,
) -> Result<Json<EntryPage>, Problem> {
    use EntryStatus::{Closed, Waiting};
    let rules = app.rules_of(&sale).await?;
    let (now, limit) = (app.store.now(), limit.unwrap_or_default());
    let statuses = match status {
        Some(Waiting) if rules.has_ended(now) => {
            return Ok(Json(EntryPage { entries: Vec::new(), next: None }));
        }
        Some(Closed) if rules.has_ended(now) => &[Closed, Waiting],
        _ => status.as_slice(),
    };
    let filter =
        EntryFilter { sale: &sale, statuses, buyer: buyer.as_ref(), after: after.unwrap_or(0) };
    let mut entries = app.store.entries(filter, limit.0 + 1).await?;
    let next = limit.cut(&mut entries).map(|last| last.number.to_string());
    entries.iter_mut().for_each(|entry| entry.status = entry.status.at(now, &rules));
    Ok(Json(EntryPage { entries, next }))
}
