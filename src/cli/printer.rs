//! A webhook endpoint that prints what it is sent, for `flashstock dev`.

use std::{
    io::{Write, stdout},
    net::Ipv4Addr,
};

use axum::{Json, Router, extract::DefaultBodyLimit, http::HeaderMap, routing::post};
use base64::{Engine, prelude::BASE64_STANDARD};
use serde_json::Value;
use tokio::net::TcpListener;

use crate::settings::WebhookSettings;

/// It serves until the process ends.
pub(super) async fn start() -> anyhow::Result<WebhookSettings> {
    let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, 0)).await?;
    let url = format!("http://{}", listener.local_addr()?);
    let routes = Router::new().route("/", post(print)).layer(DefaultBodyLimit::disable());
    tokio::spawn(axum::serve(listener, routes).into_future());
    let secrets = vec![BASE64_STANDARD.encode(rand::random::<[u8; 32]>())];
    Ok(WebhookSettings { name: "printer".into(), url, secrets, types: None })
}

async fn print(headers: HeaderMap, Json(body): Json<Value>) {
    let mut out = stdout().lock();
    for (name, value) in headers.iter().filter(|(name, _)| name.as_str().starts_with("webhook-")) {
        _ = writeln!(out, "{name}: {}", value.to_str().unwrap_or_default());
    }
    _ = writeln!(out, "{body:#}\n");
}
