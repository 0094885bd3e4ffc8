//! Making, changing, cancelling and sealing sales.

use crate::domain::{
    Draft, Event, Read, Reads, Refusal, Reply, Rules, RulesPatch, Sale, SaleName, Seed, Stop,
    event::changed_fields, stock::showing, waitlists::settings,
};

pub fn create(
    draft: &mut Draft,
    name: &SaleName,
    patch: &RulesPatch,
    seed: &Seed,
) -> Result<Reply, Stop> {
    if draft.find_sale(name)?.is_some() {
        return Err(Refusal::SaleExists(name.clone()).into());
    }
    let rules = checked(Rules::default(), patch)?;
    set_rules(draft, name, Sale::default(), rules, seed)?;
    draft.tell(Event::SaleCreated { sale: name.clone(), rules });
    Ok(Reply::Sale(name.clone(), rules))
}

pub fn reads_to_update(reads: &mut Reads, name: &SaleName) {
    reads.add(Read::Sale(name.clone()));
    reads.all.extend(reads.known.parts_in(name).iter().cloned().map(Read::Sku));
}

pub fn update(
    draft: &mut Draft,
    name: &SaleName,
    patch: &RulesPatch,
    seed: &Seed,
) -> Result<Reply, Stop> {
    let before = draft.sale(name)?.clone();
    let rules = checked(before.rules, patch)?;
    if rules != before.rules {
        let changed = changed_fields(before.rules, rules);
        let reopens = before.rules.has_ended(draft.now) && !rules.has_ended(draft.now);
        set_rules(draft, name, before, rules, seed)?;
        if reopens {
            showing::show_parts_again(draft, name)?;
        }
        draft.tell(Event::SaleUpdated { sale: name.clone(), rules, changed });
    }
    Ok(Reply::Sale(name.clone(), rules))
}

/// This alone stops its holds from being confirmed. Jobs then cancel those, and close its entries.
pub fn cancel(draft: &mut Draft, name: &SaleName) -> Result<Reply, Stop> {
    if !draft.sale(name)?.rules.cancelled {
        let now = draft.now;
        let sale = draft.edit_sale(name)?;
        sale.rules.cancelled = true;
        sale.sealed_at = Some(now);
        draft.tell(Event::SaleCancelled { sale: name.clone() });
    }
    Ok(Reply::Sale(name.clone(), draft.sale(name)?.rules))
}

/// Writes the rules as they are, which fences every purchase in flight.
pub fn seal(draft: &mut Draft, name: &SaleName) -> Result<Reply, Stop> {
    let Sale { rules, sealed_at, .. } = *draft.sale(name)?;
    if sealed_at < rules.ends_at.max(rules.waitlist.and(rules.starts_at)) {
        draft.edit_sale(name)?.sealed_at = Some(draft.now);
    }
    Ok(Reply::Sale(name.clone(), rules))
}

fn set_rules(
    draft: &mut Draft,
    name: &SaleName,
    before: Sale,
    rules: Rules,
    seed: &Seed,
) -> Result<(), Stop> {
    let waitlist = settings::list_under(&before, &rules, seed, draft.now)?;
    let after = Sale { rules, waitlist, sealed_at: Some(draft.now), ..before };
    draft.change.rows.sales.insert(name.clone(), after);
    Ok(())
}

fn checked(old: Rules, patch: &RulesPatch) -> Result<Rules, Refusal> {
    let rules = old.patched(patch);
    // Clearing `starts_at` opens the sale to all, and a presale that was set earlier may stay.
    let sets_presale = patch.presale_starts_at.flatten().is_some();
    match (rules.presale_starts_at, rules.starts_at, rules.ends_at) {
        (_, Some(start), Some(end)) if end <= start => Err(Refusal::EmptyWindow),
        (Some(presale), Some(start), _) if start <= presale => Err(Refusal::PresaleAfterOpening),
        (_, None, _) if sets_presale => Err(Refusal::PresaleAfterOpening),
        _ => Ok(rules),
    }
}
