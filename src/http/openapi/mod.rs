//! The parts of the OpenAPI document that no one handler knows.

mod constraints;
mod for_clients;
mod schemas;
mod viewer;

use std::collections::BTreeMap;

use axum::{Router, body::Bytes, http::header, routing::get};
use serde_json::{Value, json};
use utoipa::{
    OpenApi as _,
    openapi::{
        OpenApi, Paths, RefOr,
        path::{Operation, Parameter, ParameterIn},
        security::{Http, HttpAuthScheme, SecurityRequirement, SecurityScheme},
    },
};

use super::{Code, Problem, access::Audience, input::Limit, problem::MEDIA_TYPE};

const INTRODUCTION: &str = "\
Flash-sale inventory: never oversold, undersold, lost or doubled.

Keys are sent as `Authorization: Bearer KEY`. The roles are read, shop and admin, and each includes \
the one before. A buyer's browser sends a pass in the same header. Every error is `application/problem+json` with a stable `code`.

**Try it out** sends real requests to this service.";

const ABOUT_PASSES: &str = "\
A JWT that the shop signs with HS256 and one of `pass_secrets`. Its claims are the buyer (`sub`), the \
`sale`, its end (`exp`) and optionally `presale` and `weight`. It acts for that buyer in that sale only, and its \
bodies cannot name `buyer`, `hold_seconds`, `reference`, `presale`, `weight` or `allocation`.";

#[derive(utoipa::OpenApi)]
#[openapi(
    info(title = "flashstock"),
    components(schemas(
        Problem,
        Limit,
        crate::domain::EventKind,
        crate::domain::EntryStatus,
        crate::domain::WebhookName,
        crate::webhooks::Body
    ))
)]
struct Base;

pub fn base() -> OpenApi {
    let mut document = Base::openapi();
    document.info.license = None;
    document.info.description = Some(INTRODUCTION.into());
    let bearer = || Http::builder().scheme(HttpAuthScheme::Bearer);
    let pass = bearer().bearer_format("JWT").description(Some(ABOUT_PASSES));
    let components = document.components.get_or_insert_default();
    components.add_security_scheme("key", SecurityScheme::Http(bearer().build()));
    components.add_security_scheme("pass", SecurityScheme::Http(pass.build()));
    // These two belong to no route.
    let mut nowhere = Operation::default();
    add_problems(&mut nowhere, &[Code::NotFound, Code::MethodNotAllowed]);
    components.responses.extend(nowhere.responses.responses);
    document
}

/// Adds a route's audience and errors: those given, and those that follow from its inputs.
pub fn annotate(paths: &mut Paths, audience: Option<Audience>, codes: &[Code]) {
    for item in paths.paths.values_mut() {
        let writes = item.get.is_none();
        for operation in
            [&mut item.get, &mut item.post, &mut item.patch, &mut item.delete].into_iter().flatten()
        {
            let mut codes = codes.to_vec();
            let mut needs = "no key".to_owned();
            if let Some(Audience { role, takes_passes }) = audience {
                needs = format!("a key with the {} role", role.name());
                codes.extend([Code::Unauthorized, Code::Forbidden, Code::InvalidRequest]);
                let mut schemes = vec![SecurityRequirement::new("key", [role.name()])];
                if takes_passes {
                    needs += ", or a pass";
                    codes.extend([Code::RateLimited, Code::Overloaded, Code::Unavailable]);
                    schemes.push(SecurityRequirement::new("pass", [""; 0]));
                }
                operation.security = Some(schemes);
            }
            let about = operation.description.take().map_or(String::new(), |text| text + "\n\n");
            operation.description = Some(format!("{about}Needs {needs}."));
            if operation.parameters.as_ref().is_some_and(|list| !list.is_empty()) {
                codes.push(Code::InvalidRequest);
            }
            if operation.request_body.is_some() {
                codes.extend([Code::MalformedRequest, Code::TooLarge, Code::UnsupportedMediaType]);
            }
            if writes {
                codes.extend([Code::InvalidRequest, Code::Overloaded, Code::Unavailable]);
                codes.extend([Code::OutcomeUnknown, Code::Internal]);
            }
            add_problems(operation, &codes);
        }
    }
}

/// The names that a route's handler declares.
pub fn query_parameters(paths: &Paths) -> Vec<String> {
    let operations =
        paths.paths.values().flat_map(|item| [&item.get, &item.post, &item.patch, &item.delete]);
    let parameters = operations.flatten().flat_map(|it| it.parameters.iter().flatten());
    let name_in_query = |parameter: &RefOr<Parameter>| match parameter {
        RefOr::T(it) if it.parameter_in == ParameterIn::Query => Some(it.name.clone()),
        _ => None,
    };
    parameters.filter_map(name_in_query).collect()
}

fn add_problems(operation: &mut Operation, codes: &[Code]) {
    let mut by_status = BTreeMap::<u16, Vec<Code>>::new();
    for code in Code::ALL.iter().filter(|code| codes.contains(code)) {
        by_status.entry(code.status().as_u16()).or_default().push(*code);
    }
    for (status, codes) in by_status {
        let meanings = codes.iter().map(|code| format!("- `{}`: {}", code.name(), code.meaning()));
        let examples =
            codes.iter().map(|code| (code.name(), json!({ "value": Problem::from(*code) })));
        let mut response = json!({
            "description": Vec::from_iter(meanings).join("\n"),
            "content": { MEDIA_TYPE: {
                "schema": { "$ref": "#/components/schemas/Problem" },
                "examples": Value::from_iter(examples),
            } },
        });
        if [429, 503].contains(&status) {
            response["headers"] = json!({ "Retry-After": { "schema": { "type": "integer" } } });
        }
        let response = serde_json::from_value(response).expect("this is a response object");
        operation.responses.responses.insert(status.to_string(), response);
    }
}

pub fn router(document: &OpenApi) -> anyhow::Result<Router> {
    let mut document = serde_json::to_value(document)?;
    constraints::add(&mut document);
    for_clients::reshape(&mut document);
    document["webhooks"] = webhooks();
    let json = ([(header::CONTENT_TYPE, "application/json")], Bytes::from(document.to_string()));
    Ok(viewer::router().route("/openapi.json", get(async move || json)))
}

/// What the service sends, which utoipa has no way to say.
fn webhooks() -> Value {
    let header = |name| json!({"name": name, "in": "header", "required": true, "schema": {"type": "string"}});
    let body = json!({"schema": {"$ref": "#/components/schemas/WebhookBody"}});
    json!({"events": {"post": {
        "operationId": "receive_events",
        "summary": "A delivery to a webhook endpoint",
        "description": "Signed as Standard Webhooks (`v1`) has it. Deliveries come in order, at least once.",
        "parameters": (["webhook-id", "webhook-timestamp", "webhook-signature"].map(header)),
        "requestBody": {"required": true, "content": {"application/json": body}},
        "responses": {
            "2XX": {"description": "Taken"},
            "410": {"description": "Disables the endpoint until its next seek"},
            "default": {"description": "It is sent again"},
        },
    }}})
}
