//! Waitlists: their entries, what a waiting buyer's page polls, and the draw.

use axum::{Json, extract::State, response::Response};
use serde::{Deserialize, Serialize};
use utoipa::{IntoParams, ToSchema};
use uuid::Uuid;

use super::reply;
use crate::{
    domain::{
        self, Buyer, Choices, Command, Draw, Entry, EntryChanges, EntryId, EntryStatus,
        PublicValue, Quantity, Reference, Refusal, SaleName, Sku, Step, Stock, Time, Weight,
    },
    http::{
        App, Caller, Code, Problem,
        input::{self, EntryPath, JsonBody, Limit, Line, Named, Object, OptionalBody, Params},
    },
    store::EntryFilter,
};

const SOONEST_POLL_MS: i64 = 1000;
const LATEST_POLL_MS: i64 = 30_000;
const MS_PER_POSITION: i64 = 10;
/// An id in quotes and a weight, each with a comma.
const BYTES_PER_ENTRY: usize = 41;

/// Either `sku`, with an optional `quantity`, or `choices`.
#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
#[schema(examples(json!({"buyer": "u-17", "sku": "sneaker"})))]
pub struct NewEntry {
    /// Required with a key. A pass names its own.
    buyer: Option<Buyer>,
    sku: Option<Sku>,
    /// 1 if left out.
    quantity: Option<Quantity>,
    /// Best first. The entry has one place, and is offered the first that fits.
    #[schema(value_type = Option<Vec<Line>>, min_items = 1, max_items = 8)]
    choices: Option<Vec<Object<Line>>>,
    /// Its chances in the draw. 1 if left out, and a pass names its own. It cannot be changed.
    weight: Option<Weight>,
    /// Its offer gets it too.
    reference: Option<Reference>,
}

/// A field that is left out stays as it is.
#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
#[schema(examples(json!({"sku": "sneaker"})))]
pub struct EntryPatch {
    /// It becomes the only choice.
    sku: Option<Sku>,
    quantity: Option<Quantity>,
    /// In place of `sku` and `quantity`.
    #[schema(value_type = Option<Vec<Line>>, min_items = 1, max_items = 8)]
    choices: Option<Vec<Object<Line>>>,
}

fn wanted(
    sku: Option<Sku>,
    quantity: Option<Quantity>,
    choices: Option<Vec<Object<Line>>>,
) -> Result<EntryChanges, Problem> {
    match (sku, quantity, choices) {
        (sku, quantity, None) => Ok(EntryChanges::Single { sku, quantity }),
        (None, None, Some(choices)) => input::choices(choices).map(EntryChanges::Choices),
        _ => Err(Problem::invalid("`choices` cannot be sent with `sku` or `quantity`")),
    }
}

#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct Leaving {}

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
pub struct EntrySearch {
    status: Option<EntryStatus>,
    buyer: Option<Buyer>,
    /// Lists only the waiting entries, in the order in which they are served. Empty until the draw.
    in_turn: Option<bool>,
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
    JsonBody(new): JsonBody<NewEntry>,
) -> Result<Response, Problem> {
    let choices = match wanted(new.sku, new.quantity, new.choices)? {
        EntryChanges::Choices(choices) => choices,
        EntryChanges::Single { sku, quantity } => Choices::single(
            sku.ok_or_else(|| Problem::invalid("`sku` or `choices` is required"))?,
            quantity.unwrap_or(Quantity::MIN),
        ),
    };
    let (buyer, weight) = match &caller.pass {
        Some(pass) => (Some(pass.buyer.clone()), pass.weight),
        None => (new.buyer, new.weight),
    };
    let buyer =
        buyer.ok_or_else(|| Problem::new(Code::BuyerRequired, "an entry needs a `buyer`"))?;
    let id = EntryId(Uuid::new_v4());
    let weight = weight.unwrap_or(Weight::MIN);
    let entry = domain::NewEntry { id, sale, buyer, choices, weight, reference: new.reference };
    reply::create(&app, caller.sign_if_keyed(Command::Join(entry))).await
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
    JsonBody(EntryPatch { sku, quantity, choices }): JsonBody<EntryPatch>,
) -> Result<Response, Problem> {
    let changes = wanted(sku, quantity, choices)?;
    reply::change(&app, caller.sign_if_keyed(Command::ChangeEntry(id, changes))).await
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
    reply::change(&app, caller.sign_if_keyed(Command::Leave(id))).await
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
/// In the order of their arrival, which is not that of the draw, unless `in_turn` is set.
#[utoipa::path(
    get, path = "/sales/{sale}/entries", tag = "waitlists", params(("sale" = SaleName, Path), EntrySearch),
    responses((status = 200, description = "A page of entries", body = EntryPage)),
)]
pub async fn list_entries(
    State(app): State<App>,
    Named(sale): Named<SaleName>,
    Params(EntrySearch { status, buyer, in_turn, after, limit }): Params<EntrySearch>,
) -> Result<Json<EntryPage>, Problem> {
    use EntryStatus::{Closed, Waiting};
    let rules = app.rules_of(&sale).await?;
    let now = app.store.now();
    let limit = limit.unwrap_or_default();
    let after = after.unwrap_or(0);
    let in_turn = in_turn.unwrap_or(false);
    if in_turn && (buyer.is_some() || status.is_some_and(|status| status != Waiting)) {
        return Err(Problem::invalid(
            "`in_turn` lists all who wait, so it takes no `buyer` or other `status`",
        ));
    }
    let status = if in_turn { Some(Waiting) } else { status };
    let statuses = match status {
        Some(Waiting) if rules.has_ended(now) => {
            return Ok(Json(EntryPage { entries: Vec::new(), next: None }));
        }
        Some(Closed) if rules.has_ended(now) => &[Closed, Waiting],
        _ => status.as_slice(),
    };
    let filter = EntryFilter { sale: &sale, statuses, buyer: buyer.as_ref(), after };
    let mut entries = match in_turn {
        true => app.store.entries_in_turn(&sale, after, limit.0 + 1).await?,
        false => app.store.entries(filter, limit.0 + 1).await?,
    };
    let next = limit.cut(&mut entries).map(|last| last.number.to_string());
    entries.iter_mut().for_each(|entry| entry.status = entry.status.at(now, &rules));
    Ok(Json(EntryPage { entries, next }))
}

/// It names neither the buyer nor the order.
#[derive(Serialize, ToSchema)]
pub struct Standing {
    status: EntryStatus,
    /// From 1, among those who have this SKU as a choice. It may be too high, but never too low. Null before
    /// the draw, and unless the entry is waiting.
    #[schema(required)]
    position: Option<i64>,
    sku: Sku,
    /// What can be bought, so 0 if it is archived.
    stock: i64,
    state: domain::State,
    /// As in the SKU's stock.
    #[serde(skip_serializing_if = "Option::is_none")]
    more_at: Option<Time>,
    /// The end of an open offer.
    #[schema(required)]
    expires_at: Option<Time>,
    /// When to ask again: from 1 s at the front of the list to 30 s far back.
    poll_after_ms: i64,
}

/// Get an entry's standing
///
/// For the buyer's own page. Cached: it can be as old as `cache_delay_ms`.
#[utoipa::path(
    get, path = "/entries/{id}/status", tag = "waitlists", params(("id" = EntryId, Path)),
    responses((status = 200, description = "Where the entry stands", body = Standing)),
)]
pub async fn get_standing(
    State(app): State<App>,
    EntryPath(id): EntryPath,
) -> Result<Json<Standing>, Problem> {
    let (entry, list) = app.cache.waitlist_entry(id).await?.ok_or(Refusal::UnknownEntry(id))?;
    let (counts, rules) = app.cache.stock(&entry.sku).await?.ok_or(Refusal::UnknownEntry(id))?;
    let now = app.store.now();
    let status = entry.status.at(now, &list.rules);
    let position = match status {
        EntryStatus::Waiting => app.cache.position(&entry, &list).await,
        _ => None,
    };
    let until_opening = list.rules.starts_at.map_or(0, |at| (at.micros() - now.micros()) / 1000);
    let pause = match (status, position) {
        (EntryStatus::Offered, _) => 0,
        (_, Some(position)) => position * MS_PER_POSITION,
        // All are told at once, so they are spread out, and the more so the longer the draw takes.
        (EntryStatus::Waiting, None) => {
            until_opening.abs() + rand::random_range(0..5 * SOONEST_POLL_MS)
        }
        _ => LATEST_POLL_MS,
    };
    let poll_after_ms = pause.clamp(SOONEST_POLL_MS, LATEST_POLL_MS);
    let Stock { sku, state, more_at, .. } = counts.stock(&rules, now);
    let stock = counts.public(&rules, now).map_or(0, |shown| shown.stock);
    let expires_at = entry.expires_at;
    Ok(Json(Standing { status, position, sku, stock, state, more_at, expires_at, poll_after_ms }))
}

#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct DrawValue {
    /// Something that nobody could know before the opening, and that anyone can look up after it.
    public_value: PublicValue,
}

/// Other parameters are let through: pages add their own to defeat caches.
#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
pub struct DrawPosition {
    /// The `next` of the page before.
    #[serde(default, deserialize_with = "input::cursor")]
    after: Option<EntryId>,
    limit: Option<Limit>,
}

#[derive(Serialize, ToSchema)]
pub struct DrawPage {
    #[serde(flatten)]
    draw: Draw,
    /// In drawn order. Empty before the draw.
    entries: Vec<EntryId>,
    /// One for each of `entries`.
    weights: Vec<Weight>,
    #[schema(required)]
    next: Option<EntryId>,
}

/// Get a sale's draw
///
/// The entries made before the opening come in the ascending order of their tickets. A ticket is the lowest
/// SHA-256 among `SEED:PUBLIC_VALUE:ENTRY_ID` and `SEED:PUBLIC_VALUE:ENTRY_ID:N`, for N from 2 to the weight.
#[utoipa::path(
    get, path = "/sales/{sale}/draw", tag = "waitlists", params(("sale" = SaleName, Path), DrawPosition),
    responses((status = 200, description = "The draw, and a page of its entries", body = DrawPage)),
)]
pub async fn get_draw(
    State(app): State<App>,
    Named(sale): Named<SaleName>,
    Params(DrawPosition { after, limit }): Params<DrawPosition>,
) -> Result<Json<DrawPage>, Problem> {
    app.cache.rules(&sale).await?.ok_or_else(|| Refusal::UnknownSale(sale.clone()))?;
    let list = app.cache.waitlist(&sale).await?.ok_or_else(|| Refusal::NoWaitlist(sale.clone()))?;
    let draw = list.draw.clone();
    let limit = limit.unwrap_or_default();
    let mut entries = Vec::new();
    if let Some(entrants) = draw.entrants {
        app.pacers().draws.wait(limit.0.min(entrants as usize) * BYTES_PER_ENTRY).await?;
        let page = app.store.drawn_entries(&draw, after, limit.0 + 1).await?;
        entries =
            page.ok_or_else(|| Problem::new(Code::Pruned, "the draw's entries have been pruned"))?;
    }
    let next = limit.cut(&mut entries).map(|(id, _)| *id);
    let (entries, weights) = entries.into_iter().unzip();
    Ok(Json(DrawPage { draw, entries, weights, next }))
}

/// Give a draw its public value
///
/// Once, after the list has opened, for a waitlist with `wait_for_value`. Safe to repeat. A list of 1,000 entries
/// or more is still being drawn when this answers, and `drawn_at` is null until it is.
#[utoipa::path(
    post, path = "/sales/{sale}/draw", tag = "waitlists", params(("sale" = SaleName, Path)),
    request_body = DrawValue,
    responses((status = 200, description = "The draw", body = Draw)),
)]
pub async fn give_value(
    State(app): State<App>,
    caller: Caller,
    Named(sale): Named<SaleName>,
    JsonBody(DrawValue { public_value }): JsonBody<DrawValue>,
) -> Result<Response, Problem> {
    reply::change(&app, caller.sign(Command::GiveValue(sale, public_value, Step::Draw.size())))
        .await
}
