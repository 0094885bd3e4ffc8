//! The steps of an import, for a caller that has read its file itself, as `flashstock import` has.

use std::{
    collections::HashSet,
    time::{Duration, Instant},
};

use axum::{Json, extract::State};
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use crate::{
    batcher::{Answer, Failure},
    domain::{
        Actor, Adjustment, Adjustments, Command, Definition, Refusal, Reply, Segments, Sku, Units,
    },
    http::{
        App, Caller, Code, Problem,
        input::{JsonBody, Object},
    },
    import::{Effect, MAX_ITEMS, Outcome, Terms, Update},
};

/// While buyers wait, an import rests for so many times as long as it has worked.
const REST: u32 = 4;
const LONGEST_REST: Duration = Duration::from_secs(2);
const ADDED_OTHERWISE: &str = "this SKU has had another count, or other options, under this --id; \
                               correct it by the difference, with an adjustment";

#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct ImportItems {
    #[schema(value_type = Terms)]
    terms: Object<Terms>,
    /// Each of another SKU.
    #[schema(value_type = Vec<ImportItem>, max_items = 1000)]
    items: Vec<Object<ImportItem>>,
}

#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct ImportItem {
    pub sku: Sku,
    pub count: Units,
}

#[derive(Serialize, ToSchema)]
pub struct ImportOutcomes {
    /// One for each item, in order.
    outcomes: Vec<Outcome>,
}

#[derive(Serialize, ToSchema)]
pub struct ImportsAdded {
    /// One for each item, in order: null unless its SKU has been added to under `terms.id`.
    added: Vec<Option<Outcome>>,
}

/// Create or update many SKUs
///
/// Each succeeds or fails alone. After a 503 some may be loaded, and the request is safe to repeat.
#[utoipa::path(
    post, path = "/imports/items", tag = "imports", request_body = ImportItems,
    responses((status = 200, description = "What became of each", body = ImportOutcomes)),
)]
pub async fn load_items(
    State(app): State<App>,
    caller: Caller,
    JsonBody(body): JsonBody<ImportItems>,
) -> Result<Json<ImportOutcomes>, Problem> {
    let (terms, items) = body.checked()?;
    check_sale(&app, &terms).await?;
    Ok(Json(ImportOutcomes { outcomes: load(&app, &caller.actor, &terms, items).await? }))
}

/// Find which SKUs have had a delivery
///
/// It writes nothing.
#[utoipa::path(
    post, path = "/imports/added", tag = "imports", request_body = ImportItems,
    responses((status = 200, description = "Whether each has been added to under that `id`", body = ImportsAdded)),
)]
pub async fn find_added(
    State(app): State<App>,
    JsonBody(body): JsonBody<ImportItems>,
) -> Result<Json<ImportsAdded>, Problem> {
    let (terms, items) = body.checked()?;
    Ok(Json(ImportsAdded { added: added(&app, &terms, items).await? }))
}

impl ImportItems {
    fn checked(self) -> Result<(Terms, Vec<ImportItem>), Problem> {
        let (Object(terms), count, mut seen) = (self.terms, self.items.len(), HashSet::new());
        let items = Vec::from_iter(self.items.into_iter().map(|Object(item)| item));
        terms.check().map_err(Problem::invalid)?;
        let cause = if count > MAX_ITEMS {
            format!("`items`: must have at most {MAX_ITEMS}, not {count}")
        } else if let Some(ImportItem { sku, .. }) =
            items.iter().find(|it| !seen.insert(it.sku.clone()))
        {
            format!("`items`: `{sku}` is listed twice")
        } else if terms.update == Some(Update::Add) && terms.id.is_none() {
            "`terms.id` is required to add, so that a repeat adds nothing".into()
        } else {
            return Ok((terms, items));
        };
        Err(Problem::invalid(cause))
    }
}

pub(super) async fn check_sale(app: &App, terms: &Terms) -> Result<(), Problem> {
    if let Some(sale) = &terms.sale {
        app.rules_of(sale).await?;
    }
    Ok(())
}

pub(super) async fn added(
    app: &App,
    terms: &Terms,
    items: Vec<ImportItem>,
) -> Result<Vec<Option<Outcome>>, Problem> {
    let receipt = |item| adjustment(terms, item, Update::Add).receipt();
    let Some(receipts) = items.iter().map(receipt).collect::<Option<Vec<_>>>() else {
        return Err(Problem::invalid("`terms.id` is required"));
    };
    let matches = app.store.receipts_match(&receipts).await?;
    let outcome = |is_same| {
        if is_same {
            Outcome::plain(Effect::AddedBefore)
        } else {
            Outcome::refused(ADDED_OTHERWISE.into())
        }
    };
    Ok(matches.into_iter().map(|found| found.map(outcome)).collect())
}

pub(super) async fn load(
    app: &App,
    actor: &Actor,
    terms: &Terms,
    items: Vec<ImportItem>,
) -> Result<Vec<Outcome>, Problem> {
    let commands =
        items.into_iter().map(|item| command(terms, item).signed_by(actor.clone())).collect();
    giving_way(app, app.batcher.submit_run(commands)).await?.into_iter().map(outcome).collect()
}

/// An import shares the CPU and Postgres with the sale, and is the one that can wait.
pub(super) async fn giving_way<T>(app: &App, work: impl Future<Output = T>) -> T {
    let (started, buyers_waited) = (Instant::now(), app.batcher.has_buyers());
    let done = work.await;
    if buyers_waited || app.batcher.has_buyers() {
        tokio::time::sleep(LONGEST_REST.min(started.elapsed() * REST)).await;
    }
    done
}

fn command(terms: &Terms, item: ImportItem) -> Command {
    let (stock, sale) = (Some(item.count), terms.sale.clone());
    let new = Definition { stock, sale, segments: Segments::MIN, uses: Vec::new(), counts_as: 1 };
    match terms.update {
        Some(update) => Command::CreateOrAdjust(new, adjustment(terms, &item, update)),
        None => Command::CreateSku(item.sku, new),
    }
}

fn adjustment(terms: &Terms, item: &ImportItem, update: Update) -> Adjustments {
    let (sku, reason) = (item.sku.clone(), terms.reason.clone());
    let key = terms.id.as_ref().map(|id| id.for_imported(&sku));
    let each =
        vec![Adjustment { sku, change: update.change(item.count), defer: terms.defer, reason }];
    Adjustments { each, key }
}

fn outcome(answer: Answer) -> Result<Outcome, Problem> {
    Ok(match answer {
        Ok(Reply::Sku(listing)) => {
            Outcome { after: listing.supply(), ..Outcome::plain(Effect::Created) }
        }
        Ok(Reply::Adjusted { listings, replayed: false }) => {
            Outcome { after: listings[0].supply(), ..Outcome::plain(Effect::Updated) }
        }
        Ok(_) => Outcome::plain(Effect::AddedBefore),
        Err(Failure::Refused(Refusal::KeyReused)) => Outcome::refused(ADDED_OTHERWISE.into()),
        Err(Failure::Refused(Refusal::SkuExists(_))) => Outcome::plain(Effect::Unchanged),
        Err(Failure::Refused(refusal)) => Outcome::refused(refusal.to_string()),
        Err(_) => {
            return Err(Problem::new(
                Code::OutcomeUnknown,
                "not every SKU could be loaded just now; it is safe to ask again",
            ));
        }
    })
}
