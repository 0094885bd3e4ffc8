//! The HTTP interface.

mod access;
mod console;
mod constraints;
mod input;
mod observe;
mod openapi;
mod problem;
mod routes;
mod schemas;
mod server;

use std::{ops::Deref, sync::Arc};

use tokio_util::sync::CancellationToken;

pub use self::{
    access::Access,
    input::JsonBody,
    problem::{Code, Problem},
    routes::router,
    server::{listen, serve},
};
use crate::{batcher::Batcher, cache::Cache, lock::Lock, settings::Settings, store::Store};

/// What the handlers work with.
#[derive(Clone)]
pub struct App(Arc<Parts>);

pub struct Parts {
    pub settings: Settings,
    pub access: Access,
    pub store: Arc<Store>,
    pub batcher: Arc<Batcher>,
    pub cache: Arc<Cache>,
    pub lock: Lock,
    pub draining: CancellationToken,
}

impl App {
    pub fn new(parts: Parts) -> App {
        App(Arc::new(parts))
    }
}

impl Deref for App {
    type Target = Parts;

    fn deref(&self) -> &Parts {
        &self.0
    }
}
