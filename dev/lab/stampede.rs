//! A crowd of buyers on fresh stock, with nothing stalled and nothing broken.

use std::{
    sync::{
        Arc,
        atomic::{AtomicI64, Ordering},
    },
    time::Instant,
};

use anyhow::Context;
use futures_util::{StreamExt, TryStreamExt, stream};
use serde::Serialize;
use uuid::Uuid;

use super::{
    real_service::RealService,
    report::Tally,
    request::Request,
    shop::Shop,
    strategy::{FLASHSTOCK, Strategy},
    tracer::{Intent, Told},
};
use crate::{domain::Sku, settings::Settings};

/// Buyers in flight. On the real path each costs two of this process's file descriptors.
const AT_ONCE: usize = 100;

#[derive(Serialize)]
pub struct Outcome {
    strategy: &'static str,
    buyers: i64,
    #[serde(flatten)]
    tally: Tally,
    elapsed_ms: u128,
}

pub async fn textbook(
    shop: &Arc<Shop>,
    strategy: &'static Strategy,
    units: i64,
    buyers: i64,
    answered: &AtomicI64,
) -> anyhow::Result<Outcome> {
    let sku = fresh_sku()?;
    shop.supply(&strategy.item(&sku), units).await?;
    let buy = || async {
        let request = Request::new(shop.clone(), strategy.item(&sku), Arc::default());
        strategy.run(Intent::Buy, &request).await
    };
    let (turned_away, elapsed_ms) = buy_all(buyers, answered, buy).await?;
    let books = shop.books(&strategy.item(&sku)).await?.context("the SKU is gone")?;
    Ok(Outcome {
        strategy: strategy.name,
        buyers,
        tally: Tally::of(books, turned_away),
        elapsed_ms,
    })
}

/// Starts a second service for the purpose, so that no order lands among the real ones.
pub async fn real(
    mut settings: Settings,
    units: i64,
    buyers: i64,
    answered: &AtomicI64,
) -> anyhow::Result<Outcome> {
    settings.database_schema = "flashstock_lab_service".into();
    let (_host, real) = RealService::start(settings).await?;
    let sku = fresh_sku()?;
    real.supply(&sku, units).await?;
    let (turned_away, elapsed_ms) =
        buy_all(buyers, answered, || real.run(Intent::Buy, &sku)).await?;
    let tally = Tally::of(real.books(&sku).await?, turned_away);
    Ok(Outcome { strategy: FLASHSTOCK, buyers, tally, elapsed_ms })
}

fn fresh_sku() -> anyhow::Result<Sku> {
    Ok(format!("stampede-{}", Uuid::new_v4().simple()).parse()?)
}

/// How many were turned away, and the milliseconds that it took.
async fn buy_all<F>(
    buyers: i64,
    answered: &AtomicI64,
    buy: impl Fn() -> F,
) -> anyhow::Result<(i64, u128)>
where
    F: Future<Output = anyhow::Result<Told>>,
{
    let began = Instant::now();
    let answers = stream::iter(0..buyers).map(|_| buy()).buffer_unordered(AT_ONCE);
    let answers = answers.inspect(|_| _ = answered.fetch_add(1, Ordering::Relaxed));
    let answers: Vec<_> = answers.try_collect().await?;
    let turned_away = answers.iter().map(|answer| i64::from(*answer != Told::Sold)).sum();
    Ok((turned_away, began.elapsed().as_millis()))
}
