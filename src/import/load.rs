//! Creates the SKUs that the service does not have yet.

use std::{
    collections::{HashMap, HashSet},
    future::ready,
    sync::atomic::{AtomicBool, Ordering},
};

use anyhow::{Context, bail};
use futures_util::{StreamExt, stream};
use reqwest::{Method, StatusCode};
use serde::Deserialize;
use serde_json::json;

use super::Item;
use crate::client::Client;
use crate::domain::{SaleName, Sku};

/// The service commits concurrent requests together, so this is roughly its batch size. It stays
/// under the 256 open files that a macOS shell allows.
const IN_FLIGHT: usize = 200;

#[derive(Deserialize)]
pub struct Existing {
    sku: Sku,
    pub stock: u64,
    pub sale: Option<SaleName>,
}

#[derive(Deserialize)]
struct Page {
    skus: Vec<Existing>,
    next: Option<String>,
}

/// Creating the sale here would open it at once, with no limit and no window.
pub async fn require_sale(client: &Client, sale: &SaleName) -> anyhow::Result<()> {
    let answer = client.send(|| client.request(Method::GET, &["sales", sale])).await?;
    if answer.is("unknown_sale") {
        bail!(
            "there is no sale {:?}; create it first, in the console or with POST /sales",
            &**sale
        );
    }
    answer.json::<serde::de::IgnoredAny>().map(drop)
}

/// Those of the items that the service already has.
pub async fn existing_skus(
    client: &Client,
    items: &[Item],
) -> anyhow::Result<HashMap<Sku, Existing>> {
    let listed: HashSet<&Sku> = items.iter().map(|item| &item.sku).collect();
    let mut existing = HashMap::new();
    for archived in [None, Some("true")] {
        let mut after = None;
        loop {
            let query =
                [("limit", Some("1000")), ("archived", archived), ("after", after.as_deref())];
            let request = || client.request(Method::GET, &["skus"]).query(&query);
            let page: Page = client.send(request).await?.json()?;
            let ours = page.skus.into_iter().filter(|found| listed.contains(&found.sku));
            existing.extend(ours.map(|found| (found.sku.clone(), found)));
            after = page.next;
            if after.is_none() {
                break;
            }
        }
    }
    Ok(existing)
}

/// Calls `done` with each item and whether this run created it. After a failure no new request is
/// sent, and those in flight are still heard out, so that the caller's count is right.
pub async fn create_all<'a>(
    client: &Client,
    items: &[&'a Item],
    sale: Option<&SaleName>,
    mut done: impl FnMut(&'a Item, bool),
) -> anyhow::Result<()> {
    let failed = AtomicBool::new(false);
    let mut answers = stream::iter(items)
        .take_while(|_| ready(!failed.load(Ordering::Relaxed)))
        .map(|&item| async move { (item, create(client, item, sale).await) })
        .buffer_unordered(IN_FLIGHT);
    let mut outcome = Ok(());
    while let Some((item, answer)) = answers.next().await {
        match answer {
            Ok(created) => done(item, created),
            Err(error) => {
                failed.store(true, Ordering::Relaxed);
                outcome = outcome.and(Err(error).context(format!("line {}", item.line)));
            }
        }
    }
    outcome
}

async fn create(client: &Client, item: &Item, sale: Option<&SaleName>) -> anyhow::Result<bool> {
    let mut body = json!({"sku": item.sku, "stock": item.stock});
    if let Some(sale) = sale {
        body["sale"] = json!(sale);
    }
    let answer = client.send(|| client.request(Method::POST, &["skus"]).json(&body)).await?;
    if answer.status == StatusCode::CREATED {
        Ok(true)
    } else if answer.is("sku_exists") {
        // It was not there a moment ago, so after a lost answer it is our own.
        Ok(answer.after_doubt)
    } else {
        Err(answer.refusal())
    }
}
