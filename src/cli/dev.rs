//! `flashstock dev`: the service on a Postgres and a Redis of its own.

use std::{
    fs::{self, File, TryLockError},
    net::{Ipv4Addr, SocketAddr},
    os::unix::fs::MetadataExt,
    path::{Path, PathBuf},
    process::ExitCode,
    time::{Duration, SystemTime, UNIX_EPOCH},
};

use anyhow::{Context, bail, ensure};
use futures_util::FutureExt;
use nix::unistd::geteuid;
use rand::distr::{Alphanumeric, SampleString};
use serde_json::json;

use super::{init_logs, printer, serve::serve_after, stop_signal};
use crate::{
    batcher::Failure,
    domain::{Command, Definition, Segments, Units},
    http::{Access, listen, sign_pass},
    local::{Postgres, Redis, install_missing},
    service::Service,
    settings::Settings,
    webhooks::Endpoint,
};

const PASS_LASTS: Duration = Duration::from_secs(24 * 3600);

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
    settings.allow_no_keys = true;
    let secret_is_ours = settings.pass_secrets.is_empty();
    if secret_is_ours {
        settings.pass_secrets.push(Alphanumeric.sample_string(&mut rand::rng(), 43));
    }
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

    let prepare = async |service: &Service| {
        stock_sneaker(service).await?;
        welcome(&settings, &args.data_dir, secret_is_ours)
    };
    let served = serve_after(settings.clone(), listener, stop, prepare).await;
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

async fn stock_sneaker(service: &Service) -> anyhow::Result<()> {
    let stock = Units::new(100);
    let plain = Definition {
        stock,
        sale: None,
        segments: Segments::MIN,
        uses: Vec::new(),
        counts_as: 1,
        part_only: false,
    };
    match service
        .submit(Command::CreateSku("sneaker".parse()?, plain).signed_by("flashstock dev".parse()?))
        .await
    {
        // SKUs are never deleted, so a later start is refused and adds nothing.
        Ok(_) | Err(Failure::Refused(_)) => Ok(()),
        Err(failure) => bail!("cannot create the SKU `sneaker`: {failure:?}"),
    }
}

/// Says what to try. A secret that was given to us is not shown.
fn welcome(settings: &Settings, folder: &Path, show_secret: bool) -> anyhow::Result<()> {
    let mut addr = settings.listen;
    if addr.ip().is_unspecified() {
        addr.set_ip(Ipv4Addr::LOCALHOST.into());
    }
    let needs_key = !(settings.admin_keys.is_empty() && settings.shop_keys.is_empty());
    let key = if needs_key { r#" -H "Authorization: Bearer $KEY""# } else { "" };
    let json = "-H 'Content-Type: application/json' -d";
    let folder = folder.display();
    let database = &settings.database_url;

    let secret = &settings.pass_secrets[0];
    let signed_with = if show_secret { secret } else { "the first of `pass_secrets`" };
    let exp = (SystemTime::now() + PASS_LASTS).duration_since(UNIX_EPOCH)?.as_secs();
    let pass = sign_pass(&json!({"sub": "ann", "sale": "demo", "exp": exp}), secret)?;
    println!(
        r#"flashstock is on http://{addr} (the console; the API is at /docs). Ctrl-C stops it.
Its data is in {folder}, served at {database}

  curl http://{addr}/orders{key} {json} '{{"sku": "sneaker"}}'

A buyer's browser holds units with a pass. This one is for `ann` in the sale `demo`, and is signed with {signed_with}

  PASS={pass}
  curl http://{addr}/sales{key} {json} '{{"sale": "demo", "per_buyer_limit": 2, "hold_seconds": 600}}'
  curl http://{addr}/skus{key} {json} '{{"sku": "demo-cap", "stock": 10, "sale": "demo"}}'
  curl http://{addr}/orders -H "Authorization: Bearer $PASS" {json} '{{"sku": "demo-cap"}}'
"#
    );
    Ok(())
}
