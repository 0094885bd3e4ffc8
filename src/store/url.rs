//! Reading `DATABASE_URL`.

use std::env;

use anyhow::{Context, ensure};
use sqlx::{
    ConnectOptions,
    postgres::{PgConnectOptions, PgSslMode},
};
use url::{ParseError, Url};

const FORM: &str = "postgres://USER:PASSWORD@HOST/DATABASE";
/// What sqlx reads. It passes over the rest, with a warning that would quote a password.
const KNOWN: &str = "sslmode ssl-mode sslrootcert ssl-root-cert ssl-ca sslcert ssl-cert sslkey \
    ssl-key statement-cache-capacity host hostaddr port dbname user password application_name options";

pub(super) fn options(url: &str) -> anyhow::Result<PgConnectOptions> {
    ensure!(!url.is_empty(), "set DATABASE_URL to {FORM}, or try `flashstock dev`");
    ensure!(url.starts_with("postgres"), "DATABASE_URL must have the form {FORM}");
    let url = parse(url).context("DATABASE_URL is not valid")?;
    ensure!(
        !url.host_str().is_some_and(|host| host.contains(',')),
        "DATABASE_URL takes one host, whose address follows the primary"
    );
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
    let options = PgConnectOptions::from_url(&url).context("DATABASE_URL is not valid")?;
    let mut options = with_roots(options, &url)?;
    if options.get_application_name().is_none() {
        options = options.application_name("flashstock");
    }
    // PgBouncer refuses this parameter, and no float travels as text.
    Ok(options.extra_float_digits(None).disable_statement_logging())
}

/// libpq takes a user with no host, as in `postgres://shop@/stock?host=/run/postgresql`.
fn parse(url: &str) -> Result<Url, ParseError> {
    match Url::parse(url) {
        Err(ParseError::EmptyHost) => Url::parse(&url.replacen("@/", "@localhost/", 1)),
        parsed => parsed,
    }
}

/// sqlx adds `sslrootcert` to the system's roots, where libpq puts it in their place.
fn with_roots(options: PgConnectOptions, url: &Url) -> anyhow::Result<PgConnectOptions> {
    let option = |names: &[&str]| {
        url.query_pairs().filter(|(name, _)| names.contains(&name.as_ref())).last()
    };
    let Some((_, roots)) = option(&["sslrootcert", "ssl-root-cert", "ssl-ca"]) else {
        return Ok(options);
    };
    let mode = options.get_ssl_mode();
    if roots == "system" {
        ensure!(
            matches!(mode, PgSslMode::VerifyFull) || option(&["sslmode", "ssl-mode"]).is_none(),
            "DATABASE_URL: sslrootcert=system needs sslmode=verify-full"
        );
        return Ok(options.ssl_mode(PgSslMode::VerifyFull).ssl_root_cert_from_pem(Vec::new()));
    }
    match mode {
        PgSslMode::VerifyCa if env::var_os("SSL_CERT_FILE").is_none_or(|file| file != *roots) => {
            tracing::warn!(
                "DATABASE_URL: unlike libpq, sslmode=verify-ca also takes any host's certificate from the system's \
             authorities. Use verify-full, or set SSL_CERT_FILE to the file of sslrootcert"
            )
        }
        PgSslMode::Prefer | PgSslMode::Require => {
            tracing::warn!(
                "DATABASE_URL: sslrootcert is not checked without sslmode=verify-full or verify-ca"
            )
        }
        _ => {}
    }
    Ok(options)
}
