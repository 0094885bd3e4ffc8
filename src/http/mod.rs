//! The HTTP interface.

mod access;
mod app;
mod caller;
mod code;
mod console;
mod guard;
mod head_timer;
mod input;
mod no_keys;
mod observe;
mod openapi;
mod pacer;
mod problem;
mod recent;
mod routes;
mod server;
mod starting;

pub use self::{
    access::Access,
    app::{App, Parts},
    caller::Caller,
    code::Code,
    input::JsonBody,
    problem::Problem,
    routes::router,
    server::{Server, listen},
};
