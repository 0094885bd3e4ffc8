//! All of the business rules.
//!
//! Commands are decided one by one, each seeing the effects of those before it. One that would write
//! a row whose key is not held changes nothing, and names all the keys that it needs. Refusals and
//! replays write nothing, so they need no key, but for a keyed purchase just after its sale's end.

mod admin;
mod books;
mod buy;
mod lifecycle;
#[cfg(test)]
mod tests;

use books::Books;

use super::{Command, Held, Need, Plan, Refusal, Reply, Snapshot, Verdict};

pub fn decide<'a>(
    snapshot: Snapshot,
    commands: impl IntoIterator<Item = &'a Command>,
    held: Held,
) -> Plan {
    let mut books = Books::open(snapshot, held);
    let verdicts = commands.into_iter().map(|command| books.judge(command)).collect();
    books.close(verdicts)
}

enum Stop {
    Refused(Refusal),
    Needs(Vec<Need>),
}

impl From<Refusal> for Stop {
    fn from(refusal: Refusal) -> Stop {
        Stop::Refused(refusal)
    }
}

impl Books {
    fn judge(&mut self, command: &Command) -> Verdict {
        let events_before = self.writes.events.len();
        let outcome = self.apply(command);
        let wrote = self.writes.events.len() > events_before;
        match outcome {
            Ok(reply) => Verdict::Answer { answer: Ok(reply), wrote },
            Err(Stop::Refused(refusal)) => Verdict::Answer { answer: Err(refusal), wrote },
            Err(Stop::Needs(needs)) => {
                assert!(!wrote, "a command that must wait has changed the books");
                Verdict::Needs(needs)
            }
        }
    }

    fn apply(&mut self, command: &Command) -> Result<Reply, Stop> {
        match command {
            Command::Buy(purchase) => self.buy(purchase),
            Command::Order(id, action) => self.act(*id, action),
            Command::CreateSku { sku, stock, sale, segments } => {
                self.create_sku(sku, *stock, sale, *segments)
            }
            Command::UpdateSku { sku, sale, segments } => self.update_sku(sku, sale, *segments),
            Command::Adjust(adjustment) => self.adjust(adjustment),
            Command::CreateSale(sale, patch) => self.create_sale(sale, patch),
            Command::UpdateSale(sale, patch) => self.update_sale(sale, patch),
        }
    }
}
