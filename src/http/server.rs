//! Accepting and draining connections. `axum::serve` has no header timeout and no connection limit.

use std::{convert::Infallible, net::SocketAddr, pin::pin, sync::Arc, time::Duration};

use anyhow::Context;
use axum::{
    Router,
    body::HttpBody,
    http::{HeaderValue, Request, header},
    response::Response,
};
use futures_util::{TryFutureExt, future::BoxFuture};
use hyper::{body::Incoming, server::conn::http1, service::service_fn};
use hyper_util::rt::TokioIo;
use socket2::SockRef;
use tokio::{
    io::{AsyncWriteExt, copy, sink},
    net::{TcpListener, TcpSocket, TcpStream},
    sync::{OwnedSemaphorePermit, Semaphore, watch},
    time::{self, Instant, sleep},
};
use tokio_util::{io::InspectReader, sync::CancellationToken, task::TaskTracker};
use tower::ServiceExt;

use super::{head_timer::HeadTimer, input::BodyWatch, starting};
use crate::settings::Settings;

/// A drop's buyers all connect in the same second. The kernel caps this at `somaxconn`.
const BACKLOG: u32 = 65_535;
/// Bounds a connection's buffers, and so the size of a request's headers.
const BUFFER_BYTES: usize = 32 * 1024;
const HEADER_TIMEOUT_IN_DRAIN: Duration = Duration::from_secs(1);
const LINGER: Duration = Duration::from_secs(2);
const ACCEPT_RETRY: Duration = Duration::from_millis(20);
const WARNING_GAP: Duration = Duration::from_secs(60);

pub fn listen(address: SocketAddr) -> anyhow::Result<TcpListener> {
    let bind = || {
        let socket = if address.is_ipv4() { TcpSocket::new_v4() } else { TcpSocket::new_v6() }?;
        socket.set_reuseaddr(true)?;
        socket.bind(address)?;
        socket.listen(BACKLOG)
    };
    bind().with_context(|| format!("cannot listen on {address} (--listen chooses another address)"))
}

/// Accepts connections for as long as `running` is polled.
pub struct Server {
    /// Ends after `drain`, once every accepted request has its answer.
    pub running: BoxFuture<'static, ()>,
    routes: watch::Sender<Option<Router>>,
    close: CancellationToken,
}

impl Server {
    /// Until `open` it serves only the probes.
    pub fn new(listener: TcpListener, settings: &Settings) -> Server {
        let (routes, ready) = watch::channel(None);
        let close = CancellationToken::new();
        let Settings { request_timeout, idle_timeout, max_connections, command_deadline, .. } =
            *settings;
        let acceptor = Acceptor {
            listener,
            room: Arc::new(Semaphore::new(max_connections as usize)),
            starting: starting::router(ready.clone(), command_deadline),
            ready,
            timeouts: Timeouts {
                idle: Some(if idle_timeout.is_zero() { request_timeout } else { idle_timeout }),
                headers: request_timeout,
                body: request_timeout,
            },
            warned: None,
        };
        Server { running: Box::pin(acceptor.run(close.clone())), routes, close }
    }

    pub fn open(&self, router: Router) {
        self.routes.send_replace(Some(router));
    }

    pub async fn drain(self) {
        self.close.cancel();
        self.running.await;
    }
}

/// A connection's.
#[derive(Clone, Copy)]
struct Timeouts {
    /// `None` closes it after one request.
    idle: Option<Duration>,
    headers: Duration,
    body: Duration,
}

struct Acceptor {
    listener: TcpListener,
    room: Arc<Semaphore>,
    starting: Router,
    ready: watch::Receiver<Option<Router>>,
    timeouts: Timeouts,
    warned: Option<Instant>,
}

impl Acceptor {
    async fn run(mut self, close: CancellationToken) {
        let early = TaskTracker::new();
        let late = TaskTracker::new();
        close.run_until_cancelled(self.accept(&early, &close)).await;
        early.close();
        // While the rest drain, newcomers get one request each, so a health check can see the drain.
        self.timeouts = Timeouts { idle: None, headers: HEADER_TIMEOUT_IN_DRAIN, ..self.timeouts };
        let never = CancellationToken::new();
        tokio::select! {
            () = early.wait() => {}
            () = self.accept(&late, &never) => {}
        }
        drop(self);
        late.close();
        late.wait().await;
    }

    async fn accept(&mut self, tasks: &TaskTracker, close: &CancellationToken) {
        while let Ok(place) = self.room.clone().acquire_owned().await {
            match self.listener.accept().await {
                Ok((stream, _)) => {
                    self.tune(&stream);
                    let router = self.ready.borrow().as_ref().unwrap_or(&self.starting).clone();
                    // Every poll of a connection locks its token, so each has one of its own.
                    tasks.spawn(serve_connection(
                        stream,
                        router,
                        self.timeouts,
                        close.child_token(),
                        place,
                    ));
                }
                // Out of file descriptors, most likely. The connection stays in the backlog.
                Err(error) => {
                    if self.warned.is_none_or(|at| at.elapsed() > WARNING_GAP) {
                        tracing::warn!(%error, "cannot accept connections");
                        self.warned = Some(Instant::now());
                    }
                    sleep(ACCEPT_RETRY).await;
                }
            }
        }
    }

    /// These fail only if the peer has already gone.
    fn tune(&self, stream: &TcpStream) {
        _ = stream.set_nodelay(true);
        // Cuts off a client that stops reading its answer.
        #[cfg(target_os = "linux")]
        let _ = SockRef::from(stream).set_tcp_user_timeout(Some(self.timeouts.body));
    }
}

async fn serve_connection(
    mut stream: TcpStream,
    router: Router,
    timeouts: Timeouts,
    close: CancellationToken,
    _place: OwnedSemaphorePermit,
) {
    let open = metrics::gauge!("flashstock_connections");
    open.increment(1);
    let service = service_fn(|request| answer(router.clone(), request, timeouts.body));
    let timer = HeadTimer::new(timeouts.idle.unwrap_or_default(), timeouts.headers);
    let mut http = http1::Builder::new();
    http.timer(timer.clone()).keep_alive(timeouts.idle.is_some()).max_buf_size(BUFFER_BYTES);
    // Over HTTP/1.0, which nginx speaks unless told otherwise, a close is how a stream ends well. So
    // until all has been sent, any close must be a reset, a crash's too.
    _ = SockRef::from(&stream).set_linger(Some(Duration::ZERO));
    let ended = {
        let io = InspectReader::new(&mut stream, |bytes| timer.note_read(bytes.len()));
        let mut connection = pin!(http.serve_connection(TokioIo::new(io), service));
        tokio::select! {
            biased;
            ended = connection.as_mut() => ended,
            () = close.cancelled() => {
                connection.as_mut().graceful_shutdown();
                connection.await
            }
        }
    };
    if let Err(error) = &ended {
        tracing::debug!(%error, "a connection ended early");
    }
    // To hyper, the "user" is the answer's body.
    if !ended.is_err_and(|error| error.is_user()) {
        _ = SockRef::from(&stream).set_linger(None);
        // Closing on a refused body that is still arriving would reset the connection, and the client
        // would never read why.
        let discard = async { stream.shutdown().await.and(copy(&mut stream, &mut sink()).await) };
        close.run_until_cancelled(time::timeout(LINGER, discard)).await;
    }
    open.decrement(1);
}

fn answer(
    router: Router,
    mut request: Request<Incoming>,
    timeout: Duration,
) -> impl Future<Output = Result<Response, Infallible>> {
    let has_body = !request.body().is_end_stream();
    let body = has_body.then(|| BodyWatch::new(timeout));
    if let Some(body) = &body {
        request.extensions_mut().insert(body.clone());
    }
    router.oneshot(request).map_ok(move |mut response| {
        // hyper would close without saying so, and the client's next request would be lost.
        if body.is_some_and(|body| !body.is_read()) {
            response.headers_mut().insert(header::CONNECTION, HeaderValue::from_static("close"));
        }
        response
    })
}
