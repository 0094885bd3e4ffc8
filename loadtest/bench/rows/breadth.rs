//! Many things that an order does not touch. Each row measures its control first, on the same instance.

use std::time::{Duration, Instant};

use anyhow::{Context, ensure};
use futures_util::{StreamExt, TryStreamExt, stream};
use serde_json::{Value, json};
use sqlx::{Connection, PgConnection};
use tokio::time::sleep;

use super::{lapse, orders::with_hot_sku, overload::probe};
use crate::{
    deployment::{Deployment, PLENTY, Setup},
    figures::Figures,
    instance::json,
    rig::Rig,
    wrk::Load,
};

const WIDE_SKUS: usize = 2000;
const OLD_SALES: usize = 1000;
const IDLE_LISTS: usize = 200;
const QUIET_LISTS: usize = 10_000;
const OPENING_LISTS: usize = 300;
const OFFERS_PER_LIST: usize = 100;
const CONFIRMS: u32 = 200;
const PAUSE: Duration = Duration::from_millis(20);

fn with_list(sale: &str) -> Value {
    json!({"sale": sale, "waitlist": {"offer_seconds": 3600}})
}

fn names(prefix: &str, count: usize) -> impl Iterator<Item = String> + Clone {
    (1..=count).map(move |n| format!("{prefix}{n}"))
}

async fn rate(shop: &Deployment<'_>, sku: &str) -> anyhow::Result<f64> {
    let rate = shop.buy(Load::buy(sku)).await?.rate();
    shop.first().until_idle().await?;
    Ok(rate)
}

/// Each is a sale and an entry for it.
async fn join_all(
    shop: &Deployment<'_>,
    entries: impl Iterator<Item = (String, Value)>,
) -> anyhow::Result<()> {
    let join = async |(sale, entry)| shop.post(&format!("/sales/{sale}/entries"), entry).await;
    stream::iter(entries).map(join).buffer_unordered(256).try_for_each(async |_| Ok(())).await
}

async fn until_no_step_is_due(shop: &Deployment<'_>) -> anyhow::Result<()> {
    while shop.count("SELECT count(*) FROM sales WHERE due_at <= now()").await? > 0 {
        sleep(PAUSE).await;
    }
    Ok(())
}

/// A back-in-stock list over many sold-out SKUs, and another SKU of that sale.
pub async fn wide_list(rig: &Rig) -> anyhow::Result<Figures> {
    let shop = rig.deploy(Setup::default()).await?;
    shop.post_all("/sales", [with_list("shop"), json!({"sale": "plain"})].into_iter()).await?;
    shop.post("/skus", json!({"sku": "hot", "stock": PLENTY, "sale": "shop"})).await?;
    shop.post("/skus", json!({"sku": "control", "stock": PLENTY, "sale": "plain"})).await?;
    let gone = names("gone", WIDE_SKUS);
    shop.post_all("/skus", gone.clone().map(|sku| json!({"sku": sku, "stock": 0, "sale": "shop"})))
        .await?;
    join_all(&shop, gone.map(|sku| ("shop".into(), json!({"buyer": sku, "sku": sku})))).await?;

    let figures =
        vec![("control", rate(&shop, "control").await?), ("rate", rate(&shop, "hot").await?)];

    shop.finish().await?;
    Ok(figures)
}

/// A part that bundles in many sales use. Those sales have ended, or have a list that nobody on it fits.
pub async fn shared_part(rig: &Rig, have_ended: bool) -> anyhow::Result<Figures> {
    let shop = with_hot_sku(rig, Setup::default()).await?;
    shop.supply("control", PLENTY).await?;
    let sales = names("sale", if have_ended { OLD_SALES } else { IDLE_LISTS });
    shop.post_all("/sales", sales.clone().map(|sale| with_list(&sale))).await?;
    for sale in sales.clone() {
        shop.post(
            "/skus",
            json!({"sku": sale, "stock": 0, "uses": [{"sku": "hot"}], "sale": sale}),
        )
        .await?;
    }
    join_all(&shop, sales.clone().map(|sale| (sale.clone(), json!({"buyer": "one", "sku": sale}))))
        .await?;
    for sale in sales.filter(|_| have_ended) {
        json(
            shop.first()
                .patch(&format!("/sales/{sale}"), json!({"ends_at": "2020-01-01T00:00:00Z"})),
        )
        .await?;
    }
    until_no_step_is_due(&shop).await?;

    let figures =
        vec![("control", rate(&shop, "control").await?), ("rate", rate(&shop, "hot").await?)];

    shop.finish().await?;
    Ok(figures)
}

/// A snapshot stays open, as a backup's does, while many holds of another SKU lapse.
pub async fn backup(rig: &Rig) -> anyhow::Result<Figures> {
    let shop = with_hot_sku(rig, Setup::default()).await?;
    shop.supply("held", rig.options.lapsing_holds).await?;
    lapse::hold_all(&shop, "held").await?;
    let control = rate(&shop, "hot").await?;
    let mut backup = PgConnection::connect(&shop.database.url).await?;
    let snapshot = "BEGIN ISOLATION LEVEL REPEATABLE READ; SELECT FROM installation";
    sqlx::raw_sql(snapshot).execute(&mut backup).await?;
    lapse::run_out(&shop, "held").await?;
    lapse::until_swept(&shop, "held").await?;

    let figures = vec![("control", control), ("rate", rate(&shop, "hot").await?)];

    backup.close().await?;
    shop.finish().await?;
    Ok(figures)
}

/// Many entries whose buyers are at their limit, on a list that is searched again and again. Another
/// sale with a list sells meanwhile.
pub async fn at_their_limit(rig: &Rig) -> anyhow::Result<Figures> {
    let shop = rig.deploy(Setup::default()).await?;
    let mut limited = with_list("limited");
    limited["per_buyer_limit"] = json!(1);
    shop.post_all("/sales", [limited, with_list("other")].into_iter()).await?;
    for (sku, stock, sale) in
        [("wanted", 0, "limited"), ("instead", PLENTY, "limited"), ("hot", PLENTY, "other")]
    {
        shop.post("/skus", json!({"sku": sku, "stock": stock, "sale": sale})).await?;
    }
    let count = rig.options.lapsing_holds as usize;
    let buyers = names("buyer", count);
    join_all(
        &shop,
        buyers.clone().map(|buyer| ("limited".into(), json!({"buyer": buyer, "sku": "wanted"}))),
    )
    .await?;
    shop.post_all("/orders", buyers.map(|buyer| json!({"buyer": buyer, "sku": "instead"}))).await?;
    shop.expect_orders(count as i64, 0);
    let control = rate(&shop, "hot").await?;
    let restocking = async {
        loop {
            shop.post("/skus/wanted/adjustments", json!({"delta": 1})).await?;
            sleep(PAUSE).await;
        }
    };

    let report = tokio::select! {
        report = shop.buy(Load::buy("hot")) => report?,
        failure = restocking => return failure,
    };

    ensure!(shop.count("SELECT count(order_id) FROM entries").await? == 0, "an entry had an offer");
    shop.finish().await?;
    Ok(vec![("control", control), ("rate", report.rate()), ("p99", report.p99_ms)])
}

/// Many lists open in one second, while the shop confirms holds of another SKU.
pub async fn opening_together(rig: &Rig) -> anyhow::Result<Figures> {
    const AHEAD: Duration = Duration::from_secs(3);
    let shop = with_hot_sku(rig, Setup::default()).await?;
    let holds = shop.hold("hot", CONFIRMS as usize).await?;
    let sales = names("sale", OPENING_LISTS);
    let raffle = |sale| json!({"sale": sale, "starts_at": "2200-01-01T00:00:00Z", "per_buyer_limit": 1, "waitlist": {"offer_seconds": 3600}});
    shop.post_all("/sales", sales.clone().map(raffle)).await?;
    shop.post_all(
        "/skus",
        sales.clone().map(|sale| json!({"sku": sale, "stock": OFFERS_PER_LIST, "sale": sale})),
    )
    .await?;
    let entries = |sale: String| {
        names("buyer", OFFERS_PER_LIST)
            .map(move |buyer| (sale.clone(), json!({"buyer": buyer, "sku": sale})))
    };
    join_all(&shop, sales.clone().flat_map(entries)).await?;
    let opening = Instant::now() + AHEAD;
    let starts_at = "SELECT to_json(now() + make_interval(secs => $1)) #>> '{}'";
    let starts_at: String = sqlx::query_scalar(starts_at)
        .bind(AHEAD.as_secs_f64())
        .fetch_one(&shop.database.pool)
        .await?;
    for sale in sales {
        json(shop.first().patch(&format!("/sales/{sale}"), json!({"starts_at": starts_at})))
            .await?;
    }
    sleep(opening.checked_duration_since(Instant::now()).context("the times were set too late")?)
        .await;
    let mut confirms = Vec::new();
    for (number, hold) in (0..).zip(holds) {
        let id = hold["id"].as_str().context("a hold has no id")?;
        confirms.push(probe(
            PAUSE / 2 * number,
            shop.first().post(&format!("/orders/{id}/confirm"), json!({})),
        ));
    }
    let offers = (OPENING_LISTS * OFFERS_PER_LIST) as i64;
    let offering = async {
        while shop.count("SELECT sum((waitlist_state).offered)::bigint FROM sales").await? < offers
        {
            sleep(PAUSE).await;
        }
        anyhow::Ok(opening.elapsed())
    };

    let (took, confirms) = tokio::join!(offering, futures_util::future::join_all(confirms));

    let refused =
        confirms.iter().filter(|it| !it.status.is_some_and(|status| status.is_success())).count();
    let slowest = confirms.iter().map(|it| it.ms).fold(0.0, f64::max);
    shop.expect_orders(offers, 0);
    shop.finish().await?;
    Ok(vec![
        ("rate", offers as f64 / took?.as_secs_f64()),
        ("refused", refused as f64),
        ("slowest", slowest),
    ])
}

/// Half have an entry that does not fit. The rest have ended, and the value of their draw never came.
pub async fn quiet_lists(rig: &Rig) -> anyhow::Result<Figures> {
    let shop = rig.deploy(Setup::default()).await?;
    let running = names("running", QUIET_LISTS / 2);
    let waitlist = json!({"offer_seconds": 3600, "wait_for_value": true});
    let ended =
        |sale| json!({"sale": sale, "ends_at": "2020-01-01T00:00:00Z", "waitlist": waitlist});
    shop.post_all("/sales", names("ended", QUIET_LISTS / 2).map(ended)).await?;
    shop.post_all("/sales", running.clone().map(|sale| with_list(&sale))).await?;
    shop.post_all(
        "/skus",
        running.clone().map(|sale| json!({"sku": sale, "stock": 0, "sale": sale})),
    )
    .await?;
    join_all(&shop, running.map(|sale| (sale.clone(), json!({"buyer": "one", "sku": sale}))))
        .await?;
    until_no_step_is_due(&shop).await?;
    let used = async || {
        anyhow::Ok(shop.first().processor_seconds()? + rig.backend_seconds(&shop.database).await?)
    };
    // The load's connections close meanwhile.
    sleep(Duration::from_secs(3)).await;
    let before = used().await?;
    let started = Instant::now();

    sleep(Duration::from_secs(rig.options.seconds)).await;

    let share = (used().await? - before) / started.elapsed().as_secs_f64();
    shop.finish().await?;
    Ok(vec![("processor", share * 100.0)])
}

/// One sale's commit is stuck, and another's rules are changed again and again. A third sells meanwhile.
pub async fn other_sales_rules(rig: &Rig) -> anyhow::Result<Figures> {
    let shop = rig.deploy(Setup::default()).await?;
    for (sale, sku) in [("stuck", "stuck"), ("changed", "changed"), ("third", "hot")] {
        shop.post("/sales", json!({"sale": sale})).await?;
        shop.post("/skus", json!({"sku": sku, "stock": PLENTY, "sale": sale})).await?;
    }
    let control = rate(&shop, "hot").await?;
    // It holds what a commit of that sale holds until it ends.
    let mut stuck = PgConnection::connect(&shop.database.url).await?;
    let commit = "BEGIN; SELECT check_sales(ARRAY[s], '{}') FROM sales s WHERE sale = 'stuck'";
    sqlx::raw_sql(commit).execute(&mut stuck).await?;
    let changing = async {
        for limit in 1.. {
            json(shop.first().patch("/sales/changed", json!({"per_order_limit": limit}))).await?;
            sleep(PAUSE).await;
        }
        Ok(Vec::new())
    };

    let report = tokio::select! {
        report = shop.buy(Load::buy("hot")) => report?,
        failure = changing => return failure,
    };

    stuck.close().await?;
    shop.finish().await?;
    Ok(vec![("control", control), ("rate", report.rate()), ("p99", report.p99_ms)])
}
