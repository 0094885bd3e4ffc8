//! The routes of one strategy: a small shop, shaped like the service's own.

use std::sync::Arc;

use axum::{
    Json,
    extract::{Path, State, rejection::PathRejection},
    http::StatusCode,
};
use serde::Deserialize;
use serde_json::{Value, json};

use super::state::{Lab, failed, no_such_strategy};
use crate::{
    domain::{Quantity, Sku, Units},
    http::{Code, JsonBody, Problem},
    lab::{
        report::Books,
        request::Request,
        shop::Shop,
        strategy::Strategy,
        tracer::{Intent, Told},
    },
};

type Named<T> = Result<Path<T>, PathRejection>;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct NewSku {
    sku: Sku,
    stock: Units,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct NewOrder {
    sku: Sku,
    quantity: Option<Quantity>,
}

pub async fn supply(
    State(lab): State<Arc<Lab>>,
    path: Named<String>,
    JsonBody(NewSku { sku, stock }): JsonBody<NewSku>,
) -> Result<(StatusCode, Json<Value>), Problem> {
    let (shop, strategy) = find(&lab, &named(path)?).await?;
    let stock = stock.get();
    if !shop.supply(&strategy.item(&sku), stock).await.map_err(failed)? {
        return Err(Problem::new(Code::SkuExists, format!("{} already has {sku}", strategy.name)));
    }
    Ok((StatusCode::CREATED, show(&sku, Books { supplied: stock, sold: 0, stock })))
}

pub async fn books(
    State(lab): State<Arc<Lab>>,
    path: Named<(String, String)>,
) -> Result<Json<Value>, Problem> {
    let (name, sku) = named_sku(path)?;
    let (shop, strategy) = find(&lab, &name).await?;
    let books = shop.books(&strategy.item(&sku)).await.map_err(failed)?;
    Ok(show(&sku, books.ok_or_else(|| unknown(&sku))?))
}

pub async fn look(
    State(lab): State<Arc<Lab>>,
    path: Named<(String, String)>,
) -> Result<(StatusCode, Json<Value>), Problem> {
    let (name, sku) = named_sku(path)?;
    answer(&lab, &name, sku, Intent::Look, 0).await
}

pub async fn buy(
    State(lab): State<Arc<Lab>>,
    path: Named<String>,
    JsonBody(NewOrder { sku, quantity }): JsonBody<NewOrder>,
) -> Result<(StatusCode, Json<Value>), Problem> {
    answer(&lab, &named(path)?, sku, Intent::Buy, quantity.map_or(1, Quantity::get)).await
}

async fn answer(
    lab: &Lab,
    name: &str,
    sku: Sku,
    intent: Intent,
    quantity: i64,
) -> Result<(StatusCode, Json<Value>), Problem> {
    let (shop, strategy) = find(lab, name).await?;
    // Checked before any lock is taken, and from memory after the first time.
    if !shop.stocks(&strategy.item(&sku)).await.map_err(failed)? {
        return Err(unknown(&sku));
    }
    let mut request = Request::new(shop, strategy.item(&sku), Arc::default());
    request.quantity = quantity;
    // A client that hangs up is not one of the faults on show, so it does not cut the work short.
    let answer = tokio::spawn(async move { strategy.run(intent, &request).await }).await;
    match answer.map_err(anyhow::Error::from).flatten() {
        Ok(Told::Sold) => {
            Ok((StatusCode::CREATED, Json(json!({"sku": sku, "quantity": quantity}))))
        }
        Ok(Told::Shown(stock)) => Ok((StatusCode::OK, Json(json!({"sku": sku, "stock": stock})))),
        Ok(Told::SoldOut) => {
            Err(Problem::new(Code::InsufficientStock, format!("too little of {sku} is left")))
        }
        Ok(Told::Busy) => {
            Err(Problem::new(Code::Overloaded, format!("the lock on {sku} is taken")))
        }
        // A textbook handler that fails may already have written.
        Err(error) if matches!(intent, Intent::Buy) => {
            Err(Problem::new(Code::OutcomeUnknown, format!("{error:#}")))
        }
        Err(error) => Err(failed(error)),
    }
}

async fn find(lab: &Lab, name: &str) -> Result<(Arc<Shop>, &'static Strategy), Problem> {
    let missing = || Problem::new(Code::NotFound, no_such_strategy(name));
    let strategy = Strategy::named(name).ok_or_else(missing)?;
    Ok((lab.shops.of(strategy).await.map_err(failed)?, strategy))
}

fn named<T>(path: Named<T>) -> Result<T, Problem> {
    let malformed = |error: PathRejection| Problem::new(Code::MalformedRequest, error.body_text());
    Ok(path.map_err(malformed)?.0)
}

fn named_sku(path: Named<(String, String)>) -> Result<(String, Sku), Problem> {
    let (name, sku) = named(path)?;
    let invalid = |error| Problem::invalid(format!("sku: {error}"));
    Ok((name, sku.parse().map_err(invalid)?))
}

fn unknown(sku: &Sku) -> Problem {
    Problem::new(Code::UnknownSku, format!("this strategy has no SKU {sku}"))
}

fn show(sku: &Sku, books: Books) -> Json<Value> {
    let Books { supplied, sold, stock } = books;
    let oversold = books.oversold();
    Json(json!({
        "sku": sku, "supplied": supplied, "sold": sold, "stock": stock, "oversold": oversold,
    }))
}
