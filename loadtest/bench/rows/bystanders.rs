//! What the hot SKU's buyers see while something else goes on.

use std::time::{Duration, Instant};

use anyhow::Context;
use serde_json::json;
use tokio::time::{sleep, timeout};

use crate::{deployment::Deployment, figures::Figures, wrk::Load};

/// Sells `hot` from just before `disturbance` until its end, and for `--seconds` at least. Gives
/// the buyers' figures and the disturbance's own. A slow or refused buyer is a figure, not a failure.
pub async fn sell_during(
    shop: &Deployment<'_>,
    patience: Duration,
    disturbance: impl Future<Output = anyhow::Result<Figures>>,
) -> anyhow::Result<Figures> {
    let least = Duration::from_secs(shop.rig.options.seconds);
    let patience = patience + least;
    let buyers = Load { seconds: Some(2 * patience.as_secs()), ..Load::buy("hot") };
    let earlier = shop.first().metric("orders_total", "").await?;
    let buyers = buyers.start(shop.rig, shop.first())?;
    while shop.first().metric("orders_total", "").await? == earlier {
        sleep(Duration::from_millis(10)).await;
    }

    let (figures, ()) = tokio::join!(timeout(patience, disturbance), sleep(least));
    let figures = figures.ok().with_context(|| format!("not over after {patience:?}"))??;

    // wrk times only answered requests. Once this one is answered, so are those that were stuck.
    let asked = Instant::now();
    let last = shop.first().post("/orders", json!({"sku": "hot", "buyer": "last"})).send().await?;
    let (last_ms, last_bought) = (asked.elapsed().as_secs_f64() * 1e3, last.status().is_success());
    let report = buyers.stop().await?;

    let refused = report.refused + i64::from(!last_bought);
    // A refusal may be `outcome_unknown`.
    shop.expect_orders(report.succeeded + i64::from(last_bought), report.unanswered + refused);
    let seen = vec![
        ("rate", report.rate()),
        ("p99", report.p99_ms),
        ("slowest", report.slowest_ms.max(last_ms)),
        ("refused", (refused + report.broken) as f64),
    ];
    Ok([seen, figures].concat())
}
