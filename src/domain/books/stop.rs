//! The ways in which a command ends without a reply. Each leaves the books as they were.

use std::time::Duration;

use crate::domain::{AllocationName, Need, OrderId, Read, Refusal, Resource, SaleName};

pub enum Stop {
    Refused(Refusal),
    /// Refused, unless a lapsed hold keeps some of the resource.
    Short(Box<(Resource, Refusal)>),
    /// It reads something that was not loaded.
    Missing(Read),
    /// All the locks that its change needs, those in hand too.
    Needs(Vec<Need>),
    Wait(Wait),
}

#[derive(Debug, Default)]
pub enum Wait {
    /// Only until what its batch has changed is stored.
    #[default]
    NextRound,
    /// Until any of these is done.
    For(Vec<Chore>),
    Pause(Duration),
}

/// Work that nobody asked for, and that must be done before some command can be answered.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Chore {
    Expire(OrderId),
    Seal(SaleName),
    Release(AllocationName),
}

impl Stop {
    pub const NEXT_ROUND: Stop = Stop::Wait(Wait::NextRound);

    pub fn after(chore: Chore) -> Stop {
        Stop::Wait(Wait::For(vec![chore]))
    }

    pub fn short_of(resource: Resource, refusal: Refusal) -> Stop {
        Stop::Short(Box::new((resource, refusal)))
    }
}

impl From<Refusal> for Stop {
    fn from(refusal: Refusal) -> Stop {
        Stop::Refused(refusal)
    }
}

/// Whether a check passed, for a rule that goes on either way.
pub fn is_allowed<T>(checked: Result<T, Stop>) -> Result<bool, Stop> {
    match checked {
        Ok(_) => Ok(true),
        Err(Stop::Refused(_) | Stop::Short(_)) => Ok(false),
        Err(stop) => Err(stop),
    }
}
