//! Reading `DATABASE_URL`.

use anyhow::{Context, ensure};
use sqlx::{ConnectOptions, postgres::PgConnectOptions};
use url::Url;

const FORM: &str = "postgres://USER:PASSWORD@HOST/DATABASE";
/// What sqlx reads. It passes over the rest, with a warning that would quote a password.
const KNOWN: &str = "sslmode ssl-mode sslrootcert ssl-root-cert ssl-ca sslcert ssl-cert sslkey \
    ssl-key statement-cache-capacity host hostaddr port dbname user password application_name options";

pub(super) fn options(url: &str) -> anyhow::Result<PgConnectOptions> {
    ensure!(!url.is_empty(), "set DATABASE_URL to {FORM}, or try `flashstock dev`");
    ensure!(url.starts_with("postgres"), "DATABASE_URL must have the form {FORM}");
    let url = Url::parse(url).context("DATABASE_URL is not valid")?;
    for (name, _) in url.query_pairs() {
        if KNOWN.split(' ').any(|known| known == name) || name.starts_with("options[") {
            continue;
        }
        // A misspelt `sslmode` would leave the server's certificate unchecked.
        ensure!(
            !name.to_lowercase().starts_with("ssl"),
            "DATABASE_URL: the TLS options are sslmode, sslrootcert, sslcert and sslkey, not {name:?}"
        );
        tracing::warn!(option = ?name, "DATABASE_URL has an option that is ignored");
    }
    let mut options = PgConnectOptions::from_url(&url).context("DATABASE_URL is not valid")?;
    if options.get_application_name().is_none() {
        options = options.application_name("flashstock");
    }
    Ok(options.disable_statement_logging())
}
