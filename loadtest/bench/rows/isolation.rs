//! One slow thing beside the hot SKU, on the same instance. Each row checks that it really happened.

use std::time::{Duration, Instant};

use anyhow::{Context, ensure};
use futures_util::future::try_join_all;
use reqwest::{StatusCode, header::RETRY_AFTER};
use serde_json::{Value, json};
use sqlx::{Connection, PgConnection};
use tokio::time::sleep;

use super::{bystanders::sell_during, orders::with_hot_sku};
use crate::{
    deployment::{Deployment, PLENTY, Setup},
    figures::Figures,
    instance::json,
    rig::{Lifetime, Rig},
    wrk::Load,
};

const PATIENCE: Duration = Duration::from_secs(30);
const PAUSE: Duration = Duration::from_millis(50);
const WAITING_BUYERS: i64 = 32;
const GUEST_CONNECTIONS: usize = 4;
const PAGE_SKUS: usize = 2000;

pub async fn locked_sku(rig: &Rig) -> anyhow::Result<Figures> {
    let shop = with_hot_sku(rig, Setup::default()).await?;
    shop.supply("locked", PLENTY).await?;
    let mut outsider = PgConnection::connect(&shop.database.url).await?;
    let lock = "BEGIN; SELECT FROM stock WHERE sku = 'locked' FOR UPDATE";
    sqlx::raw_sql(lock).execute(&mut outsider).await?;
    let buy = |buyer: i64| {
        shop.first().post("/orders", json!({"sku": "locked"})).header("Idempotency-Key", buyer)
    };
    let keep_trying = async |buyer| {
        let started = Instant::now();
        while started.elapsed().as_secs() < rig.options.seconds {
            let answer = buy(buyer).send().await?;
            let (status, says_when) = (answer.status(), answer.headers().contains_key(RETRY_AFTER));
            let is_proper = status == StatusCode::SERVICE_UNAVAILABLE && says_when;
            ensure!(is_proper, "a buyer of the locked SKU got {status}: {}", answer.text().await?);
            sleep(PAUSE).await;
        }
        Ok(())
    };
    let wait = async { try_join_all((0..WAITING_BUYERS).map(keep_trying)).await.map(|_| vec![]) };

    let figures = sell_during(&shop, PATIENCE, wait).await?;

    outsider.close().await?;
    try_join_all((0..WAITING_BUYERS).map(|buyer| json(buy(buyer)))).await?;
    let stored = shop.count("SELECT count(*) FROM orders WHERE skus[1] = 'locked'").await?;
    ensure!(
        stored == WAITING_BUYERS,
        "{WAITING_BUYERS} buyers who tried again have {stored} orders"
    );
    shop.expect_orders(WAITING_BUYERS, 0);
    shop.finish().await?;
    Ok(figures)
}

pub async fn long_history(rig: &Rig) -> anyhow::Result<Figures> {
    let earlier = rig.options.history_orders;
    let shop = seeded(rig, include_str!("../seeds/long_history.sql"), earlier).await?;
    let order = |quantity| json!({"sku": "regular", "buyer": "guest", "quantity": quantity});
    let keep_buying = async |_| {
        let (started, mut bought) = (Instant::now(), 0);
        while started.elapsed().as_secs() < rig.options.seconds {
            shop.post("/orders", order(1)).await?;
            bought += 1;
        }
        anyhow::Ok(bought)
    };
    let mut bought = 0;
    let guest = async {
        let started = Instant::now();
        bought = try_join_all((0..GUEST_CONNECTIONS).map(keep_buying)).await?.iter().sum();
        Ok(vec![("guest", bought as f64 / started.elapsed().as_secs_f64())])
    };

    let figures = sell_during(&shop, PATIENCE, guest).await?;

    // With room for one more unit, two are refused and one is sold: every order was counted.
    let limit = json!({"per_buyer_limit": earlier + bought + 1});
    json(shop.first().patch("/sales/limited", limit)).await?;
    let two: Value = shop.first().post("/orders", order(2)).send().await?.json().await?;
    ensure!(two["code"] == "buyer_limit_reached", "the limit let the guest through: {two}");
    shop.post("/orders", order(1)).await?;
    shop.expect_orders(bought + 1, 0);
    shop.finish().await?;
    Ok(figures)
}

/// The sale's report comes first, and then its one buyer is erased.
pub async fn erasure(rig: &Rig) -> anyhow::Result<Figures> {
    let orders = rig.options.history_orders;
    let shop = seeded(rig, include_str!("../seeds/long_history.sql"), orders).await?;
    let report_and_erase = async {
        let started = Instant::now();
        let report = json(shop.first().get("/sales/limited/report")).await?;
        ensure!(report["sold"] == orders, "the report has {} sold", report["sold"]);
        let reported = started.elapsed();
        let erased = shop.post("/buyers/guest/erase", json!({})).await?;
        ensure!(erased["orders"] == orders, "it erased {erased}");
        let erasing = started.elapsed() - reported;
        Ok(vec![("report", reported.as_secs_f64()), ("erasing", erasing.as_secs_f64())])
    };

    let figures = sell_during(&shop, 2 * PATIENCE, report_and_erase).await?;

    let left = shop.count("SELECT count(*) FROM orders WHERE buyer = 'guest'").await?;
    ensure!(left == 0, "{left} orders still name the buyer");
    shop.finish().await?;
    Ok(figures)
}

/// The hold takes one unit of each SKU, and every load of it reads all their segments.
pub async fn wide_hold(rig: &Rig) -> anyhow::Result<Figures> {
    let lines = rig.options.wide_lines;
    let shop = seeded(rig, include_str!("../seeds/wide_hold.sql"), lines).await?;
    let items = Vec::from_iter((1..=lines).map(|n| json!({"sku": format!("w{n}")})));
    let take_and_lapse = async {
        let started = Instant::now();
        let hold = shop.post("/orders", json!({"items": items, "hold_seconds": 1})).await?;
        let taking = started.elapsed().as_secs_f64();
        ensure!(hold["items"].as_array().map(Vec::len) == Some(items.len()), "lines are missing");
        let id = hold["id"].as_str().context("the hold has no id")?;
        let overdue = "SELECT extract(epoch FROM now() - expires_at)::float8 FROM orders
                       WHERE id = $1::uuid AND status = 'expired'";
        loop {
            let query = sqlx::query_scalar(overdue).bind(id);
            if let Some(expiring) = query.fetch_optional(&shop.database.pool).await? {
                return Ok(vec![("taking", taking), ("expiring", expiring)]);
            }
            sleep(PAUSE).await;
        }
    };

    let figures = sell_during(&shop, PATIENCE, take_and_lapse).await.context("the wide hold")?;

    let back = shop.count("SELECT sum(stock)::bigint FROM stock WHERE sku <> 'hot'").await?;
    ensure!(back == 64 * lines, "{back} of {} units are back on sale", 64 * lines);
    shop.expect_orders(1, 0);
    shop.finish().await?;
    Ok(figures)
}

/// With the hot SKU in the sale, each of its commits outdates the page.
pub async fn sale_page(rig: &Rig, hot_is_inside: bool) -> anyhow::Result<Figures> {
    let shop = rig.deploy(Setup::default()).await?;
    shop.post("/sales", json!({"sale": "big"})).await?;
    let sale = hot_is_inside.then_some("big");
    shop.post("/skus", json!({"sku": "hot", "stock": PLENTY, "sale": sale})).await?;
    let others = usize::from(hot_is_inside)..PAGE_SKUS;
    let others = others.map(|n| json!({"sku": format!("s{n}"), "stock": 100, "sale": "big"}));
    shop.post_all("/skus", others).await?;
    let page = json(shop.first().get("/sales/big/stock")).await?;
    ensure!(page["skus"].as_array().map(Vec::len) == Some(PAGE_SKUS), "the page is not full");
    let read = async {
        let readers = Load { connections: 1000, ..Load::get("/sales/big/stock") };
        let report = readers.run(rig, shop.first()).await?;
        ensure!(report.succeeded > 0, "no reader was served");
        Ok(vec![("readers", report.rate()), ("unread", (report.refused + report.broken) as f64)])
    };

    let figures = sell_during(&shop, PATIENCE, read).await?;

    shop.finish().await?;
    Ok(figures)
}

async fn seeded<'a>(rig: &'a Rig, script: &str, size: i64) -> anyhow::Result<Deployment<'a>> {
    let database = Some(rig.seed(Lifetime::Row, script, size).await?);
    with_hot_sku(rig, Setup { database, ..Setup::default() }).await
}
