//! Every change that can be asked for, and what comes back.

use std::sync::Arc;

use super::{
    Actor, Adjustments, Allocation, AllocationName, Buyer, BuyerLimit, Cart, Digest, Draw, Entry,
    EntryId, HoldSeconds, Listing, Order, OrderId, Part, PublicValue, Quantity, Reason, Reference,
    Rules, SaleName, Seed, Segments, Sku, Status, Step, Time, Units, WaitlistRules,
};

#[derive(Clone, Debug)]
pub enum Command {
    Buy(Purchase),
    Order(OrderId, Action),
    CreateSku(Sku, Definition),
    UpdateSku(Sku, SkuChanges),
    Adjust(Adjustments),
    /// Makes the one SKU that it would adjust, if there is none. Either way it uses up the key.
    CreateOrAdjust(Definition, Adjustments),
    /// The seed is for a waitlist that this starts.
    CreateSale(SaleName, RulesPatch, Seed),
    UpdateSale(SaleName, RulesPatch, Seed),
    Allocate(AllocationName, Cart),
    Release(AllocationName),
    /// Fences the purchases that were decided before a sale's end, or before its waitlist opened,
    /// and have not landed.
    Seal(SaleName),
    Join(NewEntry),
    ChangeEntry(EntryId, EntryChanges),
    Leave(EntryId),
    /// Gives a draw the value that it waits for, and takes its first step.
    GiveValue(SaleName, PublicValue, u16),
    /// On at most so many entries.
    Advance(SaleName, Step, u16),
    /// Its events and its adjustments record who asked for it.
    Signed(Actor, Box<Command>),
}

/// Work that nobody asked for, and that must be done before some command can be answered.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Chore {
    Expire(OrderId),
    Seal(SaleName),
}

impl From<Chore> for Command {
    fn from(chore: Chore) -> Command {
        match chore {
            Chore::Expire(id) => Command::Order(id, Action::Expire),
            Chore::Seal(sale) => Command::Seal(sale),
        }
    }
}

#[derive(Clone, Debug)]
pub struct Purchase {
    pub cart: Cart,
    pub buyer: Option<Buyer>,
    pub reference: Option<Reference>,
    pub hold: Option<HoldSeconds>,
    pub presale: bool,
    pub allocation: Option<AllocationName>,
    pub key: Option<Digest>,
}

#[derive(Clone, Debug)]
pub enum Action {
    Confirm {
        reacquire: bool,
        /// The lines that were paid for, which the order must have.
        paid_for: Option<Cart>,
    },
    Cancel {
        /// Also cancels an expired hold, which then cannot be reacquired.
        is_final: bool,
    },
    Extend(HoldSeconds),
    Amend {
        cart: Cart,
        key: Option<Digest>,
    },
    Return(Return),
    /// Does nothing unless the hold has lapsed.
    Expire,
}

#[derive(Clone, Debug)]
pub struct Return {
    /// No cart means all that remains.
    pub cart: Option<Cart>,
    /// If not, the units are written off.
    pub restock: bool,
    pub reason: Option<Reason>,
    pub key: Option<Digest>,
}

impl Action {
    /// The key that its receipt is kept under.
    pub(super) fn key(&self) -> Option<Digest> {
        match self {
            Action::Amend { key, .. } | Action::Return(Return { key, .. }) => *key,
            _ => None,
        }
    }

    /// If not, the order's status alone gives the answer.
    pub(super) fn may_change(&self, order: &Order) -> bool {
        match (self, order.status) {
            (Action::Return(_), status) => status == Status::Confirmed,
            (Action::Confirm { reacquire, .. }, Status::Expired) => *reacquire,
            (Action::Cancel { is_final }, Status::Expired) => *is_final,
            (_, status) => status == Status::Held,
        }
    }
}

#[derive(Clone, Debug)]
pub struct NewEntry {
    /// It must not be foreseeable, so it does not come from a batch's seed.
    pub id: EntryId,
    pub sale: SaleName,
    pub buyer: Buyer,
    pub sku: Sku,
    pub quantity: Quantity,
    pub reference: Option<Reference>,
}

/// `None` leaves a field alone.
#[derive(Clone, Debug)]
pub struct EntryChanges {
    pub sku: Option<Sku>,
    pub quantity: Option<Quantity>,
}

#[derive(Clone, Debug)]
pub struct Definition {
    /// Only a SKU that uses others may have none.
    pub stock: Option<Units>,
    pub sale: Option<SaleName>,
    pub segments: Segments,
    /// Distinct SKUs.
    pub uses: Vec<Part>,
    pub counts_as: i64,
}

/// `None` leaves a field alone.
#[derive(Clone, Debug, Default)]
pub struct SkuChanges {
    pub sale: Option<Option<SaleName>>,
    pub segments: Option<Segments>,
    pub archived: Option<bool>,
}

/// `None` leaves a rule alone, and `Some(None)` clears it.
#[derive(Clone, Debug, Default)]
pub struct RulesPatch {
    pub per_buyer_limit: Option<Option<BuyerLimit>>,
    pub per_order_limit: Option<Option<BuyerLimit>>,
    pub presale_starts_at: Option<Option<Time>>,
    pub starts_at: Option<Option<Time>>,
    pub ends_at: Option<Option<Time>>,
    pub paused: Option<bool>,
    pub archived: Option<bool>,
    pub waitlist: Option<Option<WaitlistRules>>,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Reply {
    Order { order: Arc<Order>, replayed: bool },
    Sku(Box<Listing>),
    Adjusted { listings: Vec<Listing>, replayed: bool },
    Sale(SaleName, Rules),
    Allocation(Allocation),
    Entry { entry: Arc<Entry>, replayed: bool },
    Draw(Box<Draw>),
}

impl Command {
    pub fn signed_by(self, actor: Actor) -> Command {
        Command::Signed(actor, self.into())
    }

    pub fn unsigned(&self) -> &Command {
        if let Command::Signed(_, command) = self { command } else { self }
    }

    /// Whether it is one that a crowd sends.
    pub fn is_from_crowd(&self) -> bool {
        matches!(self, Command::Buy(_) | Command::Join(_))
    }

    /// The order lines that it carries itself.
    pub fn lines(&self) -> usize {
        match self.unsigned() {
            Command::Buy(Purchase { cart, .. })
            | Command::Allocate(_, cart)
            | Command::Order(_, Action::Amend { cart, .. })
            | Command::Order(_, Action::Return(Return { cart: Some(cart), .. })) => {
                cart.lines().len()
            }
            Command::Adjust(adjustments) => adjustments.each.len(),
            Command::GiveValue(.., most) | Command::Advance(.., most) => usize::from(*most),
            _ => 1,
        }
    }
}

impl Reply {
    /// The order to look up, if it is not known whether this reply's commit landed.
    pub fn order_id(&self) -> Option<OrderId> {
        if let Reply::Order { order, .. } = self { Some(order.id) } else { None }
    }

    pub fn is_replay(&self) -> bool {
        use Reply::{Adjusted, Entry, Order};
        matches!(self, Order { replayed, .. } | Adjusted { replayed, .. } | Entry { replayed, .. } if *replayed)
    }
}
