//! Every route, with the role that it needs and the errors that are its own. A file per resource.

mod actions;
mod events;
mod export;
mod health;
mod lookups;
mod orders;
mod reply;
mod sales;
mod skus;
mod stock;

use axum::{
    Router,
    http::{Method, Uri},
};
use tower::{layer::layer_fn, service_fn};
use tower_http::validate_request::ValidateRequestHeaderLayer;
use utoipa_axum::{
    router::{OpenApiRouter, UtoipaMethodRouter},
    routes,
};

use super::{
    App,
    Code::{self, *},
    Problem,
    access::{Guard, Role},
    console,
    observe::observe,
    openapi,
};

/// `admin_routes` are served too, to admin keys only.
pub fn router(app: &App, admin_routes: Router) -> anyhow::Result<Router> {
    use Role::{Admin, Read, Shop};
    let closed = [SaleNotStarted, SaleEnded, SalePaused];
    let taking = [InsufficientStock, BuyerLimitReached, BuyerRequired];
    let buying = [&[UnknownSku, IdempotencyKeyReused], &closed[..], &taking].concat();
    let confirming = [&[UnknownOrder, OrderCancelled, HoldExpired], &taking[..]].concat();
    let returning = [UnknownOrder, OrderNotConfirmed, ReturnExceedsOrder, IdempotencyKeyReused];
    let adjusting = [UnknownSku, InsufficientStock, StockChanged, IdempotencyKeyReused];
    let cached = [Overloaded, Unavailable];
    let one_stock = [&[UnknownSku, Unauthorized, Forbidden], &cached[..]].concat();

    let table = Table { app, routes: OpenApiRouter::with_openapi(openapi::base()) }
        .keyed(Shop, routes!(orders::create_order), &buying)
        .keyed(Shop, routes!(actions::confirm), &confirming)
        .keyed(Shop, routes!(actions::cancel), &[UnknownOrder, OrderConfirmed])
        .keyed(
            Shop,
            routes!(actions::extend),
            &[UnknownOrder, OrderConfirmed, OrderCancelled, HoldExpired],
        )
        .keyed(Shop, routes!(actions::take_return), &returning)
        .keyed(Read, routes!(lookups::get_order), &[UnknownOrder, Unavailable])
        .keyed(Read, routes!(lookups::list_orders), &[Unavailable])
        .keyed(Read, routes!(events::list_events), &[Unavailable])
        .open(stock::for_pages(app, routes!(stock::get_stock))?, &one_stock)
        .open(
            stock::for_pages(app, routes!(stock::get_sale_stock))?,
            &[&[UnknownSale], &cached[..]].concat(),
        )
        .keyed(Admin, routes!(skus::create_sku), &[UnknownSale, SkuExists])
        .keyed(Admin, routes!(skus::update_sku), &[UnknownSku, UnknownSale])
        .keyed(Admin, routes!(skus::adjust_stock), &adjusting)
        .keyed(Read, routes!(skus::list_skus), &[Unavailable])
        .keyed(Read, routes!(skus::get_sku), &[UnknownSku, Unavailable])
        .keyed(Read, routes!(skus::get_totals), &[UnknownSale, Unavailable])
        .keyed(Admin, routes!(sales::create_sale), &[SaleExists])
        .keyed(Admin, routes!(sales::update_sale), &[UnknownSale])
        .keyed(Read, routes!(sales::list_sales), &[Unavailable])
        .keyed(Read, routes!(sales::get_sale), &[UnknownSale, Unavailable])
        .keyed(Read, routes!(health::audit), &[Unavailable])
        .keyed(Read, routes!(health::metrics), &[])
        .open(routes!(health::healthz), &[])
        .open(routes!(health::readyz), &[Unavailable]);

    let (api, document) = table.routes.split_for_parts();
    let mut router =
        api.with_state(app.clone()).merge(openapi::router(&document)?).merge(console::router());
    if admin_routes.has_routes() {
        router = router.merge(admin_routes.route_layer(guard(app, Admin)));
    }
    let router = router.fallback(no_route).method_not_allowed_fallback(wrong_method);
    let observed = layer_fn(|mut next| service_fn(move |request| observe(&mut next, request)));
    // Without a state, axum would build each handler's service anew for every request.
    Ok(router.layer(observed).with_state(()))
}

struct Table<'a> {
    app: &'a App,
    routes: OpenApiRouter<App>,
}

impl Table<'_> {
    fn open(self, mut route: UtoipaMethodRouter<App>, codes: &[Code]) -> Self {
        openapi::annotate(&mut route.1, None, codes);
        Table { routes: self.routes.routes(route), ..self }
    }

    fn keyed(self, role: Role, mut route: UtoipaMethodRouter<App>, codes: &[Code]) -> Self {
        openapi::annotate(&mut route.1, Some(role), codes);
        route.2 = route.2.with_state(self.app.clone()).route_layer(guard(self.app, role));
        Table { routes: self.routes.routes(route), ..self }
    }
}

fn guard(app: &App, role: Role) -> ValidateRequestHeaderLayer<Guard> {
    ValidateRequestHeaderLayer::custom(Guard(app.clone(), role))
}

async fn no_route(uri: Uri) -> Problem {
    Problem::new(NotFound, format!("there is no route `{}`; /docs lists them", uri.path()))
}

async fn wrong_method(method: Method, uri: Uri) -> Problem {
    Problem::new(MethodNotAllowed, format!("`{}` does not take {method}", uri.path()))
}
