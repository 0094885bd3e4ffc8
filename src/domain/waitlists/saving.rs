//! Saving units for a group.
//!
//! Under `save_seconds`, the first entry that finds some of a SKU's units but too few has them kept from
//! all behind it. That holds at once. The next step of offers stores the save, which starts its time.
//! Once that is up nobody saves the SKU, until it has run out or another entry is first.

use std::collections::BTreeMap;

use super::{
    fitting::Wish,
    recording::{edit_list, list_of},
};
use crate::domain::{Draft, Entry, Event, EventEntry, Move, Rank, SaleName, Save, Sku, Stop};

/// Who saves each SKU, as found by going through some of a list's entries in their order.
#[derive(Default)]
pub struct Savers(BTreeMap<Sku, Save>);

impl Savers {
    pub fn saved_skus(&self) -> impl Iterator<Item = &Sku> {
        self.0.values().filter(|save| !save.is_over).map(|save| &save.sku)
    }

    /// Whether an earlier entry saves any of what it takes.
    pub fn keep_from(&self, wish: &Wish) -> bool {
        taken_by(wish).any(|taken| self.0.get(&taken.sku).is_some_and(|save| !save.is_over))
    }

    /// Gives the saves of this entry that are not stored yet.
    pub fn note<'a>(
        &mut self,
        draft: &Draft,
        entry: &Entry,
        wishes: impl IntoIterator<Item = &'a Wish<'a>>,
    ) -> Result<Vec<Save>, Stop> {
        let (rules, list) = list_of(draft, &entry.sale)?;
        let mut short = Vec::new();
        for wish in wishes.into_iter().filter(|_| rules.save_seconds() > 0) {
            short.extend(too_few_for(draft, wish)?);
        }
        let mut new = Vec::new();
        for sku in short {
            self.0.entry(sku.clone()).or_insert_with(|| {
                let stored = list.saves.iter().find(|it| it.sku == sku && it.rank == entry.rank);
                stored.cloned().unwrap_or_else(|| {
                    let save = Save { sku, rank: entry.rank, since: draft.now, is_over: false };
                    new.push(save.clone());
                    save
                })
            });
        }
        Ok(new)
    }

    /// Drops the stored saves that were not found again, of the entries ahead of `next` or else of all.
    /// Says whether there were any.
    pub fn drop_void(
        &self,
        draft: &mut Draft,
        sale: &SaleName,
        next: Option<Rank>,
    ) -> Result<bool, Stop> {
        let is_void = |save: &Save| {
            next.is_none_or(|next| save.rank < next) && !self.0.contains_key(&save.sku)
        };
        let has_void = draft.sale(sale)?.saves().iter().any(is_void);
        if has_void {
            edit_list(draft, sale)?.saves.retain(|save| !is_void(save));
        }
        Ok(has_void)
    }
}

/// The most of each SKU that is wanted by those whom a step has passed over, in choices that take several
/// SKUs. What such a choice saves depends on the stock of them all.
#[derive(Default)]
pub struct PassedOver(BTreeMap<Sku, i64>);

impl PassedOver {
    pub fn note(&mut self, wishes: &[Wish]) {
        for taken in wishes.iter().filter(|wish| taken_by(wish).count() > 1).flat_map(taken_by) {
            let most = self.0.entry(taken.sku.clone()).or_default();
            *most = (-taken.change.stock).max(*most);
        }
    }

    /// Whether an offer has left one of them short. If so, the next step must start from the top.
    pub fn may_save_otherwise(&self, draft: &Draft, offered: &Wish) -> Result<bool, Stop> {
        for taken in taken_by(offered) {
            if let Some(most) = self.0.get(&taken.sku)
                && draft.product(&taken.sku)?.counts().stock < *most
            {
                return Ok(true);
            }
        }
        Ok(false)
    }
}

fn taken_by<'a>(wish: &'a Wish) -> impl Iterator<Item = &'a Move> {
    wish.moves.iter().filter(|it| it.change.stock < 0)
}

/// None if it lacks some SKU altogether, or wants more than could ever come back.
fn too_few_for(draft: &Draft, wish: &Wish) -> Result<Vec<Sku>, Stop> {
    let mut short = Vec::new();
    for taken in taken_by(wish) {
        let wanted = -taken.change.stock;
        let product = draft.product(&taken.sku)?;
        let stock = product.counts().stock;
        if stock == 0 || wanted > product.supplied {
            return Ok(Vec::new());
        }
        short.extend((stock < wanted).then(|| taken.sku.clone()));
    }
    Ok(short)
}

pub fn start(draft: &mut Draft, entry: &Entry, save: Save) -> Result<(), Stop> {
    let (rules, _) = list_of(draft, &entry.sale)?;
    draft.tell(Event::EntrySaving {
        entry: EventEntry::from(entry),
        saved_sku: save.sku.clone(),
        saved_until: save.ends_at(&rules),
    });
    let saves = &mut edit_list(draft, &entry.sale)?.saves;
    saves.retain(|other| other.sku != save.sku);
    saves.push(save);
    Ok(())
}

pub fn end_where_time_is_up(draft: &mut Draft, sale: &SaleName) -> Result<(), Stop> {
    let (rules, _) = list_of(draft, sale)?;
    let now = draft.now;
    for save in &mut edit_list(draft, sale)?.saves {
        save.is_over |= save.ends_at(&rules) <= now;
    }
    Ok(())
}

/// For the SKUs that the draft has emptied. The next unit that comes back starts a new save.
pub fn end_where_none_is_left(draft: &mut Draft) -> Result<(), Stop> {
    if !draft.may_have_restless_list() {
        return Ok(());
    }
    let mut ended = Vec::new();
    for (sku, product) in draft.change.rows.products.iter().filter(|it| it.1.counts().stock == 0) {
        for sale in product.sales() {
            if draft.sale(sale)?.saves().iter().any(|save| save.sku == *sku) {
                ended.push((sale.clone(), sku.clone()));
            }
        }
    }
    for (sale, sku) in ended {
        edit_list(draft, &sale)?.saves.retain(|save| save.sku != sku);
    }
    Ok(())
}
