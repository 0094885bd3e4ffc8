//! The shop's back office: it follows the event feed, and sells what is left after the faults.

use std::{sync::Arc, time::Duration};

use anyhow::{Context, bail};
use tokio::time::sleep;
use tokio_util::sync::CancellationToken;

use super::{
    client::Client,
    cluster::{INSTANCES, PATIENCE},
    history::{BUNDLE, CATALOGUE, Call, LIMIT, Purchase, Request},
};

const POLL: Duration = Duration::from_millis(50);

/// Reads the feed from each instance in turn, up to the first empty page after `last_order`.
pub async fn follow_events(
    client: Arc<Client>,
    mut after: Option<String>,
    last_order: CancellationToken,
) {
    for instance in (0..INSTANCES).cycle() {
        let closed = last_order.is_cancelled();
        let call = client.send(instance, &Request::Events { after: after.clone() }).await;
        let page = call.success();
        after = page.and_then(|page| page["next"].as_str()).map(String::from).or(after);
        if page.is_none_or(|page| page["events"][0].is_null()) {
            if closed && !call.calls_for_a_retry() {
                return;
            }
            sleep(POLL).await;
        }
    }
}

/// Puts everything on sale, and buys each SKU in ever smaller orders until even one unit is refused.
pub async fn sell_the_rest(client: &Client) -> anyhow::Result<()> {
    let releases = client.allocations().into_iter().map(|name| Request::Release { name });
    for request in releases.chain([Request::ArchiveBundle(false), Request::OpenSale]) {
        answer(client, 0, &request).await;
    }
    for product in CATALOGUE {
        let sku = product.sku;
        let mut quantity = if product.limited { LIMIT } else { 1 << 16 };
        for number in 0.. {
            let reference = format!("last-{sku}-{number}");
            let (buyer, lines) = (reference.clone(), vec![(sku, quantity)]);
            let purchase = Purchase { reference, keyed: true, buyer, lines, ..Purchase::default() };
            let call = answer(client, number % INSTANCES, &Request::Buy(purchase)).await;
            match call.code() {
                "done" | "replayed" => {}
                "insufficient_stock" if quantity > 1 => quantity /= 2,
                "insufficient_stock" => break,
                _ => bail!("the rest of `{sku}` did not sell: {call:?}"),
            }
        }
    }
    Ok(())
}

/// Waits until the cached reads agree that everything is gone, then asks for the service's audit.
pub async fn look_around(client: &Client, patience: Duration) -> anyhow::Result<()> {
    for (number, sku) in CATALOGUE.iter().map(|product| product.sku).chain([BUNDLE]).enumerate() {
        let read = Request::Stock { sku };
        let sold_out = |call: Call| call.success().is_some_and(|read| read["state"] == "sold_out");
        let wait = async {
            while !sold_out(client.send(number % INSTANCES, &read).await) {
                sleep(POLL).await;
            }
        };
        let wait = tokio::time::timeout(patience, wait).await;
        wait.with_context(|| format!("`{sku}` is never read as sold out"))?;
    }
    answer(client, 0, &Request::Audit).await;
    Ok(())
}

async fn answer(client: &Client, instance: usize, request: &Request) -> Call {
    let deadline = client.now() + PATIENCE;
    loop {
        let call = client.send(instance, request).await;
        if !call.calls_for_a_retry() || call.ended > deadline {
            return call;
        }
        sleep(POLL).await;
    }
}
