//! A stand-in for an operating-system process: a thread with a runtime of its own. All of its
//! tasks, the watchdog included, freeze together, and die together with their sockets.

use std::{sync::mpsc, thread};

use anyhow::Context;
use metrics_exporter_prometheus::{PrometheusBuilder, PrometheusHandle};
use tokio::{
    runtime::{Builder, Handle},
    sync::oneshot,
};
use tokio_util::sync::CancellationToken;

pub struct Host {
    runtime: Handle,
    killed: CancellationToken,
    gone: CancellationToken,
    metrics: PrometheusHandle,
}

/// The host thaws when this is dropped.
pub struct Frozen {
    _thaw: mpsc::Sender<()>,
}

impl Host {
    /// Runs `boot` on the new host. The tasks that it spawns run until the host is killed.
    pub async fn start<T: Send + 'static>(
        boot: impl AsyncFnOnce() -> anyhow::Result<T> + Send + 'static,
    ) -> anyhow::Result<(Self, T)> {
        let killed = CancellationToken::new();
        let gone = CancellationToken::new();
        let (started, host) = oneshot::channel();
        thread::Builder::new().name("lab-instance".into()).spawn(move || {
            let _going = gone.clone().drop_guard();
            let runtime = Builder::new_current_thread().enable_all().build()?;
            let recorder = PrometheusBuilder::new().build_recorder();
            let handle = runtime.handle().clone();
            let metrics = recorder.handle();
            let host = Self { runtime: handle, killed: killed.clone(), gone, metrics };
            // The lab's sales stay out of the metrics of the service that it is mounted on.
            metrics::with_local_recorder(&recorder, move || {
                _ = started.send(runtime.block_on(boot()).map(|booted| (host, booted)));
                runtime.block_on(killed.cancelled());
            });
            std::io::Result::Ok(())
        })?;
        host.await.context("cannot start a runtime")?
    }

    pub fn spawn(&self, work: impl Future<Output = ()> + Send + 'static) {
        self.runtime.spawn(work);
    }

    /// A counter of the service on this host. One that was never touched is 0.
    pub fn counter(&self, name: &str) -> u64 {
        let value = |line: &str| line.strip_prefix(name)?.trim().parse().ok();
        self.metrics.render().lines().find_map(value).unwrap_or(0)
    }

    pub async fn freeze(&self) -> anyhow::Result<Frozen> {
        let (thaw, thawed) = mpsc::channel();
        let (freezing, frozen) = oneshot::channel();
        self.spawn(async move {
            let _ = freezing.send(());
            // Blocks the runtime's only thread.
            let _ = thawed.recv();
        });
        frozen.await?;
        Ok(Frozen { _thaw: thaw })
    }

    pub async fn kill(&self) {
        self.killed.cancel();
        self.gone.cancelled().await;
    }
}

impl Drop for Host {
    fn drop(&mut self) {
        self.killed.cancel();
    }
}
