//! A shop's webhook endpoint. It answers a delivery only when the test says how.

use axum::{
    Router,
    body::Bytes,
    extract::DefaultBodyLimit,
    http::{HeaderMap, StatusCode},
    response::{IntoResponse, Response},
};
use flashstock::internals::WebhookSettings;
use serde_json::Value;
use tokio::{
    net::TcpListener,
    sync::{mpsc, oneshot},
    time::timeout,
};
use tokio_util::task::AbortOnDropHandle;

use super::PATIENCE;

pub const SECRET: &str = "whsec_aHVzaCwgYSBzZWNyZXQgZm9yIHRoZSB0ZXN0cyBvbmx5";

pub struct Receiver {
    pub url: String,
    arrivals: mpsc::UnboundedReceiver<Delivery>,
    _server: AbortOnDropHandle<std::io::Result<()>>,
}

pub struct Delivery {
    pub headers: HeaderMap,
    pub body: Bytes,
    reply: Option<oneshot::Sender<Response>>,
}

impl Receiver {
    pub async fn start() -> Receiver {
        let listener = TcpListener::bind("127.0.0.1:0").await.unwrap();
        let url = format!("http://{}/hooks?token=hush", listener.local_addr().unwrap());
        let (arrive, arrivals) = mpsc::unbounded_channel();
        let routes = Router::new().fallback(async move |headers: HeaderMap, body: Bytes| {
            let (reply, replied) = oneshot::channel();
            _ = arrive.send(Delivery { headers, body, reply: Some(reply) });
            replied.await.map_err(|_| StatusCode::INTERNAL_SERVER_ERROR)
        });
        let server = axum::serve(listener, routes.layer(DefaultBodyLimit::disable()));
        Receiver {
            url,
            arrivals,
            _server: AbortOnDropHandle::new(tokio::spawn(server.into_future())),
        }
    }

    pub fn endpoint(&self, name: &str) -> WebhookSettings {
        WebhookSettings {
            name: name.into(),
            url: self.url.clone(),
            secrets: vec![SECRET.into()],
            types: None,
        }
    }

    pub fn has_nothing(&self) -> bool {
        self.arrivals.is_empty()
    }

    pub async fn unchecked(&mut self) -> Delivery {
        self.arrivals.recv().await.expect("the server runs")
    }

    /// The next delivery, which the specification's own library has verified.
    pub async fn next(&mut self) -> Delivery {
        let delivery = timeout(PATIENCE, self.unchecked()).await.expect("a delivery");
        assert!(delivery.is_signed_with(SECRET), "{:?}", delivery.headers);
        delivery
    }

    /// Takes deliveries until they have brought `count` events. As a shop would, it ignores a repeat.
    pub async fn take(&mut self, count: usize) -> Vec<Value> {
        let (mut events, mut ids) = (Vec::new(), Vec::new());
        while events.len() < count {
            let delivery = self.next().await.answer(StatusCode::NO_CONTENT);
            if !ids.contains(&delivery.id()) {
                ids.push(delivery.id());
                events.extend(delivery.events());
            }
        }
        events
    }
}

impl Delivery {
    pub fn id(&self) -> String {
        self.headers["webhook-id"].to_str().unwrap().into()
    }

    pub fn json(&self) -> Value {
        serde_json::from_slice(&self.body).unwrap()
    }

    pub fn events(&self) -> Vec<Value> {
        serde_json::from_value(self.json()["data"].take()).unwrap()
    }

    pub fn is_signed_with(&self, secret: &str) -> bool {
        standardwebhooks::Webhook::new(secret).unwrap().verify(&self.body, &self.headers).is_ok()
    }

    pub fn answer(mut self, reply: impl IntoResponse) -> Delivery {
        _ = self.reply.take().expect("it is answered once").send(reply.into_response());
        self
    }
}
