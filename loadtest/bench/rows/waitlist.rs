//! Joining a waitlist, and drawing, serving and polling a long one.

use std::{
    fs,
    time::{Duration, Instant},
};

use anyhow::{Context, ensure};
use serde_json::{Value, json};
use tokio::time::sleep;

use super::{bystanders::sell_during, orders::with_hot_sku};
use crate::{
    deployment::{Deployment, Setup, check_stored},
    figures::Figures,
    instance::json,
    rig::{Lifetime, Rig},
    wrk::Load,
};

const PATIENCE: Duration = Duration::from_secs(300);
/// Of `ten`, which go at the opening.
const FIRST_OFFERS: i64 = 1000;
const FREED_UNITS: usize = 200;
const POLLED_ENTRIES: i64 = 100_000;

pub async fn join(rig: &Rig, wanted: Value) -> anyhow::Result<Figures> {
    let shop = rig.deploy(Setup::default()).await?;
    let (opens, waitlist) = ("2200-01-01T00:00:00Z", json!({"offer_seconds": 600}));
    let sale =
        json!({"sale": "raffle", "per_buyer_limit": 1, "starts_at": opens, "waitlist": waitlist});
    shop.post("/sales", sale).await?;
    let sizes =
        ["eight", "nine", "ten"].map(|sku| json!({"sku": sku, "stock": 100, "sale": "raffle"}));
    shop.post_all("/skus", sizes.into_iter()).await?;
    let load = Load { path: "/sales/raffle/entries".into(), ..Load::order(wanted) };

    let report = load.run(rig, shop.first()).await?.served()?;

    check_stored(
        shop.count("SELECT count(*) FROM entries").await?,
        report.succeeded,
        report.unanswered,
    )?;
    shop.finish().await?;
    Ok(vec![("rate", report.rate()), ("p99", report.p99_ms)])
}

pub async fn long_list(rig: &Rig) -> anyhow::Result<Figures> {
    let (shop, opening) = open(rig, false).await?;
    let (freed, polls) = (free_units(&shop).await?, poll(&shop).await?);
    let peak = vec![("peak", shop.first().peak_mb()?)];
    finish(shop).await?;
    Ok([opening, freed, polls, peak].concat())
}

/// Every entry must be ranked before the first offer.
pub async fn with_public_value(rig: &Rig) -> anyhow::Result<Figures> {
    let (shop, opening) = open(rig, true).await?;
    let peak = vec![("peak", shop.first().peak_mb()?)];
    finish(shop).await?;
    Ok([opening, peak].concat())
}

/// Opens the raffle while the hot SKU sells.
async fn open(rig: &Rig, waits_for_value: bool) -> anyhow::Result<(Deployment<'_>, Figures)> {
    let script =
        include_str!("../seeds/waitlist.sql").replace(":waits", &waits_for_value.to_string());
    let database = Some(rig.seed(Lifetime::Row, &script, rig.options.entries).await?);
    let shop = with_hot_sku(rig, Setup { database, ..Setup::default() }).await?;
    shop.post("/skus/ten/adjustments", json!({"delta": FIRST_OFFERS})).await?;
    let opening = async {
        let started = Instant::now();
        json(shop.first().patch("/sales/raffle", json!({"starts_at": null}))).await?;
        if waits_for_value {
            shop.post("/sales/raffle/draw", json!({"public_value": "7"})).await?;
        }
        until_offered(&shop, FIRST_OFFERS, Duration::from_millis(20)).await?;
        Ok(vec![("opening", started.elapsed().as_secs_f64())])
    };
    let figures = sell_during(&shop, PATIENCE, opening).await?;
    Ok((shop, figures))
}

/// One unit of `nine` goes down the list: each entry that is offered it leaves.
async fn free_units(shop: &Deployment<'_>) -> anyhow::Result<Figures> {
    shop.first().until_idle().await?;
    shop.post("/skus/nine/adjustments", json!({"delta": 1})).await?;
    until_offered(shop, FIRST_OFFERS + 1, Duration::from_millis(20)).await?;
    let holder = "SELECT entry_id::text FROM orders WHERE status = 'held' AND skus[1] = 'nine'";
    let mut waits_ms = Vec::new();
    for _ in 0..FREED_UNITS {
        let id: String = sqlx::query_scalar(holder).fetch_one(&shop.database.pool).await?;
        // Or the job would still be looking, on account of the last offer.
        sleep(Duration::from_millis(rand::random_range(10..30))).await;
        let started = Instant::now();
        shop.post(&format!("/entries/{id}/cancel"), json!({})).await?;
        until_offered(shop, FIRST_OFFERS + 1, Duration::from_millis(1)).await?;
        waits_ms.push(started.elapsed().as_secs_f64() * 1e3);
    }
    let passed_over = "SELECT count(*) FROM entries WHERE sale = 'raffle' AND status = 'waiting'
                       AND rank < (SELECT rank FROM entries WHERE order_id IS NOT NULL ORDER BY rank LIMIT 1)";
    let passed_over = shop.count(passed_over).await?;
    ensure!(passed_over * 2 >= shop.rig.options.entries, "only {passed_over} were passed over");
    waits_ms.sort_by(f64::total_cmp);
    Ok(vec![("freed50", waits_ms[FREED_UNITS / 2]), ("freed99", waits_ms[FREED_UNITS * 99 / 100])])
}

/// The first load meets most entries for the first time, and the second has met them all.
async fn poll(shop: &Deployment<'_>) -> anyhow::Result<Figures> {
    let ids = sqlx::query_scalar("SELECT id::text FROM entries WHERE number <= $1 AND number > 0");
    let ids: Vec<String> = ids.bind(POLLED_ENTRIES).fetch_all(&shop.database.pool).await?;
    let file = shop.rig.new_path();
    fs::write(&file, ids.join("\n"))?;
    let load = Load { body: json!({}), mode: Some("polls"), file: Some(file), ..Load::get("/") };
    let first = load.run(shop.rig, shop.first()).await?.served()?;
    let seconds = Some((2.0 * ids.len() as f64 / first.rate()) as u64 + 1);
    Load { seconds, ..load.clone() }.run(shop.rig, shop.first()).await?.served()?;

    let again = load.run(shop.rig, shop.first()).await?.served()?;

    let last = format!("/entries/{}/status", ids.last().context("there is no entry")?);
    let last = json(shop.first().get(&last)).await?;
    ensure!(last["position"].is_i64() || last["status"] != "waiting", "it has no position: {last}");
    Ok(vec![("cold", first.rate()), ("polls", again.rate()), ("polls99", again.p99_ms)])
}

async fn until_offered(shop: &Deployment<'_>, offers: i64, pause: Duration) -> anyhow::Result<()> {
    while shop.count("SELECT (waitlist_state).offered FROM sales").await? < offers {
        sleep(pause).await;
    }
    Ok(())
}

async fn finish(shop: Deployment<'_>) -> anyhow::Result<()> {
    shop.expect_orders(shop.count("SELECT count(order_id) FROM entries").await?, 0);
    shop.finish().await
}
