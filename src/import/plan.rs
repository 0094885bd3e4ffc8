//! Holding a list against the catalogue, and then loading what differs.

use std::collections::HashMap;

use serde::Serialize;
use utoipa::ToSchema;

use super::{
    list::{Item, StockList},
    look_alikes::LookAlikes,
    notes::{Kind, Note, Remark},
    rows::shown,
    terms::{Effect, MAX_ITEMS, Outcome, Terms, Update},
};
use crate::domain::{IdempotencyKey, SaleName, Sku, Supply, Units};

/// The service: over HTTP for the command, and from within for the route.
pub trait Catalogue {
    type Error;

    /// By name. An empty page is the end.
    async fn skus_after(&self, sku: &str, archived: bool) -> Result<Vec<Existing>, Self::Error>;
    /// For each, what a repeat would come to if its SKU has had this delivery.
    async fn added(
        &self,
        terms: &Terms,
        items: Vec<&Item>,
    ) -> Result<Vec<Option<Outcome>>, Self::Error>;
    async fn load(&self, terms: &Terms, items: Vec<&Item>) -> Result<Vec<Outcome>, Self::Error>;
}

pub struct Existing {
    pub sku: Sku,
    pub sale: Option<SaleName>,
    /// `None` with no cap of its own.
    pub supply: Option<Supply>,
}

pub struct Step {
    pub item: Item,
    pub before: Option<Existing>,
    /// As foreseen, until it is loaded.
    pub outcome: Outcome,
    /// It is to be loaded, and has not been.
    pub is_pending: bool,
}

pub struct Plan {
    pub platform: Option<&'static str>,
    pub terms: Terms,
    pub steps: Vec<Step>,
    pub notes: Vec<Note>,
    unreadable: Vec<Remark>,
}

#[derive(Debug, thiserror::Error)]
pub enum Unfit {
    #[error("no row has both a SKU and its stock")]
    Empty,
    #[error("line {}: {}. Bad rows: {}", .0[0].line, .0[0].text, .0.len())]
    BadRows(Vec<Remark>),
}

#[derive(Default, Serialize, ToSchema)]
#[schema(as = ImportSummary)]
pub struct Summary {
    pub created: usize,
    /// The opening stock of those.
    pub created_units: i128,
    pub updated: usize,
    pub unchanged: usize,
    pub added_before: usize,
}

impl Plan {
    /// With no catalogue, every SKU is taken to be new.
    pub async fn new<C: Catalogue>(
        mut list: StockList,
        mut terms: Terms,
        catalogue: Option<&C>,
    ) -> Result<Plan, C::Error> {
        if terms.update == Some(Update::Add) {
            terms.id.get_or_insert_with(|| digest(&list.items));
        }
        let found = look_up(&mut list, catalogue).await?;
        let mut steps = Vec::from_iter(
            list.items.into_iter().zip(found).map(|(item, before)| Step::new(item, before, &terms)),
        );
        if list.platform.is_some() && terms.update == Some(Update::Total) {
            for Step { item, .. } in steps.iter().filter(|step| step.takes_from_a_selling_sku()) {
                list.notes.add(Kind::MayNotBeTotal, item.line, &shown(&item.sku));
            }
        }
        if let Some(catalogue) = catalogue.filter(|_| terms.id.is_some()) {
            pass_over_added(&mut steps, &terms, catalogue).await?;
        }
        Ok(Plan {
            platform: list.platform,
            terms,
            steps,
            notes: list.notes.take(),
            unreadable: list.bad_rows,
        })
    }

    /// Tells `progress` how many more are done. It stops at the first request that fails.
    pub async fn load<C: Catalogue>(
        &mut self,
        catalogue: &C,
        progress: impl Fn(usize),
    ) -> Result<(), C::Error> {
        let mut pending = Vec::from_iter(self.steps.iter_mut().filter(|step| step.is_pending));
        for part in pending.chunks_mut(MAX_ITEMS) {
            let outcomes =
                catalogue.load(&self.terms, part.iter().map(|step| &step.item).collect()).await?;
            for (step, outcome) in part.iter_mut().zip(outcomes) {
                (step.outcome, step.is_pending) = (outcome, false);
            }
            progress(part.len());
        }
        Ok(())
    }

    /// Those that cannot be read, and those whose count the service refuses, by line.
    pub fn bad_rows(&self) -> Vec<Remark> {
        let refused = self
            .steps
            .iter()
            .filter_map(|step| Some((step.item.line, step.outcome.detail.as_deref()?)));
        let all = self.unreadable.iter().map(|it| (it.line, &*it.text)).chain(refused);
        let mut bad = Vec::from_iter(all.map(|(line, text)| Remark { line, text: text.into() }));
        bad.sort_by_key(|remark| remark.line);
        bad
    }

    /// Why nothing may be loaded.
    pub fn check(&self, skip_bad_rows: bool) -> Result<(), Unfit> {
        let bad_rows = self.bad_rows();
        match (bad_rows.is_empty(), self.steps.is_empty()) {
            (true, true) => Err(Unfit::Empty),
            (false, is_all) if is_all || !skip_bad_rows => Err(Unfit::BadRows(bad_rows)),
            _ => Ok(()),
        }
    }

    /// Of what has been done, or `with_pending` of what would be.
    pub fn summary(&self, with_pending: bool) -> Summary {
        let mut summary = Summary::default();
        for Step { item, outcome, .. } in
            self.steps.iter().filter(|step| with_pending || !step.is_pending)
        {
            match outcome.effect {
                Effect::Created => {
                    summary.created += 1;
                    summary.created_units += i128::from(item.count);
                }
                Effect::Updated => summary.updated += 1,
                Effect::Unchanged => summary.unchanged += 1,
                Effect::AddedBefore => summary.added_before += 1,
                Effect::Refused => {}
            }
        }
        summary
    }
}

/// Each item's SKU as it is stored. Notes the names that look like another's, listed or stored.
async fn look_up<C: Catalogue>(
    StockList { items, notes, .. }: &mut StockList,
    catalogue: Option<&C>,
) -> Result<Vec<Option<Existing>>, C::Error> {
    let mut looks = LookAlikes::default();
    for (place, Item { line, sku, .. }) in items.iter().enumerate() {
        if let Some(other) = looks.add(sku, place).map(|first| &items[first]) {
            let (sku, like) = (shown(sku), shown(&other.sku));
            notes.add(
                Kind::LookAlike,
                *line,
                &format!("{sku} looks like {like} on line {}", other.line),
            );
        }
    }
    let places: HashMap<&Sku, usize> = items.iter().map(|item| &item.sku).zip(0..).collect();
    let (mut found, mut alike) = (Vec::from_iter(items.iter().map(|_| None)), Vec::new());
    for (catalogue, archived) in catalogue.into_iter().flat_map(|it| [(it, false), (it, true)]) {
        let mut page = catalogue.skus_after("", archived).await?;
        while let Some(last) = page.last().map(|it| it.sku.clone()) {
            for existing in page {
                match places.get(&existing.sku) {
                    Some(place) => found[*place] = Some(existing),
                    None => alike.extend(looks.find(&existing.sku).map(|at| (at, existing.sku))),
                }
            }
            page = catalogue.skus_after(&last, archived).await?;
        }
    }
    for (place, stored) in alike.into_iter().filter(|(place, _)| found[*place].is_none()) {
        let Item { line, sku, .. } = &items[place];
        let (sku, like) = (shown(sku), shown(&stored));
        notes.add(Kind::LookAlike, *line, &format!("{sku} looks like {like}, which exists"));
    }
    Ok(found)
}

/// Settles the steps whose SKU has had this delivery.
async fn pass_over_added<C: Catalogue>(
    steps: &mut [Step],
    terms: &Terms,
    catalogue: &C,
) -> Result<(), C::Error> {
    let mut updates = Vec::from_iter(steps.iter_mut().filter(|step| step.before.is_some()));
    for part in updates.chunks_mut(MAX_ITEMS) {
        let added = catalogue.added(terms, part.iter().map(|step| &step.item).collect()).await?;
        for (step, earlier) in part.iter_mut().zip(added) {
            if let Some(outcome) = earlier {
                (step.outcome, step.is_pending) = (outcome, false);
            }
        }
    }
    Ok(())
}

impl Step {
    fn new(item: Item, before: Option<Existing>, terms: &Terms) -> Step {
        let (sku, stock) = (shown(&item.sku), item.count);
        let outcome = match (before.as_ref().map(|it| it.supply), terms.update) {
            (None, _) => Outcome {
                after: Some(Supply { stock, supplied: stock, shortfall: 0 }),
                ..Outcome::plain(Effect::Created)
            },
            (Some(_), None) => Outcome::plain(Effect::Unchanged),
            (Some(None), _) => Outcome::refused(format!(
                "{sku} has no stock of its own; list the SKUs that it uses"
            )),
            (Some(_), Some(Update::Total)) if item.is_zeroed => Outcome::refused(format!(
                "{sku} is switched off or backordered, so its row is no total; use --update set"
            )),
            (Some(Some(supply)), Some(update)) => {
                foresee(&sku, supply, update, item.count, terms.defer)
            }
        };
        Step { is_pending: outcome.after.is_some(), item, before, outcome }
    }

    fn takes_from_a_selling_sku(&self) -> bool {
        let change = self.before.as_ref().and_then(|it| it.supply).zip(self.outcome.after);
        change.is_some_and(|(was, after)| was.supplied > was.stock && after.stock < was.stock)
    }
}

fn foresee(sku: &str, before: Supply, update: Update, count: i64, defer: bool) -> Outcome {
    let count = Units::new(count).expect("the reader has checked it");
    let after = before.plus(before.delta(update.change(count)));
    if after == before {
        Outcome::plain(Effect::Unchanged)
    } else if after.shortfall > before.shortfall && !defer {
        let (out, total) = (after.supplied, count.get());
        Outcome::refused(format!(
            "{sku} has {out} held or sold, more than this total of {total}; --defer writes the rest off as units come back"
        ))
    } else if after.stock > Units::MAX.get() {
        Outcome::refused(format!(
            "{sku} would have over the limit of {} in stock",
            Units::MAX.get()
        ))
    } else {
        Outcome { after: Some(after), ..Outcome::plain(Effect::Updated) }
    }
}

/// The same for every spelling and order of the same counts.
fn digest(items: &[Item]) -> IdempotencyKey {
    let mut counts = Vec::from_iter(items.iter().map(|item| (&item.sku, item.count)));
    counts.sort_unstable();
    let counts = Vec::from_iter(counts.into_iter().map(|(sku, count)| (sku, count.to_string())));
    IdempotencyKey::from_content(counts.iter().flat_map(|(sku, count)| [&***sku, count]))
}
