//! Guessing a command's keys before its load, which spares a sale a second load per batch.
//! A wrong guess costs a round and nothing else: `decide` has the last word.

use std::collections::HashMap;

use crate::domain::{Command, Hint, LockKey, Need, Sku};

const MAX_HINTS: usize = 65_536;

/// Only SKUs that differ from the default have an entry.
#[derive(Default)]
pub(super) struct Hints(HashMap<Sku, Hint>);

impl Hints {
    pub fn learn(&mut self, hints: Vec<(Sku, Hint)>) {
        if self.0.len() > MAX_HINTS {
            self.0.clear();
        }
        for (sku, hint) in hints {
            if hint == Hint::default() {
                self.0.remove(&sku);
            } else {
                self.0.insert(sku, hint);
            }
        }
    }

    pub fn guess(&self, command: &Command) -> Vec<Need> {
        let purchase = match command {
            Command::Buy(purchase) => purchase,
            Command::CreateSku { sku, .. } => {
                return vec![Need::Key(LockKey::Stock(sku.clone(), 0))];
            }
            _ => return Vec::new(),
        };
        let mut needs = Vec::new();
        for (sku, _) in purchase.cart.lines() {
            let Hint { segments, limited_by } = self.0.get(sku).cloned().unwrap_or_default();
            if segments == 0 {
                // It will be refused, and a refusal needs no lock.
                return Vec::new();
            }
            needs.push(Need::AnySegment(sku.clone(), segments));
            needs.extend(limited_by.map(|sale| Need::Key(LockKey::Sale(sale))));
        }
        needs
    }
}
