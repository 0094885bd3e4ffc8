//! SIGTERM.

use flashstock::internals::local::{Proxy, Redis};
use nix::sys::signal::Signal;

use super::rig::*;
use crate::{servers, support::*};

#[tokio::test]
async fn it_answers_what_it_accepted_deletes_twice_and_frees_its_locks() {
    let folder = servers::scratch();
    let redis = Redis::start(folder.path(), &[]).await.unwrap();
    let app = TestApp::builder().instances(0).redis_url(&redis.url()).start().await;
    let (proxy, detour) = Proxy::before(app.database_url()).unwrap();
    let patient = [
        "LOCK_LEASE",
        "DATABASE_TIMEOUT",
        "REDIS_TIMEOUT",
        "SHUTDOWN_DEADLINE",
        "COMMAND_DEADLINE",
    ]
    .map(|name| format!("FLASHSTOCK_{name}_MS"));
    let mut variables = Vec::from_iter(patient.iter().map(|name| (name.as_str(), "60000")));
    variables.extend([("DATABASE_URL", detour.as_str()), ("FLASHSTOCK_CACHE_DELAY_MS", "3000")]);
    let mut served = Served::start(&app, &variables).await;
    served.client.create_sku("sneaker", 5).await;
    served.client.create_sku("hat", 5).await;
    let (gate, committing) = stall(&proxy, &served.client, buy("sneaker")).await;
    let waiting = start(&served.client, buy("hat"));
    until_queued(&served.client, 2).await;

    served.process.signal(Signal::SIGTERM);
    let probe =
        async || served.client.try_send(get("/readyz")).await.is_ok_and(|a| a.status == 503);
    until("it says that it is draining", probe).await;
    gate.release();

    committing.await.unwrap().expect(201);
    waiting.await.unwrap().expect(201);
    // As a stalled reader would leave it, between the two deletes.
    let id: uuid::Uuid =
        sqlx::query_scalar("SELECT id FROM installation").fetch_one(app.db()).await.unwrap();
    redis
        .query::<()>(&["SET", &format!("flashstock:{id}:cache:stock:hat"), "stale"])
        .await
        .unwrap();

    assert!(served.process.wait().await.unwrap().success());
    assert_eq!(redis.query::<Vec<String>>(&["KEYS", "*"]).await.unwrap(), [""; 0]);
}

#[tokio::test]
async fn it_stops_at_the_deadline_though_postgres_never_answers() {
    let app = TestApp::builder().instances(0).start().await;
    let (proxy, detour) = Proxy::before(app.database_url()).unwrap();
    let variables = [
        ("DATABASE_URL", detour.as_str()),
        ("FLASHSTOCK_DATABASE_TIMEOUT_MS", "600000"),
        ("FLASHSTOCK_SHUTDOWN_DEADLINE_MS", "300"),
    ];
    let mut served = Served::start(&app, &variables).await;
    served.client.create_sku("sneaker", 5).await;
    let (_gate, stuck) = stall(&proxy, &served.client, buy("sneaker")).await;
    stuck.abort();

    assert!(served.process.terminate().await.unwrap().success());

    assert!(served.process.output().contains("work undone"));
}
