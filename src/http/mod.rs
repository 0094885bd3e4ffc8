//! The HTTP interface.

mod access;
mod app;
mod code;
mod console;
mod guard;
mod head_timer;
mod input;
mod observe;
mod openapi;
mod pacer;
mod problem;
mod routes;
mod server;
mod starting;

pub use self::{
    access::{Access, Caller, sign_pass},
    app::{App, Parts},
    code::Code,
    input::JsonBody,
    problem::Problem,
    routes::router,
    server::{Server, listen},
};
