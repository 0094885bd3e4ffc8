//! Webhooks, and the steps that their stories share.

mod deliveries;
mod failures;
mod pruned;
mod retries;
mod senders;

use axum::http::StatusCode;
use flashstock::internals::{Settings, WebhookSettings};
use serde_json::{Value, json};

use super::steps::*;
use crate::{service::rig::LONG_LEASE, support::*};

/// With a lease so long that no delivery is repeated because the machine is busy.
async fn sending_to(endpoints: Vec<WebhookSettings>, change: fn(&mut Settings)) -> TestApp {
    let settings = move |_, settings: &mut Settings| {
        (settings.webhooks, settings.lock_lease) = (endpoints.clone(), LONG_LEASE);
        change(settings);
    };
    TestApp::builder().settings(settings).start().await
}

async fn with_receiver() -> (TestApp, Receiver) {
    let shop = Receiver::start().await;
    (sending_to(vec![shop.endpoint("shop")], |_| {}).await, shop)
}

fn seek(name: &str, after: impl serde::Serialize) -> Request {
    post(&format!("/webhooks/{name}/seek"), json!({"after": after}))
}

impl TestApp {
    /// Waits until the endpoint shows this value, and gives all that it shows.
    async fn webhook_with(&self, name: &str, field: &str, value: Value) -> Value {
        let mut shown = Value::Null;
        until(&format!("`{field}` is {value}"), async || {
            let all = self.get("/webhooks").await["webhooks"].clone();
            shown = all.as_array().unwrap().iter().find(|it| it["name"] == name).unwrap().clone();
            shown[field] == value
        })
        .await;
        shown
    }
}
