//! Two instances of the service under load, for the tests that break their lock.

use std::{cell::Cell, time::Duration};

use flashstock::internals::Settings;
use futures_util::future::join_all;
use serde_json::Value;

use crate::{
    starters::LockServers,
    support::{TestApp, buy, until},
};

const SKU: &str = "sneaker";
const SUPPLY: usize = 100_000;
const BUYERS: usize = 8;
/// What is left for the closing stampede.
const LAST_UNITS: usize = 50;

pub async fn two_instances(
    servers: &LockServers,
    change: impl Fn(usize, &mut Settings) + Send + Sync + 'static,
) -> TestApp {
    let (lock, lock_urls) = (servers.lock(), servers.lock_urls());
    let builder = TestApp::builder().instances(2).redis_url(&servers.redis_url());
    let builder = builder.settings(move |index, settings| {
        (settings.lock, settings.lock_urls) = (lock, lock_urls.clone());
        change(index, settings);
    });
    builder.start().await
}

/// Waits until that instance's `/readyz` has all these fields. It must be 200 all the while.
pub async fn until_ready(app: &TestApp, index: usize, fields: Value) {
    until(&format!("instance {index} reports {fields}"), async || {
        let answer = app.at(index).get("/readyz").await;
        answer.expect(200);
        fields.as_object().unwrap().iter().all(|(name, value)| answer.body[name] == *value)
    })
    .await;
}

pub async fn until_both_ready(app: &TestApp, fields: Value) {
    tokio::join!(until_ready(app, 0, fields.clone()), until_ready(app, 1, fields));
}

/// Released leases are pruned at any moment, but the index keeps the page that the first one gave it.
pub async fn took_postgres_leases(app: &TestApp) -> bool {
    let query = "SELECT pg_relation_size('leases_pkey') > current_setting('block_size')::bigint";
    sqlx::query_scalar(query).fetch_one(app.db()).await.unwrap()
}

/// Changes the stock behind the service's back, until a read shows that it came from the cache.
pub async fn until_reads_are_cached(app: &TestApp, sku: &str) {
    let shift = async |units: i64| {
        let query = sqlx::query("UPDATE stock SET stock = stock + $1 WHERE sku = $2");
        query.bind(units).bind(sku).execute(app.db()).await.unwrap();
    };
    until("reads come from the cache", async || {
        let first = app.at(0).cached_stock(sku).await;
        shift(1).await;
        let second = app.at(1).cached_stock(sku).await;
        shift(-1).await;
        first == second
    })
    .await;
}

/// Orders taken so far, by instance.
#[derive(Default)]
pub struct Sales([Cell<usize>; 2]);

impl Sales {
    /// Waits until each instance has taken orders that were sent from now on.
    pub async fn go_on(&self) {
        for sold in &self.0 {
            let goal = sold.get() + 2 * BUYERS;
            until("sales go on", async || sold.get() >= goal).await;
        }
    }
}

/// Buyers keep buying from both instances while `story` runs, and none may be refused. Then a
/// stampede must sell exactly what is left.
pub async fn sell_out_through(app: &TestApp, story: impl AsyncFnOnce(&Sales)) {
    app.create_sku(SKU, SUPPLY as i64).await;
    let (sales, over) = (Sales::default(), Cell::new(false));
    let keep_buying = async |index: usize| {
        while !over.get() {
            app.at(index).send(buy(SKU)).await.expect(201);
            sales.0[index].update(|sold| sold + 1);
            tokio::time::sleep(Duration::from_millis(10)).await;
        }
    };
    let tell = async {
        sales.go_on().await;
        story(&sales).await;
        sales.go_on().await;
        over.set(true);
    };
    tokio::join!(tell, join_all((0..BUYERS).map(|buyer| keep_buying(buyer % 2))));

    let sold: usize = sales.0.iter().map(Cell::get).sum();
    app.order(buy(SKU).with("quantity", SUPPLY - sold - LAST_UNITS)).await;
    let answers = app.stampede(3 * LAST_UNITS, buy(SKU)).await;
    answers.expect(&[("201", LAST_UNITS), ("409 insufficient_stock", 2 * LAST_UNITS)]);
    assert_eq!(app.counts(SKU).await, [0, 0, SUPPLY as i64]);
}
