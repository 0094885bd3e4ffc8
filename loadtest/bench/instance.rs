//! One `flashstock serve` process.

use std::{
    net::SocketAddr,
    process::Command,
    time::{Duration, Instant},
};

use anyhow::{Context, ensure};
use flashstock::internals::local::{Process, free_port};
use reqwest::RequestBuilder;
use serde_json::Value;

use crate::rig::{Rig, peak_mb, processor_seconds, resident_mb};

const PATIENCE: Duration = Duration::from_secs(60);

pub struct Instance {
    pub url: String,
    http: reqwest::Client,
    process: Process,
}

impl Instance {
    pub async fn start(rig: &Rig, env: &[(&str, String)]) -> anyhow::Result<Self> {
        let address = SocketAddr::from(([127, 0, 0, 1], free_port()?));
        let mut command = Command::new(&rig.binary);
        command.args(["serve", "--listen", &address.to_string()]).envs(env.iter().cloned());
        command.env("FLASHSTOCK_ALLOW_NO_KEYS", "true");
        let mut process = rig.spawn(command)?;
        process.wait_for_port(address).await?;
        let http = reqwest::Client::builder().no_proxy().tls_built_in_root_certs(false);
        // Shorter than the service's patience with an idle connection.
        let http = http.pool_idle_timeout(Duration::from_secs(2)).timeout(PATIENCE).build()?;
        let instance = Self { url: format!("http://{address}"), http, process };

        // A degraded instance would be measured on the wrong lock.
        let started = Instant::now();
        while !json(instance.get("/readyz")).await.is_ok_and(|it| it["status"] == "ok") {
            ensure!(started.elapsed() < PATIENCE, "never ready:\n{}", instance.process.output());
            tokio::time::sleep(Duration::from_millis(20)).await;
        }
        Ok(instance)
    }

    pub fn get(&self, path: &str) -> RequestBuilder {
        self.http.get(format!("{}{path}", self.url))
    }

    pub fn post(&self, path: &str, body: Value) -> RequestBuilder {
        self.http.post(format!("{}{path}", self.url)).json(&body)
    }

    pub fn patch(&self, path: &str, body: Value) -> RequestBuilder {
        self.http.patch(format!("{}{path}", self.url)).json(&body)
    }

    /// The sum of a metric's series whose labels contain `label`.
    pub async fn metric(&self, name: &str, label: &str) -> anyhow::Result<f64> {
        let page = self.get("/metrics").send().await?.error_for_status()?.text().await?;
        let name = format!("flashstock_{name}");
        let series = page.lines().filter_map(|line| line.strip_prefix(&name));
        let chosen = series.filter(|rest| rest.starts_with([' ', '{']) && rest.contains(label));
        chosen.map(|rest| Ok(rest.rsplit(' ').next().unwrap_or_default().parse::<f64>()?)).sum()
    }

    pub async fn until_idle(&self) -> anyhow::Result<()> {
        while self.metric("queue_depth", "").await? > 0.0 {
            tokio::time::sleep(Duration::from_millis(20)).await;
        }
        Ok(())
    }

    pub fn resident_mb(&self) -> anyhow::Result<f64> {
        resident_mb(&self.process)
    }

    pub fn processor_seconds(&self) -> anyhow::Result<f64> {
        processor_seconds(self.process.pid())
    }

    pub fn peak_mb(&self) -> anyhow::Result<f64> {
        peak_mb(&self.process)
    }

    pub async fn drain(mut self) -> anyhow::Result<()> {
        let status = self.process.terminate().await?;
        ensure!(status.success(), "an instance ended with {status}:\n{}", self.process.output());
        Ok(())
    }
}

/// The answer to a request that must succeed.
pub async fn json(request: RequestBuilder) -> anyhow::Result<Value> {
    let response = request.send().await?;
    let (status, url) = (response.status(), response.url().clone());
    let text = response.text().await?;
    ensure!(status.is_success(), "{url} answered {status}: {text}");
    serde_json::from_str(&text).with_context(|| format!("{url} answered {text}"))
}
