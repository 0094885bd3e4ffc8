//! The ways in which a rule ends without a reply.

use crate::domain::{Chore, Need, Refusal, Wait};

pub(super) enum Stop {
    Refused(Refusal),
    /// All the locks that the command needs, those in hand too.
    Needs(Vec<Need>),
    /// It takes another load, which may have to search for lapsed holds.
    Load {
        searching: bool,
    },
    Wait(Wait),
}

impl Stop {
    pub const RELOAD: Stop = Stop::Load { searching: false };

    pub fn after(chores: impl IntoIterator<Item = Chore>) -> Stop {
        Stop::Wait(Wait::For(chores.into_iter().collect()))
    }

    /// If the commands behind this one must wait too: whether their next load should search. Where
    /// one had to, its neighbours mostly will, and each would otherwise find that out by itself.
    pub fn holds_up(&self) -> Option<bool> {
        match self {
            Stop::Refused(_) => None,
            Stop::Load { searching } => Some(*searching),
            Stop::Needs(_) | Stop::Wait(_) => Some(false),
        }
    }
}

impl From<Refusal> for Stop {
    fn from(refusal: Refusal) -> Stop {
        Stop::Refused(refusal)
    }
}
