//! Ten open consoles beside the hot SKU, on the large database with a long waitlist added.
//!
//! Their requests are sent from here, since ten browsers would take the processors for themselves.

use std::{
    convert::Infallible,
    fs,
    time::{Duration, Instant},
};

use anyhow::Context;
use futures_util::future::try_join_all;
use serde_json::json;
use tokio::time::sleep;

use super::stored;
use crate::{
    deployment::{Deployment, PLENTY, Setup},
    figures::{Figures, median},
    instance::json,
    rig::{Rig, field},
    wrk::Load,
};

/// The machine drifts by more than the consoles cost, so runs with and without them take turns.
const PAIRS: usize = 12;
/// Likewise while nothing is sold, since Postgres still tidies up after the sale at first.
const IDLE_PAIRS: usize = 5;
const IDLE: Duration = Duration::from_secs(10);

/// Each request of a page, and the seconds between its polls, as `console/src` has them.
type Page = Vec<(String, u64)>;

fn page(requests: &[(&str, u64)]) -> Page {
    [("/readyz", 2), ("/webhooks", 4)]
        .iter()
        .chain(requests)
        .map(|&(path, every)| (path.into(), every))
        .collect()
}

fn sale(name: &str, tab: &[(&str, u64)]) -> Page {
    let own = [
        (format!("/sales/{name}"), 4),
        (format!("/totals?sale={name}"), 2),
        (format!("/sales/{name}/stock"), 4),
        (format!("/sales/{name}/report?limit=1&from=2100-01-01T00:00:00Z"), 5),
        (format!("/skus?sale={name}&limit=200"), 30),
    ];
    [page(tab), own.into()].concat()
}

fn open_pages() -> Vec<Page> {
    let mut overview =
        page(&[("/totals", 2), ("/sales?ended=false&limit=8", 4), ("/events?last=8", 4)]);
    let listed = ["drop", "raffle", "sale-0", "sale-1", "sale-2", "sale-3", "sale-4", "sale-5"];
    overview.extend(listed.map(|sale| (format!("/totals?sale={sale}"), 5)));
    overview.extend(listed.map(|sale| (format!("/sales/{sale}/stock"), 10)));
    let skus = sale("drop", &[("/skus?sale=drop&limit=15", 4)]);
    let others = [
        sale("drop", &[("/orders?sale=drop&sort=newest&limit=15", 4)]),
        sale(
            "raffle",
            &[
                ("/sales/raffle/draw?limit=1", 4),
                ("/sales/raffle/entries?limit=15", 4),
                ("/sales/raffle/entries?in_turn=true&limit=10", 4),
            ],
        ),
        page(&[
            ("/skus/hot", 2),
            ("/stock/hot", 4),
            ("/skus?uses=hot&limit=15", 4),
            ("/skus/hot/adjustments?limit=8", 4),
            ("/allocations?sku_or_parts=hot&limit=15", 4),
            ("/orders?sku=hot&sort=newest&limit=15", 4),
        ]),
    ];
    [vec![overview; 4], vec![skus; 3], others.into()].concat()
}

fn other_pages() -> [Page; 6] {
    [
        page(&[("/skus?limit=15", 4), ("/allocations?limit=15", 4)]),
        page(&[("/orders?sort=newest&limit=15", 4)]),
        page(&[("/buyers/buyer-7", 4), ("/orders?buyer=buyer-7&sort=newest&limit=15", 4)]),
        page(&[
            ("/skus?contains=none&limit=9", 8),
            ("/skus?contains=none&archived=true&limit=9", 8),
            ("/sales?contains=none&limit=9", 8),
            ("/orders?reference=none&sort=newest&limit=9", 8),
        ]),
        sale("raffle", &[("/sales/raffle/report?limit=50", 10)]),
        sale("sale-7", &[("/sales/sale-7/report?limit=50", 10)]),
    ]
}

pub async fn ten_open(rig: &Rig) -> anyhow::Result<Figures> {
    let [_, database] = stored::databases(rig).await?;
    let waitlist = include_str!("../seeds/waitlist.sql").replace(":waits", "false");
    database.fill(&waitlist, rig.options.entries).await?;
    let shop = rig.deploy(Setup { database: Some(database), ..Setup::default() }).await?;
    shop.post("/sales", json!({"sale": "drop"})).await?;
    shop.post("/skus", json!({"sku": "hot", "stock": PLENTY, "sale": "drop"})).await?;
    shop.buy(Load::buy("hot")).await?;

    let mut slowest = Duration::ZERO;
    for page in open_pages().into_iter().chain(other_pages()) {
        let started = Instant::now();
        try_join_all(page.iter().map(|(path, _)| json(shop.first().get(path)))).await?;
        slowest = slowest.max(started.elapsed());
    }

    let mut ratios = Vec::new();
    for pair in 0..PAIRS {
        let mut rates = [0.0; 2];
        for with in [pair % 2, 1 - pair % 2] {
            let selling = shop.buy(Load::buy("hot"));
            let report = if with == 1 { watched(&shop, selling).await } else { selling.await };
            rates[with] = report?.rate();
        }
        ratios.push(rates[1] / rates[0]);
    }
    eprintln!("with the consoles open, each pair kept {ratios:.2?}");

    sqlx::query("CHECKPOINT").execute(&shop.database.pool).await?;
    let mut costs = Vec::new();
    for _ in 0..IDLE_PAIRS {
        costs.push(watched(&shop, busy_share()).await? - busy_share().await?);
    }
    eprintln!("and with nothing sold they took {costs:.3?} of the processors");
    shop.finish().await?;
    Ok(vec![
        ("kept", 100.0 * median(ratios).context("no pairs")?),
        ("processor", 100.0 * median(costs).context("no pairs")?),
        ("page", slowest.as_secs_f64() * 1e3),
    ])
}

async fn watched<T>(
    shop: &Deployment<'_>,
    work: impl Future<Output = anyhow::Result<T>>,
) -> anyhow::Result<T> {
    let poll = async |(path, every): (String, u64)| -> anyhow::Result<Infallible> {
        let period = Duration::from_secs(every);
        sleep(period.mul_f32(rand::random())).await;
        loop {
            json(shop.first().get(&path)).await?;
            sleep(period).await;
        }
    };
    tokio::select! {
        result = work => result,
        Err(error) = try_join_all(open_pages().into_iter().flatten().map(poll)) => Err(error),
    }
}

/// Of all processors, over `IDLE`.
async fn busy_share() -> anyhow::Result<f64> {
    let read = || {
        let times = field(&fs::read_to_string("/proc/stat")?, "cpu")?;
        let times = times.split(' ').map(str::parse).collect::<Result<Vec<f64>, _>>()?;
        anyhow::Ok((times[..3].iter().sum::<f64>(), times[..5].iter().sum::<f64>()))
    };
    let before = read()?;
    sleep(IDLE).await;
    let after = read()?;
    Ok((after.0 - before.0) / (after.1 - before.1))
}
