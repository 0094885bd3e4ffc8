//! The strategies over HTTP, under `/lab/`. Nothing is stalled here: the faults are the load's own.

mod shops;
mod state;
mod strategies;

use std::sync::{Arc, atomic::Ordering};

use axum::{
    Json, Router,
    extract::State,
    routing::{get, post},
};
use serde::Deserialize;
use serde_json::{Value, json};
use tokio::sync::Mutex;

use self::{
    shops::Shops,
    state::{Lab, failed, no_such_strategy},
};
use super::{
    experiment::faults_of,
    stampede::{self, Outcome},
    strategy::{CACHE, FLASHSTOCK, FLASHSTOCK_SUMMARY, STOCK, Strategy},
};
use crate::{
    http::{JsonBody, Problem},
    settings::Settings,
};

const MAX_STAMPEDE_STOCK: i64 = 1000;
const MAX_STAMPEDE_BUYERS: i64 = 2000;

/// Touches no server until a strategy is first used.
pub fn router(settings: &Settings) -> Router {
    let lab =
        Lab { shops: Shops::new(settings.clone()), stampede: Mutex::default(), answered: 0.into() };
    Router::new()
        .route("/lab/strategies", get(list))
        .route("/lab/stampede", get(progress).post(run_stampede))
        .route("/lab/{strategy}/skus", post(strategies::supply))
        .route("/lab/{strategy}/skus/{sku}", get(strategies::books))
        .route("/lab/{strategy}/stock/{sku}", get(strategies::look))
        .route("/lab/{strategy}/orders", post(strategies::buy))
        .with_state(Arc::new(lab))
}

async fn list() -> Json<Value> {
    let entry = |name, kind, summary| json!({"strategy": name, "kind": kind, "summary": summary, "faults": faults_of(name)});
    let stock = STOCK.iter().map(|each| entry(each.name, "stock", each.summary));
    let cache = CACHE.iter().map(|each| entry(each.name, "cache", each.summary));
    let real = entry(FLASHSTOCK, "service", FLASHSTOCK_SUMMARY);
    Json(json!({"strategies": Vec::from_iter(stock.chain(cache).chain([real]))}))
}

async fn progress(State(lab): State<Arc<Lab>>) -> Json<Value> {
    let running = lab.stampede.try_lock().is_err();
    Json(json!({"running": running, "answered": lab.answered.load(Ordering::Relaxed)}))
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Stampede {
    strategy: String,
    stock: i64,
    buyers: i64,
}

async fn run_stampede(
    State(lab): State<Arc<Lab>>,
    JsonBody(Stampede { strategy: name, stock, buyers }): JsonBody<Stampede>,
) -> Result<Json<Outcome>, Problem> {
    let limits = [("stock", stock, MAX_STAMPEDE_STOCK), ("buyers", buyers, MAX_STAMPEDE_BUYERS)];
    for (field, value, max) in limits {
        if !(1..=max).contains(&value) {
            return Err(Problem::invalid(format!(
                "{field}: expected a whole number from 1 to {max}"
            )));
        }
    }
    let strategy = Strategy::named(&name);
    if strategy.is_none() && name != FLASHSTOCK {
        return Err(Problem::invalid(format!("strategy: {}", no_such_strategy(&name))));
    }
    let _turn = lab.stampede.lock().await;
    lab.answered.store(0, Ordering::Relaxed);
    let outcome = match strategy {
        Some(strategy) => {
            stampede::textbook(
                &lab.shops.of(strategy).await.map_err(failed)?,
                strategy,
                stock,
                buyers,
                &lab.answered,
            )
            .await
        }
        None => stampede::real(lab.shops.settings.clone(), stock, buyers, &lab.answered).await,
    };
    outcome.map(Json).map_err(failed)
}
