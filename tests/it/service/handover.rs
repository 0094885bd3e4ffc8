//! An instance keeps a lock until another waits for it, and only writes wait.

use flashstock::internals::local::Proxy;
use futures_util::FutureExt;
use serde_json::json;

use super::rig::*;
use crate::{servers, support::*};

/// Two instances that commit one order at a time. The first reaches Postgres through a proxy, and
/// each reaches Redis through its own.
async fn shop() -> (TestApp, Proxy, [Proxy; 2]) {
    let (database_url, redis_url) = (servers::database().await, servers::redis().await);
    let (postgres, detour) = Proxy::before(&database_url).unwrap();
    let [(first, first_url), (second, second_url)] =
        [(); 2].map(|()| Proxy::before(&redis_url).unwrap());
    let builder = TestApp::builder().instances(2).database_url(&database_url);
    let builder = builder.settings(move |index, settings| {
        (settings.lock_lease, settings.batch_lines) = (LONG_LEASE, 1);
        settings.redis_url = [&first_url, &second_url][index].clone();
        if index == 0 {
            settings.database_url = detour.clone();
        }
    });
    (builder.start().await, postgres, [first, second])
}

#[tokio::test]
async fn a_lock_that_nobody_else_wants_stays_from_round_to_round() {
    let (app, postgres, [redis, _other]) = shop().await;
    app.create_sku("sneaker", 100).await;
    let (mut commit, first) = stall(&postgres, &app, buy("sneaker")).await;
    let backlog = start_many(&app, 20, buy("sneaker"));
    until_queued(&app, 21).await;
    // Those behind a held commit leave its track once, to be tried without locks. This goes last.
    app.send(buy("hat")).await.refused(404, "unknown_sku");
    let mut release = redis.hold_request(b"release");

    for _ in 0..5 {
        std::mem::replace(&mut commit, postgres.hold_request(COMMIT)).release();
        commit.reached().await;
    }

    assert_eq!(release.reached().now_or_never(), None);
    commit.release();
    first.await.unwrap().expect(201);
    answers(backlog).await.expect(&[("201", 20)]);
    release.reached().await;
    release.release();
    app.finish().await;
}

#[tokio::test]
async fn a_busy_instance_hands_its_lock_to_one_that_waits() {
    let (app, postgres, [_other, redis]) = shop().await;
    app.create_sku("sneaker", 50).await;
    let (commit, first) = stall(&postgres, &app, buy("sneaker")).await;
    let backlog = start_many(&app, 49, buy("sneaker"));
    until_queued(&app, 50).await;
    let mut refusal = redis.hold_reply(b"stock:0:sneaker");
    let rival = start(app.at(1), buy("sneaker"));
    refusal.reached().await;
    refusal.release();

    commit.release();

    // Had it waited for the backlog, no unit would be left.
    rival.await.unwrap().expect(201);
    first.await.unwrap().expect(201);
    answers(backlog).await.expect(&[("201", 48), ("409 insufficient_stock", 1)]);
    app.finish().await;
}

#[tokio::test]
async fn replays_and_refusals_do_not_wait_for_a_frozen_holder() {
    let (app, proxy) = proxied(|_, settings| settings.lock_lease = LONG_LEASE).await;
    app.open_sale(json!({"sale": "drop", "per_buyer_limit": 1}), &["sneaker"], 5).await;
    let by = |buyer| buy("sneaker").with("buyer", buyer);
    let id = app.order(by("ann").key("k")).await;
    let (frozen, bob) = stall(&proxy, &app, by("bob")).await;

    // Nor, on the holder itself, for the commit that is held up.
    for client in [app.at(1), app.at(0)] {
        assert_eq!(client.order(by("ann").key("k")).await, id);
        client.send(by("ann")).await.refused(409, "buyer_limit_reached");
    }

    frozen.release();
    bob.await.unwrap().expect(201);
    app.finish().await;
}
