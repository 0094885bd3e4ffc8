//! An allocation with a `release_at` is a wave. A job releases it, and nobody has to wait for that: a
//! command that depends on it has it released first.

use crate::domain::{AllocationName, Chore, Draft, Refusal, Sku, Stop, Time};

/// A mistyped time must not put the units on sale at once.
pub fn check_ahead(draft: &Draft, release_at: Option<Time>) -> Result<(), Stop> {
    if release_at.is_some_and(|at| at <= draft.now) {
        return Err(Refusal::ReleaseInPast(draft.now).into());
    }
    Ok(())
}

pub fn check_not_due(draft: &Draft, name: &AllocationName) -> Result<(), Stop> {
    if draft.allocation(name)?.is_due(draft.now) {
        return Err(Stop::after(Chore::Release(name.clone())));
    }
    Ok(())
}

/// For a command that the stock of `sku` would refuse.
pub fn check_none_due(draft: &Draft, sku: &Sku) -> Result<(), Stop> {
    for name in draft.stored.rows.allocations.keys() {
        if draft.allocation(name)?.remaining(sku) > 0 {
            check_not_due(draft, name)?;
        }
    }
    Ok(())
}
