//! The layer before each route that needs a key or a pass. It admits the caller, and checks that the
//! route knows every query parameter: `?dry_run=true` must not be passed over, and the deed done.

use std::sync::Arc;

use axum::{
    body::Body,
    http::{Request, Uri},
    response::{IntoResponse, Response},
};
use tower_http::validate_request::{ValidateRequest, ValidateRequestHeaderLayer};
use url::form_urlencoded;

use super::{App, Problem, access::Audience};

pub fn guard(
    app: &App,
    audience: Audience,
    parameters: Vec<String>,
) -> ValidateRequestHeaderLayer<Guard> {
    ValidateRequestHeaderLayer::custom(Guard(Arc::new(Demands {
        app: app.clone(),
        audience,
        parameters,
    })))
}

/// It is cloned for every request.
#[derive(Clone)]
pub struct Guard(Arc<Demands>);

struct Demands {
    app: App,
    audience: Audience,
    parameters: Vec<String>,
}

impl<B> ValidateRequest<B> for Guard {
    type ResponseBody = Body;

    fn validate(&mut self, request: &mut Request<B>) -> Result<(), Response> {
        let Demands { app, audience, parameters } = &*self.0;
        let caller =
            app.access.admit(request.headers(), *audience).map_err(Problem::into_response)?;
        check_query(request.uri(), parameters).map_err(Problem::into_response)?;
        request.extensions_mut().insert(caller);
        Ok(())
    }
}

fn check_query(uri: &Uri, known: &[String]) -> Result<(), Problem> {
    let query = uri.query().unwrap_or_default();
    let mut names = form_urlencoded::parse(query.as_bytes()).map(|(name, _)| name);
    let Some(unknown) = names.find(|name| !known.iter().any(|it| it == name)) else {
        return Ok(());
    };
    let takes = if known.is_empty() { "none".into() } else { format!("`{}`", known.join("`, `")) };
    Err(Problem::invalid(format!(
        "in the query: unknown parameter `{unknown}`; this route takes {takes}"
    )))
}
