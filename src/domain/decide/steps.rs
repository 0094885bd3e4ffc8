//! A waitlist's steps: the draw, then offers, and at the sale's end the closing of its entries.

use std::sync::Arc;

use super::{books::Books, stop::Stop};
use crate::domain::{
    Entry, EntryStatus, Event, Need, PublicValue, Rank, Refusal, Reply, SaleName, Step,
};

impl Books {
    pub(super) fn give_value(
        &mut self,
        sale: &SaleName,
        value: &PublicValue,
        most: u16,
    ) -> Result<Reply, Stop> {
        let (rules, list) = self.waitlist(sale)?;
        if !rules.waits_for_value() || list.public_value.as_ref().is_some_and(|it| it != value) {
            return Err(Refusal::ValueNotAwaited(sale.clone()).into());
        }
        if !list.has_opened(&rules, self.state.now) {
            return Err(match rules.starts_at {
                Some(start) => Refusal::SaleNotStarted(sale.clone(), start),
                None => Refusal::SalePaused(sale.clone()),
            }
            .into());
        }
        if list.public_value.is_none() {
            let unranked = self.entries_for(sale, Step::Draw, most)?;
            self.require(vec![Need::sale(sale)])?;
            self.write_waitlist(sale).public_value = Some(value.clone());
            let given = Event::SaleValueGiven { sale: sale.clone(), public_value: value.clone() };
            self.writes.events.push(given);
            self.draw(sale, &unranked, most);
        }
        self.show_draw(sale)
    }

    pub(super) fn advance(
        &mut self,
        sale: &SaleName,
        step: Step,
        most: u16,
    ) -> Result<Reply, Stop> {
        let (rules, list) = self.waitlist(sale)?;
        if list.due(&rules, self.state.now) == Some(step) {
            let entries = self.entries_for(sale, step, most)?;
            match step {
                Step::Draw => {
                    self.require(vec![Need::sale(sale)])?;
                    self.draw(sale, &entries, most);
                }
                Step::Offer => self.offer(&entries)?,
                Step::Close => {
                    self.require(vec![Need::sale(sale)])?;
                    entries.iter().for_each(|entry| self.end_entry(entry, EntryStatus::Closed));
                }
            }
        }
        self.show_draw(sale)
    }

    /// They were picked from the list as it is stored, so nothing may have been done to it since.
    fn entries_for(&self, sale: &SaleName, step: Step, most: u16) -> Result<Vec<Arc<Entry>>, Stop> {
        if self.has_written_sale(sale) {
            return Err(Stop::RELOAD);
        }
        Ok(self.picked(sale, step.pick(most)).collect())
    }

    /// The draw is made, and its seed shown, by the step that finds no more entries to rank.
    fn draw(&mut self, sale: &SaleName, unranked: &[Arc<Entry>], most: u16) {
        let (rules, now) = (self.sale(sale).rules, self.state.now);
        let list = self.write_waitlist(sale);
        list.drawn_at = (unranked.len() < most.into()).then_some(now);
        let list = list.clone();
        for entry in unranked {
            let ticket = list.seed.ticket(list.public_value.as_deref().unwrap_or(""), entry.id);
            self.store_entry(Entry { rank: Rank::drawn(ticket), ..Entry::clone(entry) }, false);
        }
        if list.drawn_at.is_some() {
            self.writes.events.push(Event::SaleDrawn { draw: list.draw(sale, &rules) });
            self.writes.waitlists.insert(sale.clone());
        }
    }

    fn show_draw(&self, sale: &SaleName) -> Result<Reply, Stop> {
        let (rules, list) = self.waitlist(sale)?;
        Ok(Reply::Draw(list.draw(sale, &rules).into()))
    }
}
