//! A deployment for one test: its own database and any number of instances.

use std::{ops::Deref, time::Duration};

use flashstock::internals::Settings;
use futures_util::future::join_all;
use sqlx::{PgPool, postgres::PgPoolOptions};
use tokio::process::Command;

use super::{
    Answers, BINARY, Client, PASS_SECRET, PATIENCE, Request, get, instance::Instance, isolated,
};
use crate::servers;

pub const READ_KEY: &str = "test-key-that-may-read";
pub const SHOP_KEY: &str = "test-key-that-may-order";
pub const ADMIN_KEY: &str = "test-key-that-may-do-all";

type Change = Box<dyn Fn(usize, &mut Settings) + Send + Sync>;

pub struct Builder {
    instances: usize,
    base: Settings,
    change: Change,
}

impl Builder {
    pub fn instances(self, instances: usize) -> Self {
        Self { instances, ..self }
    }

    /// Has the last word on an instance's settings, each time it starts.
    pub fn settings(self, change: impl Fn(usize, &mut Settings) + Send + Sync + 'static) -> Self {
        Self { change: Box::new(change), ..self }
    }

    pub fn database_url(mut self, url: &str) -> Self {
        self.base.database_url = url.into();
        self
    }

    pub fn redis_url(mut self, url: &str) -> Self {
        self.base.redis_url = url.into();
        self
    }

    /// Sets a key for each role. The app's clients send the admin's.
    pub fn keys(mut self) -> Self {
        self.base.read_keys = vec![READ_KEY.into()];
        self.base.shop_keys = vec![SHOP_KEY.into()];
        self.base.admin_keys = vec![ADMIN_KEY.into()];
        self
    }

    /// Takes passes, as many as a test can send.
    pub fn passes(mut self) -> Self {
        self.base.pass_secrets = vec![PASS_SECRET.into()];
        self.base.pass_requests_per_second = 100_000;
        self
    }

    pub async fn start(self) -> TestApp {
        let Self { instances, mut base, change } = self;
        // Both ends of a stampede's connections are in this process.
        rlimit::increase_nofile_limit(1 << 16).unwrap();

        if base.database_url.is_empty() {
            base.database_url = servers::database().await;
        }
        if base.redis_url.is_empty() {
            base.redis_url = servers::redis().await;
        }
        let db = PgPoolOptions::new().max_connections(2).connect_lazy(&base.database_url).unwrap();
        let mut app = TestApp { base, change, db, slots: Vec::new() };
        app.slots = join_all((0..instances).map(|index| app.launch(index))).await;
        app
    }
}

struct Slot {
    client: Client,
    instance: Option<Instance>,
}

/// Dereferences to the first instance's client.
pub struct TestApp {
    base: Settings,
    change: Change,
    db: PgPool,
    slots: Vec<Slot>,
}

impl TestApp {
    /// The product's defaults, but patient enough for a machine that runs many tests at once.
    pub fn builder() -> Builder {
        let base = Settings {
            allow_no_keys: true,
            command_deadline: PATIENCE,
            request_timeout: PATIENCE,
            database_timeout: PATIENCE / 2,
            redis_timeout: Duration::from_secs(5),
            ..Settings::default()
        };
        Builder { instances: 1, base, change: Box::new(|_, _| {}) }
    }

    pub async fn start() -> Self {
        Self::builder().start().await
    }

    async fn launch(&self, index: usize) -> Slot {
        let mut settings = self.base.clone();
        (self.change)(index, &mut settings);
        let admin_key = settings.admin_keys.first().cloned();
        let instance = Instance::spawn(settings);
        let anonymous = Client::new(format!("http://{}", instance.address));
        // Unlike the probes, this waits until the instance has started.
        if let Err(error) = anonymous.try_send(get("/console/icon.svg")).await {
            instance.stop().await;
            panic!("the instance never answered: {error}");
        }
        let client = admin_key.map(|key| anonymous.with_bearer(&key)).unwrap_or(anonymous);
        Slot { client, instance: Some(instance) }
    }

    pub fn at(&self, index: usize) -> &Client {
        &self.slots[index].client
    }

    pub fn db(&self) -> &PgPool {
        &self.db
    }

    pub fn database_url(&self) -> &str {
        &self.base.database_url
    }

    pub fn redis_url(&self) -> &str {
        &self.base.redis_url
    }

    /// The binary, pointed at this deployment's servers.
    pub fn command(&self, args: &[&str]) -> Command {
        let mut command = Command::from(isolated(BINARY));
        command.args(args).kill_on_drop(true);
        command.env("DATABASE_URL", self.database_url()).env("REDIS_URL", self.redis_url());
        command
    }

    /// Lets an instance drain, as SIGTERM does.
    pub async fn stop(&mut self, index: usize) {
        if let Some(instance) = self.slots[index].instance.take() {
            instance.stop().await;
        }
    }

    /// Ends an instance wherever it stands, as a crash does.
    pub async fn kill(&mut self, index: usize) {
        self.slots[index].instance.take().expect("the instance runs").kill().await;
    }

    /// The new instance has a new port.
    pub async fn restart(&mut self, index: usize) {
        self.stop(index).await;
        self.slots[index] = self.launch(index).await;
    }

    fn running(&self) -> impl Iterator<Item = &Client> + Clone {
        self.slots.iter().filter(|slot| slot.instance.is_some()).map(|slot| &slot.client)
    }

    /// Sends all at once, to the running instances in turn. Answers keep the requests' order.
    pub async fn race(&self, requests: impl IntoIterator<Item = Request>) -> Answers {
        let sends = requests.into_iter().zip(self.running().cycle());
        Answers(join_all(sends.map(|(request, client)| client.send(request))).await)
    }

    pub async fn stampede(&self, count: usize, request: Request) -> Answers {
        self.race(vec![request; count]).await
    }

    /// Ends a test: the books must balance and every instance must drain.
    pub async fn finish(self) {
        self.running().next().expect("an instance runs").audit().await;
        join_all(self.slots.into_iter().filter_map(|slot| slot.instance).map(Instance::stop)).await;
    }
}

impl Deref for TestApp {
    type Target = Client;

    fn deref(&self) -> &Client {
        self.at(0)
    }
}
