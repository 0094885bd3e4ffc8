//! HTTP load from wrk, through `load.lua`.

use std::{fs, path::PathBuf, process::Command};

use anyhow::{Context, ensure};
use flashstock::internals::local::Process;
use nix::sys::signal::Signal;
use serde_json::{Value, json};

use crate::{
    instance::Instance,
    rig::{Rig, number, output},
};

pub const CONNECTIONS: i64 = 256;

#[derive(Clone)]
pub struct Load {
    pub path: String,
    /// Null for a GET. `load.lua` fills in its placeholders.
    pub body: Value,
    /// One of the modes of `load.lua`.
    pub mode: Option<&'static str>,
    /// What the mode reads.
    pub file: Option<PathBuf>,
    pub connections: i64,
    /// By default, what `--seconds` says.
    pub seconds: Option<u64>,
}

impl Load {
    pub fn get(path: &str) -> Self {
        Self {
            path: path.into(),
            body: Value::Null,
            mode: None,
            file: None,
            connections: CONNECTIONS,
            seconds: None,
        }
    }

    pub fn order(mut body: Value) -> Self {
        body["buyer"] = json!("$buyer");
        Self { body, ..Self::get("/orders") }
    }

    pub fn buy(sku: &str) -> Self {
        Self::order(json!({"sku": sku, "quantity": 1}))
    }

    pub fn start(&self, rig: &Rig, instance: &Instance) -> anyhow::Result<Running> {
        let script = rig.new_path();
        fs::write(&script, include_str!("load.lua"))?;
        let mut wrk = Command::new("wrk");
        // wrk leaves whatever outlasts the timeout out of its latencies.
        wrk.args(["--threads", "1", "--timeout", "30s", "--script"]).arg(script);
        wrk.args(["--connections", &self.connections.to_string()]);
        wrk.args(["--duration", &self.seconds.unwrap_or(rig.options.seconds).to_string()]);
        wrk.arg(format!("{}{}", instance.url, self.path));
        wrk.args(["--", &(rand::random::<u64>() >> 11).to_string()]);
        wrk.args((!self.body.is_null()).then(|| self.body.to_string())).args(self.mode);
        wrk.args(&self.file);
        Ok(Running { process: rig.spawn(wrk)?, connections: self.connections })
    }

    pub async fn run(&self, rig: &Rig, instance: &Instance) -> anyhow::Result<Report> {
        self.start(rig, instance)?.report().await
    }
}

pub struct Running {
    process: Process,
    connections: i64,
}

impl Running {
    pub async fn stop(self) -> anyhow::Result<Report> {
        self.process.signal(Signal::SIGINT);
        self.report().await
    }

    pub async fn report(self) -> anyhow::Result<Report> {
        let text = output(self.process).await.context("wrk failed")?;
        let count = |name| anyhow::Ok(number(&text, name)? as i64);
        let (refused, broken) = (count("refused")?, count("broken")?);
        Ok(Report {
            succeeded: count("answered")? - refused,
            refused,
            broken,
            unanswered: self.connections + broken,
            tally: count("tally")?,
            seconds: number(&text, "microseconds")? / 1e6,
            p50_ms: number(&text, "p50")? / 1e3,
            p99_ms: number(&text, "p99")? / 1e3,
            slowest_ms: number(&text, "slowest")? / 1e3,
        })
    }
}

#[derive(Clone, Copy, Default)]
pub struct Report {
    pub succeeded: i64,
    /// Answered with a 4xx or 5xx.
    pub refused: i64,
    /// Socket errors.
    pub broken: i64,
    /// At most this many requests were sent and not answered: wrk stops with one on each connection.
    pub unanswered: i64,
    /// What the load's mode counts.
    pub tally: i64,
    pub seconds: f64,
    pub p50_ms: f64,
    pub p99_ms: f64,
    pub slowest_ms: f64,
}

impl Report {
    /// Of loads that ran side by side. The latencies are the worst one's.
    pub fn merge(reports: &[Self]) -> Self {
        reports.iter().fold(Self::default(), |all, one| Self {
            succeeded: all.succeeded + one.succeeded,
            refused: all.refused + one.refused,
            broken: all.broken + one.broken,
            unanswered: all.unanswered + one.unanswered,
            tally: all.tally + one.tally,
            seconds: all.seconds.max(one.seconds),
            p50_ms: all.p50_ms.max(one.p50_ms),
            p99_ms: all.p99_ms.max(one.p99_ms),
            slowest_ms: all.slowest_ms.max(one.slowest_ms),
        })
    }

    /// Fails unless every answer was a success.
    pub fn served(self) -> anyhow::Result<Self> {
        let Self { succeeded, refused, broken, .. } = self;
        ensure!(
            succeeded > 0 && refused + broken == 0,
            "{succeeded} requests succeeded, {refused} were refused and {broken} broke"
        );
        Ok(self)
    }

    pub fn rate(&self) -> f64 {
        self.succeeded as f64 / self.seconds
    }

    pub fn refusal_rate(&self) -> f64 {
        self.refused as f64 / self.seconds
    }
}
