//! Answers to requests that no handler takes.

use axum::http::{Method, Uri};

use crate::http::{Code, Problem};

pub async fn no_route(uri: Uri) -> Problem {
    Problem::new(Code::NotFound, format!("there is no route `{}`; /docs lists them", uri.path()))
}

pub async fn wrong_method(method: Method, uri: Uri) -> Problem {
    Problem::new(Code::MethodNotAllowed, format!("`{}` does not take {method}", uri.path()))
}
