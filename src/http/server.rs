//! Accepting and draining connections. `axum::serve` has no header timeout and no connection limit.

use std::{convert::Infallible, net::SocketAddr, pin::pin, sync::Arc, time::Duration};

use anyhow::Context;
use axum::{
    Router,
    body::HttpBody,
    http::{HeaderValue, Request, header},
    response::Response,
};
use futures_util::TryFutureExt;
use hyper::{body::Incoming, server::conn::http1, service::service_fn};
use hyper_util::rt::{TokioIo, TokioTimer};
use tokio::{
    io::{AsyncWriteExt, copy, sink},
    net::{TcpListener, TcpSocket, TcpStream},
    sync::{OwnedSemaphorePermit, Semaphore},
    time::{self, Instant, sleep},
};
use tokio_util::{sync::CancellationToken, task::TaskTracker};
use tower::ServiceExt;

use super::{
    App,
    input::{BodyTimeout, FREE_BYTES},
};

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

/// Ends once `app` is draining and every accepted request has its answer.
pub async fn serve(listener: TcpListener, router: Router, app: &App) {
    let timeout = app.settings.request_timeout;
    let room = Arc::new(Semaphore::new(app.settings.max_connections as usize));
    let mut acceptor = Acceptor { listener, room, router, timeout, warned: None };
    let mut http = http1::Builder::new();
    http.timer(TokioTimer::new()).header_read_timeout(timeout).max_buf_size(BUFFER_BYTES);

    let (early, late) = (TaskTracker::new(), TaskTracker::new());
    app.draining.run_until_cancelled(acceptor.accept(&http, &early, &app.draining)).await;
    early.close();
    // While the rest drain, newcomers get one request each, so a health check can see the drain.
    http.keep_alive(false).header_read_timeout(HEADER_TIMEOUT_IN_DRAIN);
    let never = CancellationToken::new();
    tokio::select! {
        () = early.wait() => {}
        () = acceptor.accept(&http, &late, &never) => {}
    }
    drop(acceptor);
    late.close();
    late.wait().await;
}

struct Acceptor {
    listener: TcpListener,
    room: Arc<Semaphore>,
    router: Router,
    timeout: Duration,
    warned: Option<Instant>,
}

impl Acceptor {
    async fn accept(
        &mut self,
        http: &http1::Builder,
        tasks: &TaskTracker,
        close: &CancellationToken,
    ) {
        while let Ok(place) = self.room.clone().acquire_owned().await {
            match self.listener.accept().await {
                Ok((stream, _)) => {
                    self.tune(&stream);
                    // Every poll of a connection locks its token, so each has one of its own.
                    let (router, close) = (self.router.clone(), close.child_token());
                    tasks.spawn(serve_connection(
                        http.clone(),
                        stream,
                        router,
                        self.timeout,
                        close,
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
        let _ = socket2::SockRef::from(stream).set_tcp_user_timeout(Some(self.timeout));
    }
}

async fn serve_connection(
    http: http1::Builder,
    mut stream: TcpStream,
    router: Router,
    timeout: Duration,
    close: CancellationToken,
    _place: OwnedSemaphorePermit,
) {
    let open = metrics::gauge!("flashstock_connections");
    open.increment(1);
    let service = service_fn(|request| answer(router.clone(), request, timeout));
    let ended = {
        let mut connection = pin!(http.serve_connection(TokioIo::new(&mut stream), service));
        tokio::select! {
            biased;
            ended = connection.as_mut() => ended,
            () = close.cancelled() => {
                connection.as_mut().graceful_shutdown();
                connection.await
            }
        }
    };
    if let Err(error) = ended {
        tracing::debug!(%error, "a connection ended early");
    }
    // Closing on a refused body that is still arriving would reset the connection, and the client
    // would never read why.
    let discard = async { stream.shutdown().await.and(copy(&mut stream, &mut sink()).await) };
    close.run_until_cancelled(time::timeout(LINGER, discard)).await;
    open.decrement(1);
}

fn answer(
    router: Router,
    mut request: Request<Incoming>,
    timeout: Duration,
) -> impl Future<Output = Result<Response, Infallible>> {
    // No handler stops halfway through a body that needs no share of the memory.
    let small = request.body().size_hint().upper().is_some_and(|size| size <= FREE_BYTES as u64);
    let has_body = !request.body().is_end_stream();
    request.extensions_mut().insert(BodyTimeout(timeout));
    router.oneshot(request).map_ok(move |mut response| {
        let maybe_unread = match response.status().as_u16() {
            200..=299 | 409 => false,
            401 | 403 | 405 => has_body,
            _ => !small,
        };
        // hyper would close without saying so, and the client's next request would be lost.
        if maybe_unread {
            response.headers_mut().insert(header::CONNECTION, HeaderValue::from_static("close"));
        }
        response
    })
}
