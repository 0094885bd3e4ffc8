//! The two ends of one request. The request reports its steps to a `Tracer`; the experiment holds
//! the `Call`, and can stall the request after one step, then let it go on or fail it. Neither end
//! can change what the request reads or writes.

use std::fmt;

use anyhow::{Context, bail};
use tokio::sync::{Mutex, oneshot, watch};

use super::timeline::Timeline;

/// Where a request can be stalled: just after this has happened.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Step {
    Locked,
    Read,
    Written,
    /// The holder has decided to delete the lock, and Redis has not heard yet.
    Releasing,
}

#[derive(Clone, Copy)]
pub enum Intent {
    Buy,
    Look,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Told {
    Sold,
    SoldOut,
    Busy,
    Shown(i64),
}

impl fmt::Display for Told {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Told::Sold => f.write_str("is told: sold"),
            Told::SoldOut => f.write_str("is told: sold out"),
            Told::Busy => f.write_str("is turned away: the lock is busy"),
            Told::Shown(stock) => write!(f, "is shown stock {stock}"),
        }
    }
}

#[derive(Clone, Default, PartialEq)]
enum Progress {
    #[default]
    Running,
    Waiting,
    Stalled,
    Answered(Told),
    Failed(String),
}

/// The default tracer is watched by no one and never stalls.
#[derive(Default)]
pub struct Tracer {
    watcher: Option<(String, Timeline)>,
    stall_after: Option<Step>,
    go_on: Mutex<Option<oneshot::Receiver<()>>>,
    progress: watch::Sender<Progress>,
}

pub struct Call {
    name: String,
    go_on: Option<oneshot::Sender<()>>,
    progress: watch::Receiver<Progress>,
}

impl Tracer {
    pub fn watched(name: String, timeline: Timeline, stall_after: Option<Step>) -> (Self, Call) {
        let (give, take) = oneshot::channel();
        let (progress, seen) = watch::channel(Progress::Running);
        let call = Call { name: name.clone(), go_on: Some(give), progress: seen };
        let go_on = Mutex::new(Some(take));
        (Self { watcher: Some((name, timeline)), stall_after, go_on, progress }, call)
    }

    pub fn stall_after(&self) -> Option<Step> {
        self.stall_after
    }

    pub fn note(&self, what: impl Into<String>) {
        if let Some((name, timeline)) = &self.watcher {
            timeline.note(name, what);
        }
    }

    /// Notes a step, and stalls here if the experiment asked for that. An error is its fault.
    pub async fn did(&self, step: Step, what: impl Into<String>) -> anyhow::Result<()> {
        self.note(what);
        if self.stall_after != Some(step) {
            return Ok(());
        }
        let Some(mut go_on) = self.go_on.lock().await.take() else { return Ok(()) };
        if go_on.try_recv().is_ok() {
            return Ok(());
        }
        self.note("stalls");
        self.progress.send_replace(Progress::Stalled);
        go_on.await.ok().context("an error cuts the request short")?;
        self.note("goes on");
        Ok(())
    }

    /// Only the first wait is noted, as a lock is polled many times.
    pub fn waits(&self, what: &str) {
        if *self.progress.borrow() == Progress::Running {
            self.note(what);
            self.progress.send_replace(Progress::Waiting);
        }
    }

    pub fn finish(&self, result: anyhow::Result<Told>) {
        let (what, progress) = match result {
            Ok(answer) => (answer.to_string(), Progress::Answered(answer)),
            Err(error) => (format!("fails: {error}"), Progress::Failed(format!("{error:#}"))),
        };
        self.note(what);
        self.progress.send_replace(progress);
    }
}

impl Call {
    pub async fn stalled(mut self) -> anyhow::Result<Self> {
        match self.until(|now| !matches!(now, Progress::Running | Progress::Waiting)).await? {
            Progress::Stalled => Ok(self),
            Progress::Failed(error) => bail!("{}: {error}", self.name),
            _ => bail!("{} was answered before the step where it should stall", self.name),
        }
    }

    /// Returns once the request has gone as far as it can: stalled, kept waiting, or answered.
    pub async fn settled(mut self) -> anyhow::Result<Self> {
        self.until(|now| *now != Progress::Running).await?;
        Ok(self)
    }

    pub fn resume(&mut self) {
        if let Some(go_on) = self.go_on.take() {
            // The request may have ended without reaching its step.
            let _ = go_on.send(());
        }
    }

    pub async fn answer(mut self) -> anyhow::Result<Told> {
        self.resume();
        match self.until(Progress::is_over).await? {
            Progress::Answered(answer) => Ok(answer),
            Progress::Failed(error) => bail!("{}: {error}", self.name),
            _ => unreachable!("the request is over"),
        }
    }

    pub async fn fail(mut self) -> anyhow::Result<()> {
        self.go_on = None;
        self.until(Progress::is_over).await.map(drop)
    }

    async fn until(&mut self, reached: impl Fn(&Progress) -> bool) -> anyhow::Result<Progress> {
        let progress = self.progress.wait_for(reached).await;
        Ok(progress.with_context(|| format!("{} vanished", self.name))?.clone())
    }
}

impl Progress {
    fn is_over(&self) -> bool {
        matches!(self, Progress::Answered(_) | Progress::Failed(_))
    }
}
