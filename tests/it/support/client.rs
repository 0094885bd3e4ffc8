//! An HTTP client for one instance.

use serde_json::{Value, json};

use super::{Answer, PATIENCE, Request, delete, encode, get, patch, post};

#[derive(Clone)]
pub struct Client {
    http: reqwest::Client,
    url: String,
    bearer: Option<String>,
}

impl Client {
    pub fn new(url: impl Into<String>) -> Self {
        let http = reqwest::Client::builder().no_proxy().tls_built_in_root_certs(false);
        let http = http.pool_max_idle_per_host(16).timeout(2 * PATIENCE).build().unwrap();
        Self { http, url: url.into(), bearer: None }
    }

    pub fn with_bearer(&self, key: &str) -> Self {
        Self { bearer: Some(key.into()), ..self.clone() }
    }

    pub fn anonymous(&self) -> Self {
        Self { bearer: None, ..self.clone() }
    }

    pub fn url(&self) -> &str {
        &self.url
    }

    pub async fn try_send(&self, request: Request) -> reqwest::Result<Answer> {
        let request = request.build(&self.http, &self.url, self.bearer.as_deref());
        Answer::read(request.send().await?).await
    }

    pub async fn send(&self, request: Request) -> Answer {
        self.try_send(request).await.expect("the service answers")
    }

    pub async fn get(&self, path: &str) -> Answer {
        self.send(get(path)).await
    }

    pub async fn post(&self, path: &str, body: Value) -> Answer {
        self.send(post(path, body)).await
    }

    pub async fn patch(&self, path: &str, body: Value) -> Answer {
        self.send(patch(path, body)).await
    }

    pub async fn delete(&self, path: &str) -> Answer {
        self.send(delete(path)).await
    }

    pub async fn create_sku(&self, sku: &str, stock: i64) {
        self.create_sku_with(json!({"sku": sku, "stock": stock})).await;
    }

    pub async fn create_sku_with(&self, sku: Value) {
        self.post("/skus", sku).await.expect(201);
    }

    pub async fn create_sale(&self, sale: Value) {
        self.post("/sales", sale).await.expect(201);
    }

    /// Places an order that must succeed, and gives its id.
    pub async fn order(&self, request: Request) -> String {
        self.send(request).await.expect(201).id()
    }

    /// Stock, held and sold, as Postgres has them now.
    pub async fn counts(&self, sku: &str) -> [i64; 3] {
        let answer = self.get(&format!("/stock/{}?fresh=true", encode(sku))).await;
        answer.expect(200);
        ["stock", "held", "sold"].map(|field| answer[field].as_i64().unwrap())
    }

    pub async fn cached_stock(&self, sku: &str) -> i64 {
        self.get(&format!("/stock/{}", encode(sku))).await.expect(200)["stock"].as_i64().unwrap()
    }

    pub async fn audit(&self) {
        let audit = self.get("/audit").await;
        assert_eq!(audit.expect(200)["discrepancies"], json!([]));
        assert_eq!(audit["ok"], true);
    }
}
