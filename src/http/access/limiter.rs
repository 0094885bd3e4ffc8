//! How often each buyer may call.
//!
//! Each request puts its buyer one interval in debt, and time pays the debt off. A buyer with no
//! debt is the same as one never seen, and is forgotten. So memory grows with the requests of the
//! last two seconds, however many buyers there have been.

use std::{
    collections::HashMap,
    time::{Duration, Instant},
};

use parking_lot::Mutex;

use crate::domain::Buyer;

/// A burst may be this many seconds' worth of requests.
const MOST_DEBT: Duration = Duration::from_secs(2);
const FEWEST_TO_SWEEP: usize = 1024;

pub struct Limiter {
    interval: Duration,
    debts: Mutex<Debts>,
}

#[derive(Default)]
struct Debts {
    paid_off_at: HashMap<Buyer, Instant>,
    /// Twice what the last sweep left, so that sweeping costs each request a constant.
    sweep_at: usize,
}

impl Limiter {
    pub fn new(requests_per_second: u32) -> Limiter {
        Limiter { interval: Duration::from_secs(1) / requests_per_second, debts: Mutex::default() }
    }

    /// A refusal adds no debt, so the buyer's next turn is never more than a second away.
    pub fn admits(&self, buyer: &Buyer, now: Instant) -> bool {
        let mut debts = self.debts.lock();
        if debts.paid_off_at.len() >= debts.sweep_at {
            debts.sweep(now);
        }
        let paid_off_at = debts.paid_off_at.entry(buyer.clone()).or_insert(now);
        let with_this_one = now.max(*paid_off_at) + self.interval;
        if with_this_one > now + MOST_DEBT {
            return false;
        }
        *paid_off_at = with_this_one;
        true
    }
}

impl Debts {
    fn sweep(&mut self, now: Instant) {
        self.paid_off_at.retain(|_, paid_off_at| *paid_off_at > now);
        self.sweep_at = FEWEST_TO_SWEEP.max(2 * self.paid_off_at.len());
        self.paid_off_at.shrink_to(self.sweep_at);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn admitted(limiter: &Limiter, buyer: &str, now: Instant) -> usize {
        let buyer = buyer.parse().unwrap();
        (0..100).filter(|_| limiter.admits(&buyer, now)).count()
    }

    #[test]
    fn a_buyer_gets_a_burst_and_then_the_rate() {
        let limiter = Limiter::new(10);
        let start = Instant::now();
        let after = |ms| start + Duration::from_millis(ms);

        assert_eq!(admitted(&limiter, "ann", start), 20);
        assert_eq!(admitted(&limiter, "bob", start), 20);
        assert_eq!(admitted(&limiter, "ann", after(99)), 0);
        assert_eq!(admitted(&limiter, "ann", after(1000)), 10);
        assert_eq!(admitted(&limiter, "ann", after(60_000)), 20);
    }

    #[test]
    fn a_crowd_is_forgotten_and_a_debt_is_not() {
        let limiter = Limiter::new(10);
        let start = Instant::now();
        let ann = "ann".parse().unwrap();
        let mut anns = 0;

        // 20,000 new buyers a second for five seconds, while one keeps asking.
        for number in 0..=100_000 {
            let now = start + Duration::from_micros(50) * number;
            assert!(limiter.admits(&number.to_string().parse().unwrap(), now));
            anns += u32::from(limiter.admits(&ann, now));
            assert!(limiter.debts.lock().paid_off_at.len() < 5000);
        }

        assert_eq!(anns, 20 + 5 * 10);
    }
}
