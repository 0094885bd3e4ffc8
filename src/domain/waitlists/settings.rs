//! What a change of a sale's rules does to its list.

use crate::domain::{Refusal, Rules, Sale, Seed, Time, Waitlist};

/// The list that the sale has under `new` rules.
pub fn list_under(
    before: &Sale,
    new: &Rules,
    seed: &Seed,
    now: Time,
) -> Result<Option<Waitlist>, Refusal> {
    let old = &before.rules;
    let has_other_draw =
        new.starts_at != old.starts_at || new.waits_for_value() != old.waits_for_value();
    let mut list = match &before.waitlist {
        Some(list) if list.joined > 0 => {
            check_fair(list, old, new, now)?;
            list.clone()
        }
        // One that has opened with nobody starts again, since its seed may have been shown.
        Some(list) if !(has_other_draw && list.has_opened(old, now)) => list.clone(),
        _ => Waitlist::new(seed.clone(), now),
    };
    list.has_run |= new.starts_at.is_none() && !new.paused;
    if new.save_seconds() == 0 {
        list.saves.clear();
    }
    Ok(new.waitlist.and(Some(list)))
}

/// Nothing may undo a draw, repeat it, or treat some of a list's entries unlike the rest.
fn check_fair(list: &Waitlist, old: &Rules, new: &Rules, now: Time) -> Result<(), Refusal> {
    let why = if new.waitlist.is_none() {
        "`waitlist` cannot be turned off once it has had an entry"
    } else if new.waits_for_value() != old.waits_for_value() {
        "`wait_for_value` cannot change once the waitlist has had an entry"
    } else if list.has_opened(old, now) && new.starts_at != old.starts_at {
        "`starts_at` cannot move once the waitlist has opened, since it is drawn only once"
    } else if list.waiting > 0 && old.has_ended(now) && !new.has_ended(now) {
        "the sale cannot reopen while its waiting entries are still being closed; try again shortly"
    } else {
        return Ok(());
    };
    Err(Refusal::WaitlistInUse(why))
}
