//! A circuit breaker around one remote service.
//!
//! Callers never connect and never retry. They use the current session or fail at once, and the
//! first call that fails opens the breaker. One background task connects, checks and reconnects.

use std::{sync::Arc, time::Duration};

use tokio::{sync::watch, time};
use tokio_util::task::AbortOnDropHandle;

const CHECK_EVERY: Duration = Duration::from_millis(500);
const RETRY_EVERY: Duration = Duration::from_millis(250);

/// The breaker has logged the cause.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("the server is unavailable")]
pub struct Down;

/// Both methods must bound their own waits. Only an error's outermost message is logged, since the
/// Redis client repeats its own in its source.
pub trait Remote: Send + 'static {
    type Session: Send + Sync + 'static;

    fn connect(&mut self) -> impl Future<Output = anyhow::Result<Self::Session>> + Send;

    fn check(&mut self, session: &Self::Session)
    -> impl Future<Output = anyhow::Result<()>> + Send;
}

enum State<S> {
    Starting,
    Up(Arc<S>),
    Down { cause: String },
}

pub struct Breaker<S> {
    state: watch::Sender<State<S>>,
    timeout: Duration,
    _supervisor: AbortOnDropHandle<()>,
}

impl<S: Send + Sync + 'static> Breaker<S> {
    /// `name` goes into the log.
    pub fn start(name: String, remote: impl Remote<Session = S>, timeout: Duration) -> Self {
        let state = watch::Sender::new(State::Starting);
        let supervisor = tokio::spawn(supervise(name, remote, state.clone()));
        Self { state, timeout, _supervisor: AbortOnDropHandle::new(supervisor) }
    }

    pub fn is_up(&self) -> bool {
        !matches!(*self.state.borrow(), State::Down { .. })
    }

    /// Waits only for the very first connection, and for that no longer than a call may take.
    pub async fn session(&self) -> Result<Arc<S>, Down> {
        let starting = |state: &State<S>| matches!(state, State::Starting);
        if starting(&self.state.borrow()) {
            let mut states = self.state.subscribe();
            _ = time::timeout(self.timeout, states.wait_for(|state| !starting(state))).await;
            self.open_if(starting, "no connection yet".into());
        }
        match &*self.state.borrow() {
            State::Up(session) => Ok(session.clone()),
            _ => Err(Down),
        }
    }

    pub async fn guard<T, E: std::fmt::Display>(
        &self,
        session: &Arc<S>,
        call: impl Future<Output = Result<T, E>>,
    ) -> Result<T, Down> {
        let cause = match time::timeout(self.timeout, call).await {
            Ok(Ok(answer)) => return Ok(answer),
            Ok(Err(error)) => error.to_string(),
            Err(_) => format!("no answer within {:?}", self.timeout),
        };
        // A straggler from an earlier session says nothing about the current one.
        self.open_if(|state| matches!(state, State::Up(up) if Arc::ptr_eq(up, session)), cause);
        Err(Down)
    }

    fn open_if(&self, applies: impl Fn(&State<S>) -> bool, cause: String) {
        self.state.send_if_modified(|state| {
            let applies = applies(state);
            if applies {
                *state = State::Down { cause };
            }
            applies
        });
    }
}

async fn supervise<R: Remote>(
    name: String,
    mut remote: R,
    state: watch::Sender<State<R::Session>>,
) {
    let mut in_outage = false;
    loop {
        let cause = match remote.connect().await {
            Err(error) => error.to_string(),
            Ok(session) => {
                let session = Arc::new(session);
                state.send_replace(State::Up(session.clone()));
                loop {
                    if let Some(cause) = next_failure(&mut remote, &session, &state).await {
                        break cause;
                    }
                    // Only now, so that a server which connects but fails every call is one outage.
                    if std::mem::take(&mut in_outage) {
                        tracing::info!("{name} is back");
                    }
                }
            }
        };
        state.send_replace(State::Down { cause: cause.clone() });
        if std::mem::replace(&mut in_outage, true) {
            time::sleep(RETRY_EVERY).await;
        } else {
            tracing::warn!(%cause, "{name} is unavailable");
        }
    }
}

/// Watches one check interval go by.
async fn next_failure<R: Remote>(
    remote: &mut R,
    session: &R::Session,
    state: &watch::Sender<State<R::Session>>,
) -> Option<String> {
    let mut states = state.subscribe();
    let opened = async {
        loop {
            if let State::Down { cause } = &*states.borrow_and_update() {
                return cause.clone();
            }
            _ = states.changed().await;
        }
    };
    let checked = async {
        time::sleep(CHECK_EVERY).await;
        remote.check(session).await
    };
    tokio::select! {
        cause = opened => Some(cause),
        checked = checked => checked.err().map(|error| error.to_string()),
    }
}
