//! What the binary prints about a Redis that it cannot use.

use flashstock::internals::local::{Process, Redis, free_port};
use futures_util::future::join_all;

use super::rig::calls;
use crate::{
    servers::{self, scratch},
    support::{BINARY, isolated, until},
};

const PASSWORD: &str = "hunter2";

#[tokio::test]
async fn a_refused_login_is_logged_once_and_without_the_password() {
    let outage = async |(scheme, rest): (&str, &str)| {
        let folder = scratch();
        let redis = Redis::start(folder.path(), &[]).await.unwrap();
        let mut command = isolated(BINARY);
        command.args(["serve", "--listen", &format!("127.0.0.1:{}", free_port().unwrap())]);
        command.env("DATABASE_URL", servers::database().await).env("FLASHSTOCK_LOG", "trace");
        command.env("REDIS_URL", format!("{scheme}://shop:{PASSWORD}@{}{rest}", redis.addr()));
        command.env("FLASHSTOCK_REDIS_TIMEOUT_MS", "30000");
        let mut service = Process::spawn(command, &folder.path().join("service.log")).unwrap();
        service.wait_for_output("is unavailable").await.unwrap();
        until("it has tried again and again", async || calls(&redis, "auth").await >= 6).await;
        service.terminate().await.unwrap();

        let output = service.output();
        assert!(!output.contains(PASSWORD), "{output}");
        let warnings =
            output.lines().filter(|line| line.contains("WARN") || line.contains("ERROR"));
        let about_redis: Vec<_> = warnings.filter(|line| line.contains("Redis")).collect();
        assert!(matches!(about_redis[..], [only] if only.contains("WRONGPASS")), "{output}");
    };
    let sentinel = format!("/main?sentinel_username=shop&sentinel_password={PASSWORD}");
    let forms = [("redis", ""), ("redis+cluster", ""), ("redis+sentinel", &sentinel)];
    join_all(forms.map(outage)).await;
}
