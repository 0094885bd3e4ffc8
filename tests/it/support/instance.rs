//! One instance, on a thread and runtime of its own, so that ending it ends all its tasks.

use std::{net::SocketAddr, thread};

use flashstock::internals::{Settings, serve};
use tokio::{net::TcpSocket, runtime, sync::oneshot};
use tokio_util::sync::{CancellationToken, DropGuard};

pub struct Instance {
    pub address: SocketAddr,
    drain: CancellationToken,
    crash_on_drop: DropGuard,
    ended: oneshot::Receiver<anyhow::Result<()>>,
}

impl Instance {
    /// The port takes connections at once; they are served when the instance is ready.
    pub fn spawn(mut settings: Settings) -> Self {
        let socket = TcpSocket::new_v4().unwrap();
        socket.bind(([127, 0, 0, 1], 0).into()).unwrap();
        let address = socket.local_addr().unwrap();
        let listener = socket.listen(4096).unwrap().into_std().unwrap();
        settings.listen = address;

        let (drain, crash) = (CancellationToken::new(), CancellationToken::new());
        let (draining, crashing) = (drain.clone().cancelled_owned(), crash.clone());
        let (end, ended) = oneshot::channel();
        thread::spawn(move || {
            let runtime = runtime::Builder::new_current_thread().enable_all().build().unwrap();
            let result = runtime.block_on(crashing.run_until_cancelled(async {
                serve(settings, tokio::net::TcpListener::from_std(listener)?, draining).await
            }));
            drop(runtime);
            if let Err(Err(error)) = end.send(result.unwrap_or(Ok(()))) {
                eprintln!("an instance failed: {error:#}");
            }
        });
        Self { address, drain, crash_on_drop: crash.drop_guard(), ended }
    }

    pub async fn stop(self) {
        self.drain.cancel();
        Self::join(self.ended).await;
    }

    pub async fn kill(self) {
        drop(self.crash_on_drop);
        Self::join(self.ended).await;
    }

    async fn join(ended: oneshot::Receiver<anyhow::Result<()>>) {
        ended.await.expect("the instance does not panic").expect("the instance ends cleanly");
    }
}
