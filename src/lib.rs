//! A flash-sale inventory service. Its interface is the `flashstock` binary and its HTTP routes.

mod batcher;
mod cache;
mod cli;
mod domain;
mod http;
mod import;
mod jobs;
mod lab;
mod local;
mod lock;
mod redis_link;
mod service;
mod settings;
mod store;
mod telemetry;

pub use cli::run;

/// What this package's own tests drive directly. Not an interface: it changes with any release.
#[doc(hidden)]
pub mod internals {
    pub use crate::cli::serve::serve;
    pub use crate::domain::{Key, Sku};
    pub use crate::settings::{LockKind, Settings};
    pub mod leases {
        pub use crate::store::leases::*;
    }
    pub mod local {
        pub use crate::local::*;
    }
    pub mod lock {
        pub use crate::lock::*;
    }
    pub mod redis_link {
        pub use crate::redis_link::*;
    }
}
