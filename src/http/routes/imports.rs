//! Importing a stock list from its file.

use axum::{
    Json,
    extract::{Request, State},
    http::Uri,
};
use serde::{Deserialize, Serialize};
use tokio::task::spawn_blocking;
use url::form_urlencoded;
use utoipa::{IntoParams, ToSchema};

use super::import_items::{self, ImportItem, giving_way};
use crate::{
    domain::{Actor, IdempotencyKey, Listing, Reason, SaleName, Sku, Supply, Units},
    http::{
        App, Caller, Code, Problem,
        input::{Params, bytes_of},
    },
    import::{
        self, Catalogue, Existing, Item, Limits, MAX_ITEMS, Note, Outcome, Plan, Remark, Step,
        Summary, Terms, Unfit, Update, Wanted,
    },
    store::SkuFilter,
};

const LIMITS: Limits = Limits { file_mib: 16, unpacked_mib: 64, rows: 100_000 };
/// Of the SKUs, and of the bad rows.
const MAX_SHOWN: usize = 1000;

/// As the flags of `flashstock import`, which the answer's texts name.
#[derive(Deserialize, IntoParams)]
#[serde(deny_unknown_fields)]
#[into_params(parameter_in = Query)]
pub struct Options {
    /// Writes nothing, and answers 200 whatever rows are bad.
    preview: Option<bool>,
    sale: Option<SaleName>,
    #[param(inline)]
    update: Option<Update>,
    defer: Option<bool>,
    /// With `add`, a SKU is added to only once under each. By default, a digest of the file's counts.
    id: Option<IdempotencyKey>,
    reason: Option<Reason>,
    skip_bad_rows: Option<bool>,
    stock_column: Option<String>,
    sheet: Option<String>,
}

/// Its content type is not read.
#[derive(ToSchema)]
#[schema(value_type = String, format = Binary)]
struct File(());

#[derive(Serialize, ToSchema)]
pub struct ImportReport {
    /// Whose export it was read as.
    #[schema(required)]
    platform: Option<&'static str>,
    /// With `add`, the one that was used.
    #[schema(required)]
    id: Option<String>,
    #[serde(flatten)]
    summary: Summary,
    notes: Vec<Note>,
    bad_row_count: usize,
    /// The first 1,000.
    bad_rows: Vec<Remark>,
    /// The first 1,000.
    skus: Vec<ImportedSku>,
}

#[derive(Serialize, ToSchema)]
struct ImportedSku {
    line: usize,
    sku: Sku,
    count: i64,
    #[schema(required)]
    before: Option<Supply>,
    #[serde(flatten)]
    outcome: Outcome,
}

/// Import a stock list
///
/// The body is a CSV or `.xlsx` file of up to 16 MiB and 100,000 rows, read as `flashstock import` reads
/// it. With bad rows nothing is written, unless `skip_bad_rows` is set. An instance takes one file at a
/// time. If the request is cut off, it is safe to repeat.
#[utoipa::path(
    post, path = "/imports", tag = "imports",
    params(
        Options,
        ("location" = Option<Vec<String>>, Query, description = "Several are added up"),
        ("sku_column" = Option<Vec<String>>, Query, description = "Several are joined with `-`"),
    ),
    request_body(content((inline(File) = "application/octet-stream"))),
    responses((status = 200, description = "What was done, or would be", body = ImportReport)),
)]
pub async fn import_file(
    State(app): State<App>,
    caller: Caller,
    request: Request,
) -> Result<Json<ImportReport>, Problem> {
    let (options, [locations, sku]) = options(request.uri())?;
    let Options { sale, update, id, reason, stock_column: stock, sheet, .. } = options;
    let [preview, defer, skip_bad_rows] =
        [options.preview, options.defer, options.skip_bad_rows].map(Option::unwrap_or_default);
    let terms = Terms { sale, update, defer, reason: reason.or("import".parse().ok()), id };
    terms.check().map_err(Problem::invalid)?;
    import_items::check_sale(&app, &terms).await?;
    let turn = app.importing.clone().try_lock_owned();
    let turn = turn
        .map_err(|_| Problem::new(Code::Overloaded, "this instance is importing another file"))?;
    let bytes = bytes_of(request, LIMITS.file_mib).await?;

    // The reading keeps the turn, since it goes on if the caller hangs up.
    let read =
        move || (import::read(bytes, &Wanted { sku, stock, locations, sheet }, LIMITS), turn);
    let (list, _turn) =
        spawn_blocking(read).await.map_err(|_| Problem::invalid("the file cannot be read"))?;
    let list = list.map_err(|error| Problem::invalid(format!("{error:#}")))?;
    let service = Local { app: &app, actor: caller.actor };
    let mut plan = Plan::new(list, terms, Some(&service)).await?;
    if !preview {
        plan.check(skip_bad_rows).map_err(refusal)?;
        plan.load(&service, drop).await?;
    }
    Ok(Json(report(plan)))
}

/// The usual parser takes no parameter twice, so the two lists are taken out first.
fn options(uri: &Uri) -> Result<(Options, [Vec<String>; 2]), Problem> {
    let (mut lists, mut rest) =
        ([Vec::new(), Vec::new()], form_urlencoded::Serializer::for_suffix(String::from("/?"), 2));
    for (name, value) in form_urlencoded::parse(uri.query().unwrap_or_default().as_bytes()) {
        match ["location", "sku_column"].iter().position(|list| *list == name) {
            Some(list) => lists[list].push(value.into_owned()),
            None => _ = rest.append_pair(&name, &value),
        }
    }
    let rest = rest.finish().parse().map_err(|_| Problem::invalid("the query is too long"))?;
    Ok((Params::of(&rest)?, lists))
}

fn refusal(unfit: Unfit) -> Problem {
    Problem::invalid(match unfit {
        Unfit::Empty => unfit.to_string(),
        Unfit::BadRows(_) => format!("nothing was imported: {unfit}; `preview=true` lists them"),
    })
}

fn report(plan: Plan) -> ImportReport {
    let (mut bad_rows, summary) = (plan.bad_rows(), plan.summary(true));
    let (bad_row_count, id) = (bad_rows.len(), plan.terms.id.as_ref().map(|id| id.to_string()));
    bad_rows.truncate(MAX_SHOWN);
    let shown = |Step { item: Item { line, sku, count, .. }, before, outcome, .. }| ImportedSku {
        line,
        sku,
        count,
        before: before.and_then(|it| it.supply),
        outcome,
    };
    let skus = plan.steps.into_iter().take(MAX_SHOWN).map(shown).collect();
    ImportReport {
        platform: plan.platform,
        id,
        summary,
        notes: plan.notes,
        bad_row_count,
        bad_rows,
        skus,
    }
}

struct Local<'a> {
    app: &'a App,
    actor: Actor,
}

impl Catalogue for Local<'_> {
    type Error = Problem;

    async fn skus_after(&self, after: &str, archived: bool) -> Result<Vec<Existing>, Problem> {
        let filter = SkuFilter { archived, after, ..SkuFilter::default() };
        let page = giving_way(self.app, self.app.store.skus(filter, MAX_ITEMS)).await?;
        Ok(page
            .into_iter()
            .map(|it: Listing| Existing { supply: it.supply(), sku: it.sku, sale: it.sale })
            .collect())
    }

    async fn added(
        &self,
        terms: &Terms,
        items: Vec<&Item>,
    ) -> Result<Vec<Option<Outcome>>, Problem> {
        import_items::added(self.app, terms, as_sent(items)).await
    }

    async fn load(&self, terms: &Terms, items: Vec<&Item>) -> Result<Vec<Outcome>, Problem> {
        import_items::load(self.app, &self.actor, terms, as_sent(items)).await
    }
}

fn as_sent(items: Vec<&Item>) -> Vec<ImportItem> {
    let count = |item: &Item| Units::new(item.count).expect("the reader has checked it");
    items.into_iter().map(|item| ImportItem { sku: item.sku.clone(), count: count(item) }).collect()
}
