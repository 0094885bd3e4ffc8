//! While one batch commits, the next is loaded and decided on its result.

use flashstock::internals::local::{Gate, Proxy};
use serde_json::json;
use tokio::task::JoinHandle;

use super::rig::*;
use crate::support::*;

/// Enough to be worth a batch that overlaps.
const FOLLOWERS: usize = 103;

struct Overlap {
    app: TestApp,
    proxy: Proxy,
    commit: Gate,
    first: JoinHandle<Answer>,
    followers: Vec<JoinHandle<Answer>>,
}

/// Holds the commit of a cart with the last `anorak` and the last `sneaker`, and returns once the
/// next batch, whose buyers all want `sku`, has been decided.
async fn overlap(sku: &str) -> Overlap {
    let (app, proxy) = two_holders().await;
    for (sku, stock) in [("anorak", 1), ("sneaker", 1), ("sock", 200)] {
        app.create_sku(sku, stock).await;
    }
    let cart = order(json!({"items": [{"sku": "anorak"}, {"sku": "sneaker"}]}));
    let (commit, first) = stall(&proxy, &app, cart).await;
    // Only a load that overlaps asks for the first SKU of the commit before it.
    let mut load = proxy.hold_reply(b"anorak");
    let followers = start_many(&app, FOLLOWERS, buy(sku));
    tokio::time::timeout(PATIENCE, load.reached()).await.expect("the next batch is loaded");
    load.release();
    round_trip(&app).await;
    Overlap { app, proxy, commit, first, followers }
}

#[tokio::test]
async fn the_next_batch_is_answered_only_after_the_commit_and_needs_no_second_load() {
    let Overlap { app, proxy, commit, first, followers } = overlap("sneaker").await;
    assert_eq!(app.get("/readyz").await["queued"], 1 + FOLLOWERS);
    let _no_more_loads = proxy.hold_request(b"flashstock:load");

    commit.release();

    first.await.unwrap().expect(201);
    answers(followers).await.expect(&[("409 insufficient_stock", FOLLOWERS)]);
    app.finish().await;
}

#[tokio::test]
async fn the_next_batch_is_decided_again_if_the_commit_is_cut() {
    let Overlap { app, proxy: _proxy, commit, first, followers } = overlap("sneaker").await;

    commit.cut();

    first.await.unwrap().refused(503, "outcome_unknown");
    answers(followers).await.expect(&[("201", 1), ("409 insufficient_stock", FOLLOWERS - 1)]);
    app.finish().await;
}

#[tokio::test]
async fn the_next_batch_is_decided_again_if_the_commit_is_fenced() {
    let Overlap { app, proxy: _proxy, commit, first, followers } = overlap("sneaker").await;

    app.at(1).order(buy("anorak")).await;
    commit.release();

    first.await.unwrap().refused(409, "insufficient_stock");
    answers(followers).await.expect(&[("201", 1), ("409 insufficient_stock", FOLLOWERS - 1)]);
    app.finish().await;
}
