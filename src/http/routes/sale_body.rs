//! A sale as the answers show it.

use serde::Serialize;
use utoipa::ToSchema;

use crate::domain::{Rules, SaleName};

#[derive(Serialize, ToSchema)]
pub struct Sale {
    pub sale: SaleName,
    #[serde(flatten)]
    pub rules: Rules,
}

impl Sale {
    pub fn new(sale: SaleName, rules: Rules) -> Sale {
        Sale { sale, rules }
    }
}
