//! The composite types in which sales and the picks of their entries travel, as `migrations/` declares them.

use crate::domain::{
    EntryId, Pick, Rules, Sale, SaleName, SaleUse, Time, Version, Waitlist, WaitlistRules,
};

#[derive(sqlx::Type)]
#[sqlx(type_name = "sale_record")]
pub(super) struct SaleRow {
    sale: SaleName,
    version: Version,
    sealed_at: Option<Time>,
    per_buyer_limit: Option<i64>,
    per_order_limit: Option<i64>,
    presale_starts_at: Option<Time>,
    starts_at: Option<Time>,
    ends_at: Option<Time>,
    paused: bool,
    archived: bool,
    waitlist: Option<WaitlistRules>,
    waitlist_state: Option<Waitlist>,
}

impl SaleRow {
    pub fn new((sale, stored, used): &(SaleName, Sale, SaleUse)) -> SaleRow {
        let Sale { rules, version, sealed_at, waitlist } = stored.clone();
        SaleRow {
            sale: sale.clone(),
            version: if *used == SaleUse::Watched { Version::NONE } else { version },
            sealed_at,
            per_buyer_limit: rules.per_buyer_limit,
            per_order_limit: rules.per_order_limit,
            presale_starts_at: rules.presale_starts_at,
            starts_at: rules.starts_at,
            ends_at: rules.ends_at,
            paused: rules.paused,
            archived: rules.archived,
            waitlist: rules.waitlist,
            waitlist_state: waitlist,
        }
    }

    pub fn split(self) -> (SaleName, Sale) {
        let rules = Rules {
            per_buyer_limit: self.per_buyer_limit,
            per_order_limit: self.per_order_limit,
            presale_starts_at: self.presale_starts_at,
            starts_at: self.starts_at,
            ends_at: self.ends_at,
            paused: self.paused,
            archived: self.archived,
            waitlist: self.waitlist,
        };
        let SaleRow { sale, version, sealed_at, waitlist_state: waitlist, .. } = self;
        (sale, Sale { rules, version, sealed_at, waitlist })
    }
}

#[derive(sqlx::Type)]
#[sqlx(type_name = "pick_row")]
pub(super) struct PickRow {
    sale: SaleName,
    kind: String,
    most: i32,
}

impl PickRow {
    pub fn new((sale, pick): &(SaleName, Pick)) -> PickRow {
        let (kind, most) = match *pick {
            Pick::Claims => ("claims", 0),
            Pick::Turns(most) => ("turns", most),
            Pick::Unranked(most) => ("unranked", most),
            Pick::Waiting(most) => ("waiting", most),
        };
        PickRow { sale: sale.clone(), kind: kind.into(), most: most.into() }
    }
}

#[derive(sqlx::Type)]
#[sqlx(type_name = "picked_row")]
pub(super) struct PickedRow {
    pub ids: Vec<EntryId>,
}
