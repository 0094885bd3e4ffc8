//! Every route, with the role that it needs and the errors that are its own. A file per resource.

mod actions;
mod adjustments;
mod allocations;
mod batch;
mod browsers;
mod events;
mod export;
mod fallback;
mod health;
mod lookups;
mod orders;
mod reply;
mod sale_body;
mod sales;
mod skus;
mod stock;

use axum::{Router, middleware::from_fn_with_state};
use tower::{layer::layer_fn, service_fn};
use utoipa_axum::{
    router::{OpenApiRouter, UtoipaMethodRouter},
    routes,
};

use super::{
    App,
    Code::{self, *},
    access::Role,
    console,
    guard::guard,
    observe::{Series, observe},
    openapi,
    pacer::pace,
};

/// `admin_routes` are served too, to admin keys only.
pub fn router(app: &App, admin_routes: Router) -> anyhow::Result<Router> {
    use Role::{Admin, Read, Shop};
    let closed = [SaleNotStarted, SaleEnded, SalePaused];
    let taking = [InsufficientStock, OrderLimitExceeded, BuyerLimitReached, BuyerRequired];
    let adding = [&[UnknownSku, IdempotencyKeyReused], &closed[..], &taking].concat();
    let buying = [&adding[..], &[UnknownAllocation]].concat();
    let not_held = [UnknownOrder, OrderConfirmed, OrderCancelled, HoldExpired];
    let confirming = [&[UnknownOrder, OrderCancelled, HoldExpired], &taking[..]].concat();
    let returning = [UnknownOrder, OrderNotConfirmed, ReturnExceedsOrder, IdempotencyKeyReused];
    let adjusting = [UnknownSku, InsufficientStock, StockChanged, IdempotencyKeyReused];
    let allocating = [UnknownSku, InsufficientStock, AllocationExists];
    let cached = [Overloaded, Unavailable];
    let one_stock = [&[UnknownSku, Unauthorized, Forbidden], &cached[..]].concat();

    let table = Table { app, routes: OpenApiRouter::with_openapi(openapi::base()) }
        .guarded(Shop, routes!(orders::create_order), &buying)
        .guarded(Shop, routes!(batch::create_orders), &[])
        .guarded(Shop, routes!(actions::confirm), &confirming)
        .guarded(Shop, routes!(actions::cancel), &[UnknownOrder, OrderConfirmed])
        .guarded(Shop, routes!(actions::extend), &not_held)
        .guarded(Shop, routes!(actions::amend), &[&adding[..], &not_held].concat())
        .guarded(Shop, routes!(actions::take_return), &returning)
        .guarded(Read, routes!(lookups::get_order), &[UnknownOrder, Unavailable])
        .list(routes!(lookups::list_orders))
        .guarded(Read, routes!(events::list_events), &[Unavailable])
        .open(browsers::allow(app, routes!(stock::get_stock))?, &one_stock)
        .open(
            browsers::allow(app, routes!(stock::get_sale_stock))?,
            &[&[UnknownSale], &cached[..]].concat(),
        )
        .guarded(Admin, routes!(skus::create_sku), &[UnknownSku, UnknownSale, SkuExists])
        .guarded(Admin, routes!(skus::update_sku), &[UnknownSku, UnknownSale])
        .guarded(Admin, routes!(adjustments::adjust_stock), &adjusting)
        .list(routes!(skus::list_skus))
        .guarded(Read, routes!(skus::get_sku), &[UnknownSku, Unavailable])
        .guarded(Read, routes!(skus::get_totals), &[UnknownSale, Unavailable])
        .guarded(Admin, routes!(sales::create_sale), &[SaleExists])
        .guarded(Admin, routes!(sales::update_sale), &[UnknownSale])
        .list(routes!(sales::list_sales))
        .guarded(Read, routes!(sales::get_sale), &[UnknownSale, Unavailable])
        .guarded(Admin, routes!(allocations::create_allocation), &allocating)
        .guarded(Admin, routes!(allocations::release_allocation), &[UnknownAllocation])
        .list(routes!(allocations::list_allocations))
        .guarded(Read, routes!(allocations::get_allocation), &[UnknownAllocation, Unavailable])
        .guarded(Read, routes!(health::audit), &[Unavailable])
        .guarded(Read, routes!(health::metrics), &[])
        .open(routes!(health::healthz), &[])
        .open(routes!(health::readyz), &[Unavailable]);

    let (api, document) = table.routes.split_for_parts();
    let docs =
        openapi::router(&document)?.layer(from_fn_with_state(app.pacers().docs.clone(), pace));
    let mut router = api.with_state(app.clone()).merge(docs).merge(console::router());
    if admin_routes.has_routes() {
        router = router.merge(admin_routes.route_layer(guard(app, Admin)));
    }
    let router =
        router.fallback(fallback::no_route).method_not_allowed_fallback(fallback::wrong_method);
    let observed = layer_fn(|mut next| {
        let series = Series::new();
        service_fn(move |request| observe(&mut next, series.clone(), request))
    });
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

    /// A read whose answer may be large, and can wait for the writes.
    fn list(self, mut route: UtoipaMethodRouter<App>) -> Self {
        route.2 = route.2.route_layer(from_fn_with_state(self.app.pacers().lists.clone(), pace));
        self.guarded(Role::Read, route, &[Overloaded, Unavailable])
    }

    fn guarded(self, role: Role, mut route: UtoipaMethodRouter<App>, codes: &[Code]) -> Self {
        openapi::annotate(&mut route.1, Some(role), codes);
        route.2 = route.2.with_state(self.app.clone()).route_layer(guard(self.app, role));
        Table { routes: self.routes.routes(route), ..self }
    }
}
