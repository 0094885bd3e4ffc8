//! A miss: one read from Postgres and one write to Redis, for all who want the name meanwhile.

use std::{collections::HashMap, sync::Arc, time::Instant};

use parking_lot::Mutex;

use super::{
    in_redis::{FillDeadline, InRedis},
    queries::Queries,
    values::{Cached, Readers, answer},
};

pub(super) struct Fills<V> {
    in_redis: Arc<InRedis>,
    queries: Arc<Queries<V>>,
    /// The fill that a name's next reader may join.
    open: Mutex<HashMap<String, Arc<Fill<V>>>>,
}

struct Fill<V> {
    started: Instant,
    readers: Mutex<Readers<V>>,
}

impl<V: Cached> Fills<V> {
    pub fn new(in_redis: &Arc<InRedis>, queries: Arc<Queries<V>>) -> Arc<Self> {
        Arc::new(Fills { in_redis: in_redis.clone(), queries, open: Mutex::default() })
    }

    /// Without a `deadline`, nothing is written to Redis.
    pub fn join(self: &Arc<Self>, name: &str, deadline: Option<FillDeadline>, readers: Readers<V>) {
        let mut open = self.open.lock();
        // An older fill could hold a value that is staler than the bound.
        match open.get(name).filter(|fill| fill.started.elapsed() < self.in_redis.delay) {
            Some(fill) => fill.readers.lock().extend(readers),
            None => {
                let fill = Arc::new(Fill { started: Instant::now(), readers: Mutex::new(readers) });
                open.insert(name.into(), fill.clone());
                tokio::spawn(self.clone().run(name.into(), deadline, fill));
            }
        }
    }

    /// A fill that began before a commit takes no more readers, and keeps its value out of Redis.
    pub fn close(&self, name: &str) {
        self.open.lock().remove(name);
    }

    async fn run(
        self: Arc<Self>,
        name: String,
        deadline: Option<FillDeadline>,
        fill: Arc<Fill<V>>,
    ) {
        let is_this = |open: &Arc<Fill<V>>| Arc::ptr_eq(open, &fill);
        let found = self.queries.read(&name).await;
        let still_open = self.open.lock().get(&name).is_some_and(is_this);
        if still_open
            && let Ok(value) = &found
            && let Some(deadline) = deadline
        {
            let bytes = serde_json::to_vec(value).expect("cached values are plain data");
            let entry = self.in_redis.name(V::KIND, &name);
            self.in_redis.fill(&entry, &bytes, value.is_some(), deadline).await;
        }
        let mut open = self.open.lock();
        if open.get(&name).is_some_and(is_this) {
            open.remove(&name);
        }
        drop(open);
        answer(std::mem::take(&mut *fill.readers.lock()), &found);
    }
}
