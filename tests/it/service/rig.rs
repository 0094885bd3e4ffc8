//! What these tests share.

use std::net::SocketAddr;

use flashstock::internals::{
    Settings,
    local::{Gate, Process, Proxy, Scratch, free_port},
};
use sqlx::AssertSqlSafe;
use tokio::task::JoinHandle;

use crate::{servers, support::*};

pub const COMMIT: &[u8] = b"flashstock:commit";

/// Two instances. The first reaches Postgres through the proxy.
pub async fn proxied(change: fn(usize, &mut Settings)) -> (TestApp, Proxy) {
    let url = servers::database().await;
    let (proxy, detour) = Proxy::before(&url).unwrap();
    let builder =
        TestApp::builder().instances(2).database_url(&url).settings(move |index, settings| {
            if index == 0 {
                settings.database_url = detour.clone();
            }
            change(index, settings);
        });
    (builder.start().await, proxy)
}

pub fn start(client: &Client, request: Request) -> JoinHandle<Answer> {
    let client = client.clone();
    tokio::spawn(async move { client.send(request).await })
}

/// Returns once the request has been decided, and its commit is on the way to Postgres.
pub async fn stall(proxy: &Proxy, client: &Client, request: Request) -> (Gate, JoinHandle<Answer>) {
    let mut gate = proxy.hold_request(COMMIT);
    let answer = start(client, request);
    gate.reached().await;
    (gate, answer)
}

pub async fn until_queued(client: &Client, places: u32) {
    until("the commands are queued", async || client.get("/readyz").await["queued"] == places)
        .await;
}

/// The value of one series, named with its labels; 0 until it exists.
pub async fn metric(client: &Client, series: &str) -> u64 {
    let scrape = client.get("/metrics").await.text;
    let value = scrape.lines().find_map(|line| line.strip_prefix(series)?.strip_prefix(' '));
    value.map_or(0, |value| value.parse().unwrap())
}

pub async fn sql(app: &TestApp, statements: &str) -> sqlx::Result<()> {
    sqlx::raw_sql(AssertSqlSafe(statements)).execute(app.db()).await.map(drop)
}

pub async fn count(app: &TestApp, query: &'static str) -> i64 {
    sqlx::query_scalar(query).fetch_one(app.db()).await.unwrap()
}

/// The real binary, serving `app`'s database.
pub struct Served {
    pub process: Process,
    pub address: SocketAddr,
    pub client: Client,
    _folder: Scratch,
}

impl Served {
    pub async fn start(app: &TestApp, variables: &[(&str, &str)]) -> Served {
        Served::under("true", app, variables).await
    }

    /// `prelude` is a shell command, such as a `ulimit`.
    pub async fn under(prelude: &str, app: &TestApp, variables: &[(&str, &str)]) -> Served {
        let address = SocketAddr::from(([127, 0, 0, 1], free_port().unwrap()));
        let mut command = isolated("sh");
        command.args(["-c", &format!("{prelude} && exec \"$0\" serve --listen {address} \"$@\"")]);
        command.arg(BINARY);
        command.envs([("DATABASE_URL", app.database_url()), ("REDIS_URL", app.redis_url())]);
        command.envs(variables.iter().copied());
        let folder = servers::scratch();
        let mut process = Process::spawn(command, &folder.path().join("log")).unwrap();
        process.wait_for_output("listening").await.unwrap();
        Served {
            process,
            address,
            client: Client::new(format!("http://{address}")),
            _folder: folder,
        }
    }
}
