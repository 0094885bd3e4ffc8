//! `flashstock import`: the real binary, against a running service.

mod costly_workbooks;
mod deliveries;
mod loading;
mod mistakes;
mod notes;
mod over_http;
mod platforms;
mod spellings;
mod stock_counts;
mod updates;
mod workbooks;

use std::io::Write;

use reqwest::Method;
use tempfile::NamedTempFile;
use tokio::process::Command;

use crate::support::{BINARY, Client, Request, TestApp, buy};

struct Import {
    command: Command,
    _file: NamedTempFile,
}

#[derive(Debug)]
struct Report {
    succeeded: bool,
    out: String,
    err: String,
}

fn import(url: &str, list: impl AsRef<[u8]>, flags: &[&str]) -> Import {
    let mut file = NamedTempFile::new().unwrap();
    file.write_all(list.as_ref()).unwrap();
    let mut command = Command::new(BINARY);
    command.env_clear().kill_on_drop(true);
    command.arg("import").arg(file.path()).args(["--url", url]).args(flags);
    Import { command, _file: file }
}

async fn dry_run(app: &TestApp, list: impl AsRef<[u8]>, flags: &[&str]) -> Report {
    import(app.url(), list, &[flags, &["--dry-run"]].concat()).run().await
}

fn upload(query: &str, file: impl Into<Vec<u8>>) -> Request {
    Request::new(Method::POST, &format!("/imports?{query}"))
        .raw(file)
        .header("content-type", "text/csv")
}

/// `cap` has had 10, of which 4 are sold.
async fn in_mid_sale() -> TestApp {
    let app = TestApp::start().await;
    app.create_sku("cap", 10).await;
    app.order(buy("cap").with("quantity", 4)).await;
    app
}

impl Import {
    fn key(mut self, key: &str) -> Self {
        self.command.env("FLASHSTOCK_KEY", key);
        self
    }

    async fn run(mut self) -> Report {
        let output = self.command.output().await.unwrap();
        let [out, err] = [output.stdout, output.stderr].map(|b| String::from_utf8(b).unwrap());
        assert!(matches!(output.status.code(), Some(0 | 1)), "it crashed: {err}");
        Report { succeeded: output.status.success(), out, err }
    }
}

impl Report {
    fn preview_id(&self) -> &str {
        self.out.split_once("--preview-id ").expect("it gives one").1.trim()
    }

    #[track_caller]
    fn prints(&self, text: &str) -> &Self {
        assert!(self.succeeded && self.out.contains(text), "no {text:?} in {self:#?}");
        self
    }

    #[track_caller]
    fn notes(&self, text: &str) -> &Self {
        assert!(self.succeeded && self.err.contains(text), "no {text:?} in {self:#?}");
        self
    }

    /// What a dry run would create, as in `CAP 0, MUG 5`.
    #[track_caller]
    fn would_create(&self, expected: &str) -> &Self {
        let skus = self.out.lines().filter_map(|line| line.split_once(": would create \""));
        let skus = Vec::from_iter(skus.map(|(_, rest)| rest.replace("\" with stock", "")));
        assert!(self.succeeded && skus.join(", ") == expected, "not {expected:?} in {self:#?}");
        self
    }

    #[track_caller]
    fn refuses(&self, cause: &str) -> &Self {
        assert!(!self.succeeded && self.err.contains(cause), "no {cause:?} in {self:#?}");
        self
    }
}

/// Every SKU that the service has, with its stock, in the order of their bytes.
async fn catalog(client: &Client) -> Vec<(String, i64)> {
    let page = client.get("/skus?limit=1000").await;
    assert!(page.expect(200)["next"].is_null());
    let entry = |sku: &serde_json::Value| {
        (sku["sku"].as_str().unwrap().to_owned(), sku["stock"].as_i64().unwrap())
    };
    let mut skus: Vec<_> = page["skus"].as_array().unwrap().iter().map(entry).collect();
    skus.sort();
    skus
}

async fn assert_catalog(app: &TestApp, expected: &[(&str, i64)]) {
    let expected: Vec<_> = expected.iter().map(|&(sku, stock)| (sku.to_owned(), stock)).collect();
    assert_eq!(catalog(app).await, expected);
}
