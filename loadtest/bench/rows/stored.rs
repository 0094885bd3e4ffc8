//! A database with years of orders in it. Lookups are held against a small database from the same
//! seed, in which each finds as much.

use std::time::Instant;

use anyhow::{Context, ensure};

use super::{lapse, orders};
use crate::{
    deployment::{Deployment, PLENTY, Setup},
    figures::{Figures, median},
    instance::json,
    rig::{Database, Lifetime, Rig},
    wrk::Load,
};

const SMALL: i64 = 50_000;
const SWEPT: usize = 1000;
const TRIES: usize = 21;

/// Each finds as much in either database.
const LOOKUPS: [&str; 17] = [
    "/orders?buyer=d93591bdf7860e1e",
    "/orders?reference=cart-43210",
    "/orders?sku=s765",
    "/orders?sale=sale-7&limit=50",
    "/orders?status=held&limit=10",
    "/orders?status=cancelled&limit=50",
    "/orders?status=expired&limit=50",
    "/orders?sku=s765&status=confirmed",
    "/orders?from=2024-01-01T10:00:00Z&limit=50",
    "/orders?limit=50",
    "/orders?sale=sale-7&limit=50&sort=newest",
    "/orders?confirmed_from=2024-01-01T10:00:00Z&confirmed_to=2024-01-01T11:00:00Z&sort=newest",
    "/orders/018cc4e5-4910-7000-8000-00000000a8ca/events",
    "/skus/s765/adjustments",
    "/sales/sale-7/report",
    "/skus?sale=sale-7",
    "/skus?prefix=s76&limit=10",
];

pub async fn large_database(rig: &Rig) -> anyhow::Result<Figures> {
    let [small, large] = databases(rig).await?;
    let deploy = |database| rig.deploy(Setup { database: Some(database), ..Setup::default() });

    let shop = deploy(small).await?;
    let when_small = lookups_ms(&shop).await?;
    shop.finish().await?;

    let shop = deploy(large.clone()).await?;
    let when_large = lookups_ms(&shop).await?;
    let slowdowns = when_large.iter().zip(when_small).map(|(large, small)| large / small);
    let slowdowns = slowdowns.zip(LOOKUPS).max_by(|a, b| a.0.total_cmp(&b.0));
    let (slowdown, worst) = slowdowns.context("no lookups")?;
    eprintln!("the lookup that size slows most is {worst}");

    let hot = new_sku(&shop).await?;
    shop.hold(&hot, SWEPT).await?;
    lapse::run_out(&shop, &hot).await?;
    let sweep = lapse::until_swept(&shop, &hot).await?;

    let mut figures = orders::measure(shop, Load::buy(&hot)).await?;
    // Or the next row would pay for this one's dirty pages.
    sqlx::query("CHECKPOINT").execute(&large.pool).await?;
    figures.extend([
        ("lookup", when_large.into_iter().fold(0.0, f64::max)),
        ("slowdown", slowdown),
        ("sweep", sweep.as_secs_f64() * 1e3),
    ]);
    Ok(figures)
}

/// The small one and the large one.
pub async fn databases(rig: &Rig) -> anyhow::Result<[Database; 2]> {
    let seed_both =
        async || anyhow::Ok([seed(rig, SMALL).await?, seed(rig, rig.options.stored_orders).await?]);
    rig.seeded.get_or_try_init(seed_both).await.cloned()
}

async fn seed(rig: &Rig, orders: i64) -> anyhow::Result<Database> {
    let started = Instant::now();
    let database = rig.seed(Lifetime::AllRuns, include_str!("../seeds/stored.sql"), orders).await?;
    let seeded = started.elapsed();
    rig.run("audit", &database).await?;
    eprintln!(
        "seeded {orders} orders in {seeded:.0?}, audited in {:.0?}",
        started.elapsed() - seeded
    );
    Ok(database)
}

/// Every run uses the same two databases.
async fn new_sku(shop: &Deployment<'_>) -> anyhow::Result<String> {
    let sku = format!("hot-{}", rand::random::<u32>());
    shop.supply(&sku, PLENTY).await?;
    Ok(sku)
}

async fn lookups_ms(shop: &Deployment<'_>) -> anyhow::Result<Vec<f64>> {
    // A hold lasts a day at most, so the seed has none.
    let sku = new_sku(shop).await?;
    shop.hold(&sku, 10).await?;
    let mut medians = Vec::new();
    for path in LOOKUPS {
        let mut times = Vec::new();
        for _ in 0..TRIES {
            let started = Instant::now();
            let page = json(shop.first().get(path)).await?;
            times.push(started.elapsed().as_secs_f64() * 1e3);
            let lists = ["orders", "skus", "events", "adjustments"];
            ensure!(lists.iter().any(|list| page[list][0].is_object()), "{path} is empty");
        }
        medians.extend(median(times));
    }
    Ok(medians)
}
