//! One request to a textbook shop, with the small steps that the strategies share.

use std::{
    sync::Arc,
    time::{Duration, Instant},
};

use uuid::Uuid;

use super::{
    item::Item,
    shop::Shop,
    tracer::{Step, Tracer},
};
use crate::{domain::LockKey, lock::Owner};

const POLL: Duration = Duration::from_millis(5);

#[derive(Debug, thiserror::Error)]
#[error("the lock stayed busy")]
pub struct GaveUp;

#[derive(Clone)]
pub struct Request {
    pub shop: Arc<Shop>,
    pub tracer: Arc<Tracer>,
    pub item: Item,
    pub quantity: i64,
    /// Unique to this request.
    pub token: String,
    arrived: Instant,
}

impl Request {
    pub fn new(shop: Arc<Shop>, item: Item, tracer: Arc<Tracer>) -> Self {
        let token = Uuid::new_v4().to_string();
        Self { shop, tracer, item, quantity: 1, token, arrived: Instant::now() }
    }

    pub fn redis_key(&self, kind: &str) -> String {
        self.shop.redis_key(kind, &self.item.name)
    }

    pub fn lease_ms(&self) -> String {
        self.shop.settings.lock_lease.as_millis().to_string()
    }

    /// The pause between two tries at a lock. Ends the request once its deadline has passed.
    pub async fn wait(&self) -> anyhow::Result<()> {
        self.tracer.waits("finds the lock taken, and keeps trying");
        anyhow::ensure!(self.arrived.elapsed() < self.shop.settings.command_deadline, GaveUp);
        tokio::time::sleep(POLL).await;
        Ok(())
    }

    pub async fn read_stock(&self) -> anyhow::Result<i64> {
        let select = sqlx::query_scalar("SELECT stock FROM stock WHERE item = $1");
        let stock = select.bind(&self.item.name).fetch_one(&self.shop.db).await?;
        self.tracer.did(Step::Read, format!("reads stock {stock}")).await?;
        Ok(stock)
    }

    /// Runs `work` after every earlier request for this item on this instance.
    pub async fn in_turn<T>(&self, work: impl Future<Output = T>) -> T {
        let mutex = self.shop.mutex(&self.item.name);
        let _turn = match mutex.try_lock() {
            Ok(turn) => turn,
            Err(_) => {
                self.tracer.waits("waits for its turn on this instance");
                mutex.lock().await
            }
        };
        work.await
    }

    /// Runs `work` under the service's own lock and watchdog.
    pub async fn under_lock<T>(
        &self,
        work: impl Future<Output = anyhow::Result<T>>,
    ) -> anyhow::Result<T> {
        let lock = &self.shop.lock;
        let owner = Owner::new();
        let keys = [LockKey::Stock(self.item.sku.clone(), 0)];
        let result = async {
            while lock.acquire(owner, &keys).await.is_empty() {
                self.wait().await?;
            }
            let held = format!("takes the {} lock, with a watchdog", lock.status().active);
            self.tracer.did(Step::Locked, held).await?;
            let done = lock.keep_while(owner, &keys, work).await?;
            self.tracer.did(Step::Releasing, "lets go of the lock, if it is still its own").await?;
            Ok(done)
        };
        let result = result.await;
        lock.release(owner, &keys).await;
        result
    }
}
