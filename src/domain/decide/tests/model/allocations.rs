//! The model's allocations. The simulator has the waves.

use std::collections::BTreeSet;

use super::{Model, Seen, SetAside, Verdict, counts::kept, refuse_if};
use crate::domain::{EventKind::*, *};

impl Model {
    pub(super) fn allocate(&mut self, name: &AllocationName, cart: &Cart) -> Verdict {
        refuse_if(self.allocations.contains_key(name), "AllocationExists")?;
        refuse_if(cart.skus().any(|sku| !self.skus.contains_key(sku)), "UnknownSku")?;
        let units = self.reach(cart.lines().iter().map(|(sku, units)| (sku, *units)));
        self.check_stock(&units, &None)?;
        self.allocations
            .insert(name.clone(), SetAside { units, open: true, ordered: BTreeSet::new() });
        self.events.push(AllocationCreated);
        Ok(Seen::Allocation)
    }

    pub(super) fn resize(&mut self, name: &AllocationName, asked: &AllocationChanges) -> Verdict {
        let request = format!("{name} {:?}", asked.remaining);
        let is_repeat = self.is_repeat(asked.key, &request)?;
        let SetAside { units, open, ordered } =
            self.allocations.get(name).ok_or("UnknownAllocation")?;
        if is_repeat {
            return Ok(Seen::Allocation);
        }
        refuse_if(!open, "AllocationReleased")?;
        refuse_if(asked.remaining.keys().any(|sku| !self.skus.contains_key(sku)), "UnknownSku")?;

        let left = |sku: &Sku| self.left_in(&Some(name.clone()), sku).unwrap_or(0);
        let mut more =
            self.reach(asked.remaining.iter().map(|(sku, wanted)| (sku, wanted - left(sku))));
        more.retain(|sku, more| {
            let is_new = *more > 0 && !units.contains_key(sku);
            *more =
                asked.remaining.get(sku).copied().unwrap_or((left(sku) + *more).max(0)) - left(sku);
            is_new || *more != 0
        });
        refuse_if(
            more.keys().any(|sku| ordered.contains(sku) && !units.contains_key(sku)),
            "OrderedUnlisted",
        )?;
        self.check_stock(&more, &None)?;

        self.events.extend((!more.is_empty()).then_some(AllocationChanged));
        let units = &mut self.allocations.get_mut(name).unwrap().units;
        for (sku, more) in more {
            *units.entry(sku).or_default() += more;
        }
        self.receipts.extend(asked.key.map(|key| (key, request)));
        Ok(Seen::Allocation)
    }

    pub(super) fn release(&mut self, name: &AllocationName) -> Verdict {
        let open = &mut self.allocations.get_mut(name).ok_or("UnknownAllocation")?.open;
        self.events.extend(std::mem::take(open).then_some(AllocationReleased));
        Ok(Seen::Allocation)
    }

    pub(super) fn note_guests(&mut self) {
        for order in &self.orders {
            let Some(name) = &order.asked.allocation else { continue };
            let reached = self.reach(kept(&order.items));
            self.allocations.get_mut(name).unwrap().ordered.extend(reached.into_keys());
        }
    }
}
