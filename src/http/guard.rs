//! The layer that keeps a route for one role.

use axum::{
    body::Body,
    http::Request,
    response::{IntoResponse, Response},
};
use tower_http::validate_request::{ValidateRequest, ValidateRequestHeaderLayer};

use super::{App, Problem, access::Role};

pub fn guard(app: &App, role: Role) -> ValidateRequestHeaderLayer<Guard> {
    ValidateRequestHeaderLayer::custom(Guard(app.clone(), role))
}

#[derive(Clone)]
pub struct Guard(App, Role);

impl<B> ValidateRequest<B> for Guard {
    type ResponseBody = Body;

    fn validate(&mut self, request: &mut Request<B>) -> Result<(), Response> {
        let Guard(app, role) = self;
        app.access.check(request.headers(), *role).map_err(Problem::into_response)
    }
}
