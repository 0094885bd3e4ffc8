//! Errors, as RFC 9457 problems.

use axum::{
    http::{HeaderValue, StatusCode, header},
    response::{IntoResponse, Response},
};
use serde::Serialize;

use crate::{
    batcher::Failure,
    cache,
    domain::{OrderId, Refusal, SaleName, Sku, State},
    store,
};

pub const MEDIA_TYPE: &str = "application/problem+json";

macro_rules! codes {
    ($($status:literal $code:ident $name:literal $meaning:literal,)+) => {
        #[derive(Clone, Copy, Debug, PartialEq, Serialize)]
        pub enum Code {
            $(#[serde(rename = $name)] $code,)+
        }

        impl Code {
            pub const ALL: &[Code] = &[$(Code::$code),+];

            pub fn name(self) -> &'static str {
                match self { $(Code::$code => $name),+ }
            }

            pub fn meaning(self) -> &'static str {
                match self { $(Code::$code => $meaning),+ }
            }

            pub fn status(self) -> StatusCode {
                StatusCode::from_u16(match self { $(Code::$code => $status),+ }).expect("a listed status")
            }
        }
    };
}

codes! {
    400 MalformedRequest "malformed_request" "the body is not JSON, or did not arrive in time",
    401 Unauthorized "unauthorized" "no key was sent, or it is not one of this service's",
    403 Forbidden "forbidden" "the key's role, or the page's origin, may not do this",
    404 UnknownSku "unknown_sku" "there is no such SKU",
    404 UnknownSale "unknown_sale" "there is no such sale",
    404 UnknownOrder "unknown_order" "there is no such order",
    404 NotFound "not_found" "there is no such route",
    405 MethodNotAllowed "method_not_allowed" "the route does not take this method",
    409 InsufficientStock "insufficient_stock" "there are too few units",
    409 BuyerLimitReached "buyer_limit_reached" "the order would take the buyer past the sale's limit",
    409 SaleNotStarted "sale_not_started" "the sale has not started",
    409 SaleEnded "sale_ended" "the sale has ended",
    409 SalePaused "sale_paused" "the sale is paused",
    409 SkuExists "sku_exists" "the SKU already exists",
    409 SaleExists "sale_exists" "the sale already exists",
    409 StockChanged "stock_changed" "the stock is no longer `expected_stock`",
    409 OrderCancelled "order_cancelled" "the order was cancelled",
    409 OrderConfirmed "order_confirmed" "the order is already confirmed",
    409 OrderNotConfirmed "order_not_confirmed" "only a confirmed order takes returns",
    409 HoldExpired "hold_expired" "the hold has expired",
    409 ReturnExceedsOrder "return_exceeds_order" "the order has fewer units left to return",
    413 TooLarge "too_large" "the body is larger than 1 MiB",
    415 UnsupportedMediaType "unsupported_media_type" "the body must be sent as application/json",
    422 InvalidRequest "invalid_request" "a field, header or parameter is missing, unknown or out of range",
    422 BuyerRequired "buyer_required" "the sale has a limit per buyer, so `buyer` is required",
    422 IdempotencyKeyReused "idempotency_key_reused" "the key was used for a different request",
    500 Internal "internal" "Postgres rejected the request, and nothing was written; see the service's log",
    503 Overloaded "overloaded" "the service is too busy; nothing was written",
    503 Unavailable "unavailable" "the database cannot be reached, or gave no answer in time; nothing was written",
    503 OutcomeUnknown "outcome_unknown" "the change may or may not be stored: retry with the same Idempotency-Key, or look it up",
}

#[derive(Debug, Serialize, utoipa::ToSchema)]
pub struct Problem {
    /// The status's standard phrase.
    title: &'static str,
    status: u16,
    code: Code,
    /// The field or SKU at fault, and the cause. For people: its wording may change.
    detail: Box<str>,
    #[serde(flatten)]
    facts: Box<Facts>,
}

#[derive(Debug, Default, Serialize, utoipa::ToSchema)]
struct Facts {
    #[serde(skip_serializing_if = "Option::is_none")]
    sku: Option<Sku>,
    #[serde(skip_serializing_if = "Option::is_none")]
    stock: Option<i64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    state: Option<State>,
    #[serde(skip_serializing_if = "Option::is_none")]
    sale: Option<SaleName>,
    #[serde(skip_serializing_if = "Option::is_none")]
    order_id: Option<OrderId>,
}

impl Problem {
    pub fn new(code: Code, detail: impl Into<String>) -> Problem {
        let status = code.status();
        let title = status.canonical_reason().unwrap_or_default();
        let detail = abridged(detail.into()).into();
        Problem { title, status: status.as_u16(), code, detail, facts: Box::default() }
    }

    pub fn code(&self) -> Code {
        self.code
    }

    pub fn invalid(detail: impl Into<String>) -> Problem {
        Problem::new(Code::InvalidRequest, detail)
    }
}

/// A parser may quote a megabyte of input between the field's name and the cause.
fn abridged(detail: String) -> String {
    const KEPT: usize = 600;
    if detail.len() <= 2 * KEPT {
        return detail;
    }
    let (head, tail) =
        (detail.floor_char_boundary(KEPT), detail.ceil_char_boundary(detail.len() - KEPT));
    format!("{}…{}", &detail[..head], &detail[tail..])
}

impl IntoResponse for Problem {
    fn into_response(self) -> Response {
        let mut response = (self.code.status(), axum::Json(&self)).into_response();
        let headers = response.headers_mut();
        headers.insert(header::CONTENT_TYPE, HeaderValue::from_static(MEDIA_TYPE));
        match self.status {
            401 => headers.insert(header::WWW_AUTHENTICATE, HeaderValue::from_static("Bearer")),
            503 => headers.insert(header::RETRY_AFTER, HeaderValue::from_static("1")),
            _ => None,
        };
        response.extensions_mut().insert(self.code);
        response
    }
}

impl From<Code> for Problem {
    fn from(code: Code) -> Problem {
        Problem::new(code, code.meaning())
    }
}

impl From<Refusal> for Problem {
    fn from(refusal: Refusal) -> Problem {
        let detail = refusal.to_string();
        let none = Facts::default;
        let of_sku = |sku| Facts { sku: Some(sku), ..none() };
        let of_sale = |sale| Facts { sale: Some(sale), ..none() };
        let (code, facts) = match refusal {
            Refusal::KeyReused => (Code::IdempotencyKeyReused, none()),
            Refusal::UnknownSku(sku) => (Code::UnknownSku, of_sku(sku)),
            Refusal::BuyerRequired(sale) => (Code::BuyerRequired, of_sale(sale)),
            Refusal::SaleEnded(sale) => (Code::SaleEnded, of_sale(sale)),
            Refusal::SalePaused(sale) => (Code::SalePaused, of_sale(sale)),
            Refusal::SaleNotStarted(sale, _) => (Code::SaleNotStarted, of_sale(sale)),
            Refusal::BuyerLimitReached { sale, .. } => (Code::BuyerLimitReached, of_sale(sale)),
            Refusal::InsufficientStock { sku, stock, state, .. } => (
                Code::InsufficientStock,
                Facts { stock: Some(stock), state: Some(state), ..of_sku(sku) },
            ),
            Refusal::UnknownOrder(_) => (Code::UnknownOrder, none()),
            Refusal::OrderCancelled => (Code::OrderCancelled, none()),
            Refusal::OrderConfirmed => (Code::OrderConfirmed, none()),
            Refusal::HoldExpired => (Code::HoldExpired, none()),
            Refusal::OrderNotConfirmed(_) => (Code::OrderNotConfirmed, none()),
            Refusal::ReturnExceedsOrder { sku, .. } => (Code::ReturnExceedsOrder, of_sku(sku)),
            Refusal::UnknownSale(sale) => (Code::UnknownSale, of_sale(sale)),
            Refusal::SkuExists(sku) => (Code::SkuExists, of_sku(sku)),
            Refusal::SaleExists(sale) => (Code::SaleExists, of_sale(sale)),
            Refusal::StockChanged { sku, stock, .. } => {
                (Code::StockChanged, Facts { stock: Some(stock), ..of_sku(sku) })
            }
            Refusal::HoldTooLong(_) | Refusal::TooMuchStock(_) | Refusal::EmptyWindow => {
                (Code::InvalidRequest, none())
            }
        };
        let mut problem = Problem::new(code, detail);
        *problem.facts = facts;
        problem
    }
}

impl From<Failure> for Problem {
    fn from(failure: Failure) -> Problem {
        match failure {
            Failure::Refused(refusal) => refusal.into(),
            Failure::Overloaded => Code::Overloaded.into(),
            Failure::Unavailable => Code::Unavailable.into(),
            Failure::Rejected => Code::Internal.into(),
            Failure::OutcomeUnknown(order_id) => Problem {
                facts: Box::new(Facts { order_id, ..Facts::default() }),
                ..Code::OutcomeUnknown.into()
            },
        }
    }
}

/// Postgres's own words stay in the log: they may name hosts and users.
impl From<store::Error> for Problem {
    fn from(error: store::Error) -> Problem {
        tracing::debug!(%error, "a read failed");
        if error.kind == store::Kind::Rejected { Code::Internal } else { Code::Unavailable }.into()
    }
}

impl From<cache::Error> for Problem {
    fn from(error: cache::Error) -> Problem {
        match error {
            cache::Error::Overloaded => Code::Overloaded.into(),
            cache::Error::Store(error) => error.into(),
        }
    }
}
