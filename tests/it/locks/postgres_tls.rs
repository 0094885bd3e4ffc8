use std::{
    fs,
    os::unix::fs::{MetadataExt, chown},
};

use flashstock::internals::local::Postgres;

use super::certificates::Certificates;
use crate::{
    servers::scratch,
    support::{TestApp, buy},
};

#[tokio::test]
async fn the_service_runs_on_a_postgres_that_takes_only_tls_and_verifies_it() {
    let folder = scratch();
    let data = folder.path().join("data");
    let mut postgres = Postgres::start(&data, &[]).await.unwrap();
    let Certificates { ca, cert, key } = Certificates::make(folder.path());
    chown(&key, Some(fs::metadata(&data).unwrap().uid()), None).unwrap();
    let settings = format!("ssl = on\nssl_cert_file = '{cert}'\nssl_key_file = '{key}'\n");
    fs::write(data.join("postgresql.auto.conf"), settings).unwrap();
    fs::write(data.join("pg_hba.conf"), "hostssl all all 127.0.0.1/32 trust\n").unwrap();
    postgres.restart().await.unwrap();

    let url = |ca| format!("{}?sslmode=verify-full&sslrootcert={ca}", postgres.url());
    let app = TestApp::builder().database_url(&url(ca)).start().await;
    app.create_sku("sneaker", 2).await;
    app.order(buy("sneaker")).await;
    assert_eq!(app.cached_stock("sneaker").await, 1);

    let other_ca = Certificates::make(&folder.path().join("other")).ca;
    let audit = app.command(&["audit"]).env("DATABASE_URL", url(other_ca)).output().await.unwrap();
    let complaint = String::from_utf8(audit.stderr).unwrap();
    assert!(!audit.status.success() && complaint.contains("certificate"), "{complaint}");
    app.finish().await;
}
