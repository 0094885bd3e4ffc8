//! One Postgres and one Redis for the whole test binary. They end, and their folders go, when it
//! does. A test that faults a server starts its own, or puts a `Proxy` before these.

use std::sync::{
    LazyLock,
    atomic::{AtomicU32, Ordering},
};

use flashstock::internals::local::{Postgres, Redis, Scratch};
use tokio::sync::OnceCell;

static FOLDER: LazyLock<Scratch> = LazyLock::new(scratch);

pub fn scratch() -> Scratch {
    Scratch::new().expect("a temporary folder")
}

pub async fn postgres() -> &'static Postgres {
    static SHARED: OnceCell<Postgres> = OnceCell::const_new();
    let start = || async {
        let folder = FOLDER.path().join("postgres");
        Postgres::start(&folder, &["max_connections=1000"]).await.expect("the shared Postgres")
    };
    SHARED.get_or_init(start).await
}

/// The URL of a new, empty database.
pub async fn database() -> String {
    static MADE: AtomicU32 = AtomicU32::new(0);
    let name = format!("test_{}", MADE.fetch_add(1, Ordering::Relaxed));
    postgres().await.create_database(&name).await.expect("a new database")
}

/// The service prefixes its keys with its database's id, so tests can share this Redis.
pub async fn redis() -> String {
    static SHARED: OnceCell<Redis> = OnceCell::const_new();
    let start = || async {
        Redis::start(&FOLDER.path().join("redis"), &[]).await.expect("the shared Redis")
    };
    SHARED.get_or_init(start).await.url()
}
