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

use super::import_items::{self, giving_way};
use crate::{
    domain::{Actor, IdempotencyKey, Reason, SaleName, Sku},
    http::{
        App, Caller, Code, Problem,
        input::{Params, bytes_of},
    },
    import::{
        self, Catalogue, Count, Effect, ImportPlan, ImportTerms, Limits, MAX_ITEMS, Note, Outcome,
        PlannedRow, Remark, Summary, Unfit, Update, Wanted,
    },
    store::SkuFilter,
};

const LIMITS: Limits = Limits { file_mib: 16, unpacked_mib: 64, rows: 100_000 };
/// Of the SKUs, and of the bad rows.
const MAX_SHOWN: usize = 1000;

/// As the flags of `flashstock import`, which the answer's texts name.
#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
pub struct Options {
    /// Writes nothing, and answers 200 whatever rows are bad.
    preview: Option<bool>,
    sale: Option<SaleName>,
    #[param(inline)]
    update: Option<Update>,
    defer: Option<bool>,
    /// `add` needs it. A SKU is added to only once under each, in any letter case.
    id: Option<IdempotencyKey>,
    /// From the preview. With `set`, a SKU that has sold units needs it.
    preview_id: Option<String>,
    reason: Option<Reason>,
    skip_bad_rows: Option<bool>,
    /// The answer lists every SKU and every bad row, and not only the first 1,000.
    all_rows: Option<bool>,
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
    /// In a preview of `set`: send it with the load, which is refused if the stock has changed since.
    #[schema(required)]
    preview_id: Option<String>,
    #[serde(flatten)]
    summary: Summary,
    notes: Vec<Note>,
    bad_row_count: usize,
    /// The first 1,000, unless `all_rows` is set.
    bad_rows: Vec<Remark>,
    /// The same and, with `update`, every new one.
    skus: Vec<ImportedSku>,
}

#[derive(Serialize, ToSchema)]
struct ImportedSku {
    line: usize,
    sku: Sku,
    count: i64,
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
    let (options, wanted) = options(request.uri())?;
    let terms = ImportTerms {
        sale: options.sale,
        update: options.update,
        defer: options.defer.unwrap_or(false),
        reason: options.reason.or("import".parse().ok()),
        id: options.id,
    };
    terms.check().map_err(Problem::invalid)?;
    import_items::check_sale(&app, &terms).await?;
    let turn = app.importing.clone().try_lock_owned();
    let turn = turn
        .map_err(|_| Problem::new(Code::Overloaded, "this instance is importing another file"))?;
    let bytes = bytes_of(request, LIMITS.file_mib).await?;

    // The reading keeps the turn, since it goes on if the caller hangs up.
    let read = move || (import::read(bytes, &wanted, LIMITS), turn);
    let (list, _turn) =
        spawn_blocking(read).await.map_err(|_| Problem::invalid("the file cannot be read"))?;
    let list = list.map_err(|error| Problem::invalid(format!("{error:#}")))?;
    let service = Local { app: &app, actor: caller.actor };
    let mut plan = ImportPlan::new(list, terms, Some(&service)).await?;
    let most_shown = if options.all_rows == Some(true) { usize::MAX } else { MAX_SHOWN };
    if options.preview == Some(true) {
        return Ok(Json(ImportReport {
            preview_id: plan.preview_id(),
            ..report(plan, most_shown)
        }));
    }
    plan.hold_to_preview(options.preview_id.as_deref());
    plan.check(options.skip_bad_rows.unwrap_or(false)).map_err(refusal)?;
    plan.load(&service, drop).await?;
    Ok(Json(report(plan, most_shown)))
}

/// The usual parser takes no parameter twice, so the two lists are taken out first.
fn options(uri: &Uri) -> Result<(Options, Wanted), Problem> {
    let mut wanted = Wanted::default();
    let mut rest = form_urlencoded::Serializer::for_suffix(String::from("/?"), 2);
    for (name, value) in form_urlencoded::parse(uri.query().unwrap_or_default().as_bytes()) {
        match &*name {
            "location" => wanted.locations.push(value.into_owned()),
            "sku_column" => wanted.sku.push(value.into_owned()),
            _ => _ = rest.append_pair(&name, &value),
        }
    }
    let rest = rest.finish().parse().map_err(|_| Problem::invalid("the query is too long"))?;
    let options: Options = Params::of(&rest)?;
    wanted.stock = options.stock_column.clone();
    wanted.sheet = options.sheet.clone();
    Ok((options, wanted))
}

fn refusal(unfit: Unfit) -> Problem {
    Problem::invalid(match unfit {
        Unfit::Empty => unfit.to_string(),
        Unfit::BadRows(_) => format!("nothing was imported: {unfit}; `preview=true` lists them"),
    })
}

fn report(plan: ImportPlan, most_shown: usize) -> ImportReport {
    let summary = plan.summary(true);
    let mut bad_rows = plan.bad_rows();
    let bad_row_count = bad_rows.len();
    bad_rows.truncate(most_shown);
    let is_update = plan.terms.update.is_some();
    let is_shown = |(place, row): &(usize, PlannedRow)| {
        *place < most_shown || is_update && row.outcome.effect == Effect::Created
    };
    let imported = |(_, PlannedRow { item, outcome, .. })| ImportedSku {
        line: item.line,
        sku: item.sku,
        count: item.count,
        outcome,
    };
    ImportReport {
        platform: plan.platform,
        id: plan.terms.id.as_deref().map(str::to_owned),
        preview_id: None,
        summary,
        notes: plan.notes.iter().cloned().collect(),
        bad_row_count,
        bad_rows,
        skus: plan.planned.into_iter().enumerate().filter(is_shown).map(imported).collect(),
    }
}

struct Local<'a> {
    app: &'a App,
    actor: Actor,
}

impl Catalogue for Local<'_> {
    type Error = Problem;

    async fn names_after(&self, after: &str, archived: bool) -> Result<Vec<Sku>, Problem> {
        let filter = SkuFilter { archived, after, ..SkuFilter::default() };
        let page = giving_way(self.app, self.app.store.skus(filter, MAX_ITEMS)).await?;
        Ok(page.into_iter().map(|listing| listing.sku).collect())
    }

    async fn preview(
        &self,
        terms: &ImportTerms,
        counts: &[Count],
    ) -> Result<Vec<Outcome>, Problem> {
        import_items::preview(self.app, terms, counts).await
    }

    async fn load(&self, terms: &ImportTerms, counts: &[Count]) -> Result<Vec<Outcome>, Problem> {
        import_items::load(self.app, &self.actor, terms, counts).await
    }
}
