//! An earlier season, which is pruned bit by bit while the faults strike.
//!
//! Its buyers come back as shoppers, and it has used their SKUs and their sale, so a prune contends for
//! their totals. It has kept none of those units, which leaves the checker's sums as they are.

use anyhow::{Context, ensure};
use futures_util::future::join_all;
use serde_json::{Value, json};
use sqlx::{AssertSqlSafe, Connection, PgConnection};
use time::{OffsetDateTime, format_description::well_known::Rfc3339};
use tokio::{process::Command, time::timeout};

use super::{
    books::{ENDPOINTS_BEHIND, wait_until_none},
    client::Client,
    cluster::{INSTANCES, PATIENCE},
};
use crate::support::{BINARY, isolated};

/// Its own sale and SKU, of which each buyer has kept one, and the reference of all its orders.
pub const NAME: &str = "past";
pub const BUYERS: usize = 40;

pub struct Past {
    /// Each of its events has been moved back to as many seconds after 1970 as its id.
    pub last_event: i64,
}

impl Past {
    /// Returns once the webhook endpoint has had all of it.
    pub async fn make(client: &Client, url: &str) -> anyhow::Result<Past> {
        let sale = json!({"sale": NAME, "per_buyer_limit": 1});
        let sku = json!({"sku": NAME, "sale": NAME, "stock": BUYERS});
        client.insist_unrecorded(0, "POST /sales", None, &sale).await;
        client.insist_unrecorded(0, "POST /skus", None, &sku).await;
        // No more at once than there is stock for.
        for first in (0..BUYERS).step_by(10) {
            join_all((first..first + 10).map(|buyer| shop(client, buyer))).await;
        }
        timeout(PATIENCE, wait_until_none(url, ENDPOINTS_BEHIND))
            .await
            .context("the past is never delivered")??;

        let mut connection = PgConnection::connect(url).await?;
        let last_event = sqlx::query_scalar("SELECT number_events()").fetch_one(&mut connection);
        let last_event: i64 = last_event.await?;
        let age =
            format!("UPDATE events SET at = to_timestamp(last_id) WHERE last_id <= {last_event}");
        sqlx::raw_sql(AssertSqlSafe(age)).execute(&mut connection).await?;
        Ok(Past { last_event })
    }

    /// Prunes the first `part` of `parts`. A fault may cut it off, and the next must then do its work.
    pub async fn prune(&self, url: &str, part: usize, parts: usize) -> anyhow::Result<()> {
        let before = 1 + self.last_event * part as i64 / parts as i64;
        let before = OffsetDateTime::from_unix_timestamp(before)?.format(&Rfc3339)?;
        let mut command = Command::from(isolated(BINARY));
        command.args(["prune", "--before", &before]).env("DATABASE_URL", url).kill_on_drop(true);
        let output = timeout(PATIENCE, command.output()).await.context("a prune stalls")??;
        ensure!(output.status.success(), "a prune failed: {output:?}");
        Ok(())
    }
}

async fn shop(client: &Client, number: usize) {
    let send = async |route: &str, key: String, body: Value| {
        client.insist_unrecorded(number % INSTANCES, route, Some(&key), &body).await
    };
    for (sku, hold_seconds, undo) in
        [(NAME, None, None), ("size-9", Some(600), Some("cancel")), ("hot", None, Some("returns"))]
    {
        let key = format!("{NAME}-{number}-{sku}");
        let order = json!({
            "sku": sku, "buyer": format!("buyer-{number}"), "reference": NAME, "presale": true,
            "hold_seconds": hold_seconds,
        });
        let order = send("POST /orders", key.clone(), order).await;
        let id = order["id"].as_str().unwrap_or_else(|| panic!("it cannot buy: {order}"));
        if let Some(undo) = undo {
            send(&format!("POST /orders/{id}/{undo}"), key, json!({})).await;
        }
    }
}
