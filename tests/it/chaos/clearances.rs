//! One clearance after another, on SKUs of its own: the back office's commands, in a story whose end is known.
//!
//! Nine lamps and nine vases come in. With eight lamps out, a recount finds that there were only four. A
//! hold of five is cancelled, which settles that and leaves one. Then a buyer is erased, and the sale ends.

use std::{sync::Arc, time::Duration};

use futures_util::future::join_all;
use serde_json::{Value, json};
use tokio::time::sleep;
use tokio_util::sync::CancellationToken;

use super::{client::Client, cluster::INSTANCES};

/// Every name that a clearance uses starts with this.
pub const PREFIX: &str = "clearance";

/// What one clearance was told on its way.
#[derive(Clone, Debug)]
pub struct Told {
    pub shortfall: Value,
    /// Of those who raced for the last lamp.
    pub winners: usize,
    pub after_the_end: Value,
}

pub async fn run(client: Arc<Client>, closing: CancellationToken) -> Vec<Told> {
    let mut told = Vec::new();
    while !closing.is_cancelled() {
        told.push(
            Clearance { client: &client, sale: format!("{PREFIX}{}", told.len()) }.run().await,
        );
    }
    told
}

struct Clearance<'a> {
    client: &'a Client,
    sale: String,
}

impl Clearance<'_> {
    async fn run(&self) -> Told {
        let (sale, lamp, vase) = (&self.sale, self.name("lamp"), self.name("vase"));
        self.twice("POST /sales", None, json!({"sale": sale, "per_buyer_limit": 5})).await;
        for (id, count) in [("opening", 6), ("delivery", 2)] {
            let items = [&lamp, &vase].map(|sku| json!({"sku": sku, "count": count}));
            let terms = json!({"sale": sale, "update": "add", "id": id});
            self.twice("POST /imports/items", None, json!({"terms": terms, "items": items})).await;
        }
        let found = [&lamp, &vase].map(|sku| json!({"sku": sku, "delta": 1}));
        self.twice("POST /adjustments", Some("found"), json!({"adjustments": found})).await;

        let hold =
            self.buy("holder", json!({"sku": lamp, "quantity": 5, "hold_seconds": 3600})).await;
        self.buy("erased", json!({"sku": lamp, "quantity": 3})).await;
        self.twice(&format!("PATCH /skus/{lamp}"), None, json!({"segments": 3})).await;
        let recount = json!({"supplied": 4, "defer": true});
        let recounted = self.twice(&format!("POST /skus/{lamp}/adjustments"), None, recount).await;

        let cancel = format!("POST /orders/{}/cancel", hold["id"].as_str().unwrap_or_default());
        let rivals = join_all(
            ["first", "second", "third"].map(|buyer| self.buy(buyer, json!({"sku": lamp}))),
        );
        let (mut answers, _) = tokio::join!(rivals, self.twice(&cancel, None, json!({})));
        answers.push(self.buy("last", json!({"sku": lamp})).await);
        self.twice(&format!("POST /buyers/{}/erase", self.name("erased")), None, Value::Null).await;

        self.end_with_an_entry_waiting(&lamp).await;
        Told {
            shortfall: recounted["shortfall"].clone(),
            winners: answers.iter().filter(|it| it["id"].is_string()).count(),
            after_the_end: self.buy("late", json!({"sku": vase})).await["code"].take(),
        }
    }

    async fn end_with_an_entry_waiting(&self, sku: &str) {
        let (sale, wish) = (&self.sale, json!({"buyer": self.name("waiter"), "sku": sku}));
        let patch = format!("PATCH /sales/{sale}");
        self.twice(&patch, None, json!({"waitlist": {"offer_seconds": 1}})).await;
        let entry = self.twice(&format!("POST /sales/{sale}/entries"), None, wish).await;
        let other = json!({"buyer": self.name("waiter"), "sku": sku, "quantity": 2});
        let refusal = self.twice(&format!("POST /sales/{sale}/entries"), None, other).await;
        assert_eq!(
            (&refusal["code"], &refusal["entry_id"]),
            (&json!("entry_exists"), &entry["id"])
        );
        self.twice(&patch, None, json!({"ends_at": "2000-01-01T00:00:00Z"})).await;
        let status = format!("GET /entries/{}", entry["id"].as_str().unwrap_or_default());
        while self.twice(&status, None, Value::Null).await["status"] == "waiting" {
            sleep(Duration::from_millis(50)).await;
        }
    }

    async fn buy(&self, buyer: &str, mut order: Value) -> Value {
        order["buyer"] = self.name(buyer).into();
        self.twice("POST /orders", Some(buyer), order).await
    }

    /// Sends it to both instances at once, and each until it is answered.
    async fn twice(&self, route: &str, key: Option<&str>, body: Value) -> Value {
        let key = key.map(|key| self.name(key));
        let send = |instance| self.client.insist_unrecorded(instance, route, key.as_deref(), &body);
        join_all((0..INSTANCES).map(send)).await.swap_remove(0)
    }

    fn name(&self, what: &str) -> String {
        format!("{}-{what}", self.sale)
    }
}
