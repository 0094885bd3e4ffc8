//! A request as a value, so that a test can describe it once and send it many times.

use percent_encoding::{NON_ALPHANUMERIC, utf8_percent_encode};
use reqwest::{
    Method,
    header::{CONTENT_TYPE, HeaderMap, HeaderValue},
};
use serde::Serialize;
use serde_json::{Value, json};

#[derive(Clone, Debug)]
pub struct Request {
    method: Method,
    path: String,
    headers: HeaderMap,
    json: Option<Value>,
    raw: Option<Vec<u8>>,
}

pub fn get(path: &str) -> Request {
    Request::new(Method::GET, path)
}

pub fn post(path: &str, body: Value) -> Request {
    Request::new(Method::POST, path).json(body)
}

pub fn patch(path: &str, body: Value) -> Request {
    Request::new(Method::PATCH, path).json(body)
}

pub fn delete(path: &str) -> Request {
    Request::new(Method::DELETE, path)
}

pub fn order(body: Value) -> Request {
    post("/orders", body)
}

pub fn buy(sku: &str) -> Request {
    order(json!({"sku": sku}))
}

/// Confirms, cancels, extends or returns an order; with no body until `with` adds one.
pub fn act(id: &str, action: &str) -> Request {
    Request::new(Method::POST, &format!("/orders/{id}/{action}"))
}

/// Makes text fit for a path segment or a query value.
pub fn encode(text: &str) -> String {
    utf8_percent_encode(text, NON_ALPHANUMERIC).to_string()
}

impl Request {
    pub fn new(method: Method, path: &str) -> Self {
        Self { method, path: path.into(), headers: HeaderMap::new(), json: None, raw: None }
    }

    pub fn json(self, body: Value) -> Self {
        Self { json: Some(body), ..self }
    }

    pub fn query(self, query: &str) -> Self {
        Self { path: format!("{}?{query}", self.path), ..self }
    }

    /// Adds a field to the JSON body.
    pub fn with(mut self, field: &str, value: impl Serialize) -> Self {
        self.json.get_or_insert_with(|| json!({}))[field] = json!(value);
        self
    }

    /// Sends these bytes in place of the JSON body, still labelled as JSON.
    pub fn raw(self, body: impl Into<Vec<u8>>) -> Self {
        Self { raw: Some(body.into()), ..self }
    }

    pub fn header(mut self, name: &'static str, value: &str) -> Self {
        self.headers.insert(name, HeaderValue::from_bytes(value.as_bytes()).unwrap());
        self
    }

    pub fn key(self, idempotency_key: &str) -> Self {
        self.header("idempotency-key", idempotency_key)
    }

    pub fn bearer(self, key: &str) -> Self {
        self.header("authorization", &format!("Bearer {key}"))
    }

    pub(super) fn build(
        self,
        http: &reqwest::Client,
        base_url: &str,
        bearer: Option<&str>,
    ) -> reqwest::RequestBuilder {
        let mut request = http.request(self.method, format!("{base_url}{}", self.path));
        if let Some(key) = bearer {
            request = request.bearer_auth(key);
        }
        if let Some(body) = self.raw.or(self.json.map(|json| json.to_string().into_bytes())) {
            request = request.header(CONTENT_TYPE, "application/json").body(body);
        }
        // Last, since they replace the defaults above.
        request.headers(self.headers)
    }
}
