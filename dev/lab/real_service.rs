//! The real service, started on a schema of the lab's and used over HTTP like any shop would.

use std::{net::Ipv4Addr, time::Duration};

use anyhow::{Context, bail, ensure};
use reqwest::{Client, Method, RequestBuilder, StatusCode};
use serde_json::{Value, json};
use tokio::runtime::Handle;
use uuid::Uuid;

use super::{
    host::Host,
    report::Books,
    tracer::{Intent, Told},
};
use crate::{domain::Sku, http, service::Service, settings::Settings};

/// The SKUs given to it are the lab's own, and need no escaping in a URL.
#[derive(Clone)]
pub struct RealService {
    client: Client,
    url: String,
    admin_key: String,
}

impl RealService {
    /// `settings.database_schema` must be one of the lab's.
    pub async fn start(settings: Settings) -> anyhow::Result<(Host, Self)> {
        let admin_key = Uuid::new_v4().to_string();
        let settings = Settings {
            listen: (Ipv4Addr::LOCALHOST, 0).into(),
            redis_prefix: format!("{}:lab", settings.redis_prefix),
            admin_keys: vec![admin_key.clone()],
            lab: false,
            // The shop must not hear of these orders.
            webhook_url: String::new(),
            webhook_secrets: Vec::new(),
            webhooks: Vec::new(),
            ..settings
        };
        let started = Host::start(async || {
            let listener = http::listen(settings.listen)?;
            let address = listener.local_addr()?;
            let server = http::Server::new(listener, &settings);
            let service = Service::start_on(&Handle::current(), settings).await?;
            tokio::spawn(service.serve(server, axum::Router::new(), std::future::pending()));
            Ok(address)
        });
        let (host, address) = started.await?;
        let url = format!("http://{address}");
        // An idle connection could be closed by the service just as it is reused.
        let client = Client::builder().no_proxy().pool_idle_timeout(Duration::from_secs(1));
        Ok((host, Self { client: client.tls_built_in_root_certs(false).build()?, url, admin_key }))
    }

    pub async fn supply(&self, sku: &Sku, units: i64) -> anyhow::Result<()> {
        let request =
            self.request(Method::POST, "/skus").json(&json!({"sku": sku, "stock": units}));
        request.send().await?.error_for_status()?;
        Ok(())
    }

    pub async fn run(&self, intent: Intent, sku: &Sku) -> anyhow::Result<Told> {
        if let Intent::Look = intent {
            return Ok(Told::Shown(number(&self.get(&format!("/stock/{sku}")).await?["stock"])?));
        }
        let request = self.request(Method::POST, "/orders").json(&json!({"sku": sku}));
        let response = request.send().await.context("the connection is lost")?;
        let status = response.status();
        let body = response.json::<Value>().await?;
        match body["code"].as_str().unwrap_or_default() {
            _ if status == StatusCode::CREATED => Ok(Told::Sold),
            "insufficient_stock" => Ok(Told::SoldOut),
            "overloaded" => Ok(Told::Busy),
            code => bail!("{} {code}", status.as_u16()),
        }
    }

    /// Sales are counted from the stored orders, not from the service's own `sold`.
    pub async fn books(&self, sku: &Sku) -> anyhow::Result<Books> {
        let mut sold = 0;
        let mut after = String::new();
        loop {
            let page = self.get(&format!("/orders?sku={sku}&limit=1000{after}")).await?;
            for order in page["orders"].as_array().context("no orders in the answer")? {
                sold += number(&order["items"][0]["quantity"])?;
            }
            let Some(next) = page["next"].as_str() else { break };
            after = format!("&after={next}");
        }
        let row = self.get(&format!("/skus/{sku}")).await?;
        Ok(Books { supplied: number(&row["supplied"])?, stock: number(&row["stock"])?, sold })
    }

    pub async fn audit(&self) -> anyhow::Result<()> {
        let audit = self.get("/audit").await?;
        ensure!(audit["ok"] == true, "the audit fails: {audit}");
        Ok(())
    }

    pub async fn active_lock(&self) -> anyhow::Result<String> {
        Ok(serde_json::from_value(self.get("/readyz").await?["active_lock"].take())?)
    }

    async fn get(&self, path: &str) -> anyhow::Result<Value> {
        Ok(self.request(Method::GET, path).send().await?.error_for_status()?.json().await?)
    }

    fn request(&self, method: Method, path: &str) -> RequestBuilder {
        self.client.request(method, format!("{}{path}", self.url)).bearer_auth(&self.admin_key)
    }
}

fn number(value: &Value) -> anyhow::Result<i64> {
    value.as_i64().with_context(|| format!("expected a number, got {value}"))
}
