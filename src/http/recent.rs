//! Answers that cost a scan, shared among the callers who will take a recent one. However many poll
//! it, an answer is worked out for a fiftieth of the time.

use std::{collections::HashMap, hash::Hash, sync::Arc, time::Duration};

use futures_util::{
    FutureExt,
    future::{BoxFuture, Shared},
};
use parking_lot::Mutex;
use tokio::time::Instant;

use crate::store::Error;

const KEPT_AT_LEAST: Duration = Duration::from_secs(1);
const KEPT_PER_COST: u32 = 50;

/// With the end of its use.
type SharedResult<V> = Shared<BoxFuture<'static, (Result<Arc<V>, Error>, Instant)>>;

pub struct Recent<K, V> {
    answers: Mutex<HashMap<K, SharedResult<V>>>,
    /// Or one stall, taken for a cost, would keep an answer for hours.
    kept_at_most: Duration,
}

impl<K: Eq + Hash, V: Send + Sync + 'static> Recent<K, V> {
    pub fn new(kept_at_most: Duration) -> Self {
        Recent { answers: Mutex::default(), kept_at_most }
    }

    /// Unless `recent` is set, it runs `work`. Later callers then get that answer, so that nobody who
    /// has seen a change is shown an older one.
    pub async fn get(
        &self,
        question: K,
        recent: bool,
        work: impl Future<Output = Result<V, Error>> + Send + 'static,
    ) -> Result<Arc<V>, Error> {
        let answer = {
            let mut answers = self.answers.lock();
            let now = Instant::now();
            answers.retain(|_, answer| answer.peek().is_none_or(|(_, until)| now < *until));
            match answers.get(&question) {
                Some(answer) if recent => answer.clone(),
                _ => answers.entry(question).insert_entry(self.start(work)).get().clone(),
            }
        };
        answer.await.0
    }

    fn start(
        &self,
        work: impl Future<Output = Result<V, Error>> + Send + 'static,
    ) -> SharedResult<V> {
        let started = Instant::now();
        let at_most = self.kept_at_most;
        let timed = async move {
            let result = work.await.map(Arc::new);
            let kept = (started.elapsed() * KEPT_PER_COST).clamp(KEPT_AT_LEAST, at_most);
            let until = if result.is_ok() { Instant::now() + kept } else { started };
            (result, until)
        };
        let answer = timed.boxed().shared();
        // It must end, and give its connection back, even if every caller hangs up.
        tokio::spawn(answer.clone());
        answer
    }
}

#[cfg(test)]
mod tests {
    use tokio::time::{advance, sleep};

    use super::*;

    #[tokio::test(start_paused = true)]
    async fn an_answer_is_shared_for_fifty_times_its_cost_up_to_a_bound() {
        let ms = Duration::from_millis;
        let shared = Recent::new(ms(15_000));
        let ask = async |recent, cost, value: u8| {
            let work = sleep(ms(cost)).map(move |()| Ok(value));
            *shared.get("totals", recent, work).await.unwrap()
        };
        assert_eq!(tokio::join!(ask(true, 100, 1), ask(true, 100, 2)), (1, 1));
        advance(ms(4900)).await;
        assert_eq!(ask(true, 100, 3).await, 1);
        advance(ms(200)).await;
        assert_eq!(ask(true, 100, 4).await, 4);

        assert_eq!(ask(false, 60_000, 5).await, 5);
        assert_eq!(ask(true, 100, 6).await, 5);
        advance(ms(15_000)).await;
        assert_eq!(ask(true, 100, 7).await, 7);
    }
}
