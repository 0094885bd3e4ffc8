//! `flashstock dev`: the service on a Postgres and a Redis of its own.

use std::{
    fs::{self, File, TryLockError},
    net::{Ipv4Addr, SocketAddr},
    os::unix::fs::MetadataExt,
    path::{Path, PathBuf},
    process::ExitCode,
};

use anyhow::{Context, bail, ensure};
use futures_util::FutureExt;
use nix::unistd::geteuid;
use reqwest::StatusCode;
use serde_json::json;

use super::{init_logs, printer, serve::serve, stop_signal};
use crate::{
    http::{Access, listen},
    local::{Postgres, Redis, install_missing},
    settings::{Settings, name_and_key},
    webhooks::Endpoint,
};

#[derive(clap::Args)]
pub struct Args {
    /// The address to serve on; port 0 takes a free one [default: 127.0.0.1:8080]
    #[arg(long, value_name = "IP:PORT")]
    listen: Option<SocketAddr>,
    /// Where the database is kept between runs; remove it to start afresh
    #[arg(long, value_name = "FOLDER", default_value = ".flashstock")]
    data_dir: PathBuf,
    /// Print each webhook delivery, as an endpoint would get it
    #[arg(long)]
    print_webhooks: bool,
}

pub async fn run(args: Args) -> anyhow::Result<ExitCode> {
    let mut settings = Settings::load(None)?;
    settings.listen = args.listen.unwrap_or(settings.listen);
    init_logs(&settings)?;
    Access::new(&settings)?;
    Endpoint::all(&settings)?;
    if args.print_webhooks {
        settings.webhooks.push(printer::start().await?);
    }
    let stop = stop_signal()?.shared();
    // Both come before the servers, so that a second `dev` fails at once and disturbs nothing.
    let listener = listen(settings.listen)?;
    let _claim = claim(&args.data_dir)?;

    let (postgres, redis) = tokio::select! {
        servers = start_servers(&args.data_dir) => servers?,
        () = stop.clone() => return Ok(ExitCode::SUCCESS),
    };
    settings.listen = listener.local_addr()?;
    settings.database_url = postgres.url();
    settings.redis_url = redis.url();
    settings.lab = true;

    let served = tokio::select! {
        served = serve(settings.clone(), listener, stop) => served,
        Err(error) = welcome(&settings, &args.data_dir) => Err(error),
    };
    postgres.stop().await;
    served.map(|()| ExitCode::SUCCESS)
}

/// The kernel gives the claim up however we end, so there is never a stale one to remove.
fn claim(folder: &Path) -> anyhow::Result<File> {
    let unusable = || format!("cannot use {} as the data folder", folder.display());
    fs::create_dir_all(folder).with_context(unusable)?;
    let path = folder.join("dev.lock");
    // Postgres runs only on its own user's files, even when root starts it.
    ensure!(
        fs::metadata(&path).ok().is_none_or(|lock| lock.uid() == geteuid().as_raw()),
        "another user made the data folder {}; run as that user, or pass --data-dir",
        folder.display()
    );
    let file = File::create(path).with_context(unusable)?;
    match file.try_lock() {
        Ok(()) => Ok(file),
        Err(TryLockError::WouldBlock) => bail!(
            "another `flashstock dev` is using the data folder {}; stop it, or pass --data-dir",
            folder.display()
        ),
        Err(TryLockError::Error(error)) => Err(error).with_context(unusable),
    }
}

async fn start_servers(folder: &Path) -> anyhow::Result<(Postgres, Redis)> {
    install_missing().await?;
    let postgres = Postgres::start(&folder.join("postgres"), &[]).await?;
    Ok((postgres, Redis::start(&folder.join("redis"), &[]).await?))
}

/// Stocks the first SKU, which also waits until the service answers, and says what to try.
async fn welcome(settings: &Settings, folder: &Path) -> anyhow::Result<()> {
    let mut addr = settings.listen;
    if addr.ip().is_unspecified() {
        addr.set_ip(Ipv4Addr::LOCALHOST.into());
    }
    let http = reqwest::Client::builder().no_proxy().build()?;
    let sneaker = json!({ "sku": "sneaker", "stock": 100 });
    let mut create = http.post(format!("http://{addr}/skus")).json(&sneaker);
    let mut key_header = "";
    if let Some((_, key)) = settings.admin_keys.first().map(|item| name_and_key(item)) {
        create = create.bearer_auth(key);
        key_header = " -H \"Authorization: Bearer $KEY\"";
    }
    let answer = create.send().await.context("cannot create the SKU `sneaker`")?;
    match answer.status() {
        // SKUs are never deleted, so a later start meets the conflict and adds nothing.
        StatusCode::CREATED | StatusCode::CONFLICT => {}
        StatusCode::UNAUTHORIZED => bail!("with keys set, `dev` needs FLASHSTOCK_ADMIN_KEYS too"),
        _ => bail!("cannot create the SKU `sneaker`: {}", answer.text().await?),
    }
    println!(
        "flashstock is on http://{addr} (the console; the API is at /docs). Ctrl-C stops it.\n\
         Its data is in {}, served at {}\n\n  \
         curl http://{addr}/orders{key_header} -H 'Content-Type: application/json' \
         -d '{{\"sku\": \"sneaker\"}}'\n",
        folder.display(),
        settings.database_url,
    );
    Ok(())
}
