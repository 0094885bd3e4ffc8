//! Large answers yield to writes. Sending one costs as much as many orders, so while the instance is
//! writing they leave at a bounded rate, oldest first.
//!
//! They leave in groups, one a tick. A group's readers then share one read of the cache, so a page
//! that every commit outdates is fetched once a tick and not once a commit.

use std::{collections::HashMap, sync::Arc, time::Duration};

use axum::{
    body::HttpBody,
    extract::{Request, State},
    middleware::Next,
    response::Response,
};
use parking_lot::Mutex;
use tokio::time::{Instant, sleep, sleep_until};

use super::{Code, Problem};
use crate::{batcher::Batcher, domain::SaleName, read_timeouts::ReadTimeouts, settings::Settings};

/// About 120 SKUs of a page.
const LARGE_BYTES: usize = 8 * 1024;
const TICK: Duration = Duration::from_millis(50);
/// The write queue is empty for a moment after each batch, which is not the end of a rush.
const AFTER_WRITES: Duration = Duration::from_millis(250);

/// Each kind of answer has its own queue, so that a crowd on one does not hold up the others.
pub struct Pacers {
    pub lists: Arc<Pacer>,
    pub docs: Arc<Pacer>,
    pub draws: Arc<Pacer>,
    pages: Arc<Pacer>,
    /// The size of each large page when it was last sent.
    page_bytes: Mutex<HashMap<SaleName, usize>>,
}

impl Pacers {
    pub fn new(settings: &Settings, batcher: &Arc<Batcher>) -> Pacers {
        let pacer = |queue| {
            Arc::new(Pacer {
                batcher: batcher.clone(),
                origin: Instant::now(),
                schedule: Mutex::new(Schedule::new(settings)),
                deadline: settings.command_deadline,
                timeouts: ReadTimeouts::new(queue),
            })
        };
        Pacers {
            lists: pacer("lists"),
            docs: pacer("docs"),
            draws: pacer("draws"),
            pages: pacer("pages"),
            page_bytes: Mutex::default(),
        }
    }

    /// Comes before the page is read, so that the wait makes neither its counts nor its time stale.
    pub async fn wait_for_page(&self, sale: &SaleName) -> Result<(), Problem> {
        let bytes = self.page_bytes.lock().get(sale).copied();
        self.pages.wait(bytes.unwrap_or(0)).await
    }

    pub fn note_page(&self, sale: SaleName, bytes: usize) {
        let mut page_bytes = self.page_bytes.lock();
        if bytes < LARGE_BYTES {
            page_bytes.remove(&sale);
        } else {
            page_bytes.insert(sale, bytes);
        }
    }
}

pub struct Pacer {
    batcher: Arc<Batcher>,
    origin: Instant,
    schedule: Mutex<Schedule>,
    deadline: Duration,
    timeouts: ReadTimeouts,
}

impl Pacer {
    /// Returns when an answer of this size may leave.
    pub async fn wait(&self, bytes: usize) -> Result<(), Problem> {
        if bytes < LARGE_BYTES {
            return Ok(());
        }
        let writing = self.batcher.depths().iter().any(|(_, depth)| *depth > 0);
        let turn = {
            let mut schedule = self.schedule.lock();
            schedule.book(self.origin.elapsed(), bytes, writing)
        };
        match turn {
            Turn::Now => {}
            Turn::At(tick) => sleep_until(self.origin + tick).await,
            Turn::TooLate => {
                // Refused at once, a client that polls in a loop would only ask faster.
                sleep(self.deadline).await;
                self.timeouts.record();
                return Err(Code::Overloaded.into());
            }
        }
        Ok(())
    }
}

/// Middleware for a route whose answer may wait after it is made.
pub async fn pace(
    State(pacer): State<Arc<Pacer>>,
    request: Request,
    next: Next,
) -> Result<Response, Problem> {
    let response = next.run(request).await;
    pacer.wait(response.body().size_hint().lower() as usize).await?;
    Ok(response)
}

/// All times count from the pacer's origin.
struct Schedule {
    bytes_per_second: f64,
    deadline: Duration,
    paced_until: Duration,
    booked_until: Duration,
}

#[derive(Debug, PartialEq)]
enum Turn {
    Now,
    At(Duration),
    TooLate,
}

impl Schedule {
    fn new(settings: &Settings) -> Schedule {
        Schedule {
            bytes_per_second: f64::from(settings.large_answers_kb_per_second) * 1000.0,
            deadline: settings.command_deadline,
            paced_until: Duration::ZERO,
            booked_until: Duration::ZERO,
        }
    }

    fn book(&mut self, now: Duration, bytes: usize, writing: bool) -> Turn {
        if writing {
            self.paced_until = now + AFTER_WRITES;
        }
        if now >= self.paced_until {
            return Turn::Now;
        }
        let start = self.booked_until.max(now);
        if start > now + self.deadline {
            return Turn::TooLate;
        }
        self.booked_until = start + Duration::from_secs_f64(bytes as f64 / self.bytes_per_second);
        let into_tick = Duration::from_nanos_u128(start.as_nanos() % TICK.as_nanos());
        Turn::At(start - into_tick + TICK)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn while_writes_wait_a_tick_takes_its_share_and_afterwards_nothing_waits() {
        let ms = Duration::from_millis;
        let mut schedule = Schedule::new(&Settings {
            large_answers_kb_per_second: 1000,
            command_deadline: ms(100),
            ..Settings::default()
        });
        let mut book = |now, writing| schedule.book(ms(now), 25_000, writing);
        assert_eq!(book(0, false), Turn::Now);

        let turns = [true, false, true, true, true].map(|writing| book(1001, writing));
        assert_eq!(turns, [1050, 1050, 1100, 1100, 1150].map(|tick| Turn::At(ms(tick))));
        assert_eq!(book(1001, true), Turn::TooLate);
        assert_eq!(book(1030, true), Turn::At(ms(1150)), "a refusal booked nothing");

        assert_eq!(book(1280, false), Turn::Now);
    }
}
