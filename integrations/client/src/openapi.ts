// Generated from /openapi.json by `make types`.

export interface paths {
    "/adjustments": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /**
         * Adjust many SKUs at once
         * @description All or nothing, in one commit. A refusal names its `sku`.
         *
         *     Needs a key with the admin role.
         */
        post: operations["adjust_many"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/allocations": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /**
         * List allocations
         * @description In the byte order of their names, released ones too.
         *
         *     Needs a key with the read role.
         */
        get: operations["list_allocations"];
        put?: never;
        /**
         * Set units aside
         * @description They leave `stock` and count as `held` until it is released. Only orders that name the allocation get them.
         *
         *     Needs a key with the admin role.
         */
        post: operations["create_allocation"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/allocations/{allocation}": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /**
         * Get what is left of an allocation
         * @description Needs a key with the read role.
         */
        get: operations["get_allocation"];
        put?: never;
        post?: never;
        /**
         * Delete an allocation that no order has named
         * @description Its units go on sale, and its name is free again.
         *
         *     Needs a key with the admin role.
         */
        delete: operations["delete_allocation"];
        options?: never;
        head?: never;
        /**
         * Resize an allocation, or change the time of its release
         * @description All or nothing. It takes from the stock, or gives back to it.
         *
         *     Needs a key with the admin role.
         */
        patch: operations["update_allocation"];
        trace?: never;
    };
    "/allocations/{allocation}/release": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /**
         * Put what is left on sale
         * @description This closes the allocation for good. Safe to repeat.
         *
         *     Needs a key with the admin role.
         */
        post: operations["release_allocation"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/audit": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /**
         * Check the books
         * @description Recomputes every count from orders and adjustments, in one snapshot. It reads every order.
         *
         *     Needs a key with the read role.
         */
        get: operations["audit"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/buyers/{buyer}": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /**
         * Get a buyer's totals and entries
         * @description Both are empty for a buyer who is not known. `GET /orders?buyer=` lists their orders.
         *
         *     Needs a key with the read role.
         */
        get: operations["get_buyer"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/buyers/{buyer}/erase": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /**
         * Erase a buyer
         * @description Their orders and entries lose `buyer` and `reference`, in the feed too, and their limits start again.
         *     They leave every waitlist, and an open offer is cancelled. It cannot be undone. After any answer but
         *     200 some may be left: it is safe to repeat.
         *
         *     Needs a key with the admin role.
         */
        post: operations["erase_buyer"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/entries/{id}": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /**
         * Get an entry
         * @description Needs a key with the read role, or a pass.
         */
        get: operations["get_entry"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        /**
         * Change a waiting entry
         * @description It keeps its place.
         *
         *     Needs a key with the shop role, or a pass.
         */
        patch: operations["change_entry"];
        trace?: never;
    };
    "/entries/{id}/cancel": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /**
         * Leave a waitlist
         * @description Its offer is cancelled, an expired one too, and its units go down the list. Safe to repeat.
         *
         *     Needs a key with the shop role, or a pass.
         */
        post: operations["leave"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/entries/{id}/status": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /**
         * Get an entry's standing
         * @description For the buyer's own page. Cached: it can be as old as `cache_delay_ms`.
         *
         *     Needs no key.
         */
        get: operations["get_standing"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/events": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /**
         * Follow every change
         * @description Each change comes once, in order, and none is skipped. Events are kept until they are pruned, and a
         *     reader who has not read those by then gets `pruned`.
         *
         *     Needs a key with the read role.
         */
        get: operations["list_events"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/front-door": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /**
         * Can buyers' browsers use the service
         * @description This instance's settings. A sale also needs its own `per_buyer_limit` and `hold_seconds`.
         *
         *     Needs a key with the read role.
         */
        get: operations["get_front_door"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/healthz": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /**
         * Is the process alive
         * @description Does no work.
         *
         *     Needs no key.
         */
        get: operations["healthz"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/imports": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /**
         * Import a stock list
         * @description The body is a CSV or `.xlsx` file of up to 16 MiB and 100,000 rows, read as `flashstock import` reads
         *     it. With bad rows nothing is written, unless `skip_bad_rows` is set. An instance takes one file at a
         *     time. If the request is cut off, it is safe to repeat.
         *
         *     Needs a key with the admin role.
         */
        post: operations["import_file"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/imports/added": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /**
         * Find which SKUs have had a delivery
         * @description It writes nothing.
         *
         *     Needs a key with the admin role.
         */
        post: operations["find_added"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/imports/items": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /**
         * Create or update many SKUs
         * @description Each succeeds or fails alone. After a 503 some may be loaded, and the request is safe to repeat.
         *
         *     Needs a key with the admin role.
         */
        post: operations["load_items"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/imports/preview": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /**
         * Preview counts
         * @description What `POST /imports/items` would do with the same body. It writes nothing.
         *
         *     Needs a key with the admin role.
         */
        post: operations["preview_items"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/me": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /**
         * Get your key's role, or your pass's entry and holds
         * @description With a pass, this is how a reloaded page or a second device finds its place. It is not cached, so
         *     poll the public routes instead.
         *
         *     Needs a key with the read role, or a pass.
         */
        get: operations["get_me"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/metrics": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /**
         * Metrics for Prometheus
         * @description Needs a key with the read role.
         */
        get: operations["metrics"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/orders": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /**
         * Find orders
         * @description Oldest first, unless `sort` says otherwise. A page of very large carts may be shorter than `limit`: go on until `next` is null.
         *
         *     Needs a key with the read role.
         */
        get: operations["list_orders"];
        put?: never;
        /**
         * Buy or hold units
         * @description A 201 means that the order is committed. A repeat of an `Idempotency-Key` gets the same order as
         *     it now stands, so read its `status`. With a pass it is always a hold, of the sale's `hold_seconds`.
         *
         *     Needs a key with the shop role, or a pass.
         */
        post: operations["create_order"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/orders/batch": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /**
         * Buy or hold for many buyers
         * @description Each order succeeds or fails alone, an invalid one too, and they are decided in the order given.
         *     `Idempotency-Key` keys each order that has no `idempotency_key`, by its place in the list. A result's
         *     `problem` is one of those of `POST /orders`. If any is a 503, the answer has `Retry-After`: send the
         *     whole request again.
         *
         *     Needs a key with the shop role.
         */
        post: operations["create_orders"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/orders/{id}": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /**
         * Get an order
         * @description Needs a key with the read role, or a pass.
         */
        get: operations["get_order"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/orders/{id}/amend": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /**
         * Change a hold's lines
         * @description All or nothing: if it is refused, the hold stays as it was. It keeps its id and its expiry. Only
         *     added units meet the window and the stock, and the limits judge the result.
         *
         *     Needs a key with the shop role, or a pass.
         */
        post: operations["amend"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/orders/{id}/cancel": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /**
         * Cancel a hold
         * @description Its units go back on sale, or to their allocation. Safe to repeat.
         *
         *     Needs a key with the shop role, or a pass.
         */
        post: operations["cancel"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/orders/{id}/confirm": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /**
         * Confirm a hold
         * @description Safe to repeat.
         *
         *     Needs a key with the shop role.
         */
        post: operations["confirm"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/orders/{id}/events": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /**
         * List an order's events
         * @description Oldest first, as the feed has them. A page of a very large cart's may be shorter than `limit`.
         *
         *     Needs a key with the read role.
         */
        get: operations["list_order_events"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/orders/{id}/exchange": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /**
         * Give a confirmed order other lines, another buyer or both
         * @description All or nothing: if it is refused, the order stays as it was. It keeps its id. Added units meet the
         *     stock and the waitlist, and the limits judge the result. A sale that the order is in may have ended.
         *
         *     Needs a key with the shop role.
         */
        post: operations["exchange"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/orders/{id}/extend": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /**
         * Extend a hold
         * @description It ends `hold_seconds` from now, never sooner than it did, and within 24 hours of its creation.
         *
         *     Needs a key with the shop role.
         */
        post: operations["extend"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/orders/{id}/returns": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /**
         * Return units of a confirmed order
         * @description They go back on sale, or to their allocation, unless `restock` is false. They no longer count against
         *     the buyer's limit.
         *
         *     Needs a key with the shop role.
         */
        post: operations["take_return"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/readyz": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /**
         * Should it get traffic
         * @description 503 while the instance starts or stops, and while Postgres is away or takes no writes.
         *
         *     Needs no key.
         */
        get: operations["readyz"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/sales": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /**
         * List sales
         * @description In the byte order of their names.
         *
         *     Needs a key with the read role.
         */
        get: operations["list_sales"];
        put?: never;
        /**
         * Create a sale
         * @description Needs a key with the admin role.
         */
        post: operations["create_sale"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/sales/{sale}": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /**
         * Get a sale
         * @description Needs a key with the read role.
         */
        get: operations["get_sale"];
        put?: never;
        post?: never;
        /**
         * Delete a sale that was never used
         * @description No order or entry may have named it, and no SKU be in it. Its name is free again.
         *
         *     Needs a key with the admin role.
         */
        delete: operations["delete_sale"];
        options?: never;
        head?: never;
        /**
         * Change a sale's rules
         * @description Windows and pauses stop new units only, and none that an allocation covers.
         *
         *     Needs a key with the admin role.
         */
        patch: operations["update_sale"];
        trace?: never;
    };
    "/sales/{sale}/cancel": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /**
         * Cancel a sale
         * @description It cannot be undone. From now on none of its units can be bought, confirmed or reacquired. Its holds
         *     are cancelled and its entries closed; with very many, some of that follows the answer. Confirmed
         *     orders stay, for the shop to refund. Safe to repeat.
         *
         *     Needs a key with the admin role.
         */
        post: operations["cancel_sale"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/sales/{sale}/draw": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /**
         * Get a sale's draw
         * @description The entries made before the opening come in the ascending order of their tickets. A ticket is the lowest
         *     SHA-256 among `SEED:PUBLIC_VALUE:ENTRY_ID` and `SEED:PUBLIC_VALUE:ENTRY_ID:N`, for N from 2 to the weight.
         *
         *     Needs no key.
         */
        get: operations["get_draw"];
        put?: never;
        /**
         * Give a draw its public value
         * @description Once, after the list has opened, for a waitlist with `wait_for_value`. Safe to repeat. A list of 1,000 entries
         *     or more is still being drawn when this answers, and `drawn_at` is null until it is.
         *
         *     Needs a key with the admin role.
         */
        post: operations["give_value"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/sales/{sale}/entries": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /**
         * List a sale's entries
         * @description In the order of their arrival, which is not that of the draw, unless `in_turn` is set.
         *
         *     Needs a key with the read role.
         */
        get: operations["list_entries"];
        put?: never;
        /**
         * Join a sale's waitlist
         * @description At any time before the sale ends. A buyer has one waiting or offered entry in a sale, so this is
         *     safe to repeat. While they have one that differs from the request, the answer is `entry_exists`.
         *
         *     Needs a key with the shop role, or a pass.
         */
        post: operations["join"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/sales/{sale}/report": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /**
         * Report on a sale
         * @description What it sold, when each SKU sold out, and whom it turned away.
         *     Other instances' refusals show within about a second.
         *
         *     Needs a key with the read role.
         */
        get: operations["get_report"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/sales/{sale}/stock": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /**
         * Get all that a product page shows
         * @description `held` and `sold` count only this sale's orders. The counts are cached. Each `state` is worked out as the answer is sent, so a sale opens on time.
         *
         *     Needs no key.
         */
        get: operations["get_sale_stock"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/skus": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /**
         * List SKUs
         * @description In the byte order of their names. With `sale`, `held` and `sold` count only that sale's orders.
         *
         *     Needs a key with the read role.
         */
        get: operations["list_skus"];
        put?: never;
        /**
         * Create a SKU
         * @description Needs a key with the admin role.
         */
        post: operations["create_sku"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/skus/{sku}": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /**
         * Get a SKU
         * @description Needs a key with the read role.
         */
        get: operations["get_sku"];
        put?: never;
        post?: never;
        /**
         * Delete a SKU that was never used
         * @description No order or entry may have named it, no bundle use it and no allocation list it. Its stock and its
         *     adjustments go with it, and its name is free again.
         *
         *     Needs a key with the admin role.
         */
        delete: operations["delete_sku"];
        options?: never;
        head?: never;
        /**
         * Change a SKU's sale or segments, or archive it
         * @description Stock changes only through adjustments.
         *
         *     Needs a key with the admin role.
         */
        patch: operations["update_sku"];
        trace?: never;
    };
    "/skus/{sku}/adjustments": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /**
         * List a SKU's adjustments
         * @description Newest first, write-offs by returns included, and its opening stock last. They add up to `supplied`.
         *
         *     Needs a key with the read role.
         */
        get: operations["list_adjustments"];
        put?: never;
        /**
         * Restock, or write units off
         * @description On a bundle it changes `own_stock`, and leaves the parts alone. `stock` means that count here, and
         *     in `stock_changed`.
         *
         *     Needs a key with the admin role.
         */
        post: operations["adjust_stock"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/spellings": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /**
         * Find how a buyer or a reference is spelt
         * @description Those that are this text, but for letter case and spaces at the ends. Every other route matches exactly.
         *
         *     Needs a key with the read role.
         */
        get: operations["list_spellings"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/stock/{sku}": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /**
         * Get a SKU's stock
         * @description Cached: it can be as old as `cache_delay_ms`.
         *
         *     Needs no key.
         */
        get: operations["get_stock"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/totals": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /**
         * Add up all SKUs, or a sale's
         * @description Needs a key with the read role.
         */
        get: operations["get_totals"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/webhooks": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /**
         * List the webhook endpoints
         * @description Each with its place in the feed, its lag and its last error.
         *
         *     Needs a key with the read role.
         */
        get: operations["list_webhooks"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/webhooks/{name}/retry": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /**
         * Try an endpoint again at once, and enable it
         * @description It keeps its place, and a delivery that has failed keeps its id. Safe to repeat.
         *
         *     Needs a key with the admin role.
         */
        post: operations["retry"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/webhooks/{name}/seek": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /**
         * Move an endpoint, and enable it
         * @description Its next delivery starts after that event, at once: back to replay, or forward to skip. Replayed
         *     deliveries have new ids.
         *
         *     Needs a key with the admin role.
         */
        post: operations["seek"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/widget.js": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /**
         * Get the widget
         * @description A script for any page, which defines the element `<flashstock-sale>`.
         *
         *     Needs no key.
         */
        get: operations["get_widget"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
}
export interface webhooks {
    events: {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /**
         * A delivery to a webhook endpoint
         * @description Signed as Standard Webhooks (`v1`) has it. Deliveries come in order, at least once.
         */
        post: operations["receive_events"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
}
export interface components {
    schemas: {
        /**
         * @description A key's name, or its role and a short digest. `anonymous` with no keys set.
         * @example admin:1a2b3c4d
         */
        Actor: string;
        Adjusted: {
            /** @description In the order of the adjustments. */
            skus: components["schemas"]["Listing"][];
        };
        AdjustmentPage: {
            adjustments: components["schemas"]["PastAdjustment"][];
            next: string | null;
        };
        Allocation: {
            allocation: components["schemas"]["AllocationName"];
            /** @description The public routes show that time as `more_at`. */
            announce: boolean;
            created_at: components["schemas"]["Time"];
            /** @description In the byte order of their SKUs. A bundle's parts are listed too. */
            items: components["schemas"]["AllocationItem"][];
            release_at: components["schemas"]["Time"] | null;
            released_at: components["schemas"]["Time"] | null;
            /** @description What went on sale at its release. Left out if nothing has. */
            released_items?: components["schemas"]["EventItem"][];
        };
        /** @description `allocation.changed`. Its fields say what was true then. */
        AllocationChangedEvent: {
            actor?: components["schemas"]["Actor"] | null;
            allocation: components["schemas"]["AllocationName"];
            /** @description The public routes show that time as `more_at`. */
            announce: boolean;
            at: components["schemas"]["Time"];
            /** @description Counts from 1. After a restore from backup, the ids of the lost events are given out again. */
            id: string;
            /** @description What is left now, of each SKU that has changed. */
            items: components["schemas"]["EventItem"][];
            /** @description What was left of the same SKUs. */
            previous_items: components["schemas"]["EventItem"][];
            release_at: components["schemas"]["Time"] | null;
            /**
             * @description discriminator enum property added by openapi-typescript
             * @enum {string}
             */
            type: "allocation.changed";
        };
        /** @description `allocation.created`. Its fields say what was true then. */
        AllocationCreatedEvent: {
            actor?: components["schemas"]["Actor"] | null;
            allocation: components["schemas"]["AllocationName"];
            /** @description The public routes show that time as `more_at`. */
            announce: boolean;
            at: components["schemas"]["Time"];
            /** @description Counts from 1. After a restore from backup, the ids of the lost events are given out again. */
            id: string;
            items: components["schemas"]["EventItem"][];
            release_at: components["schemas"]["Time"] | null;
            /**
             * @description discriminator enum property added by openapi-typescript
             * @enum {string}
             */
            type: "allocation.created";
        };
        /** @description `allocation.deleted`. Its fields say what was true then. */
        AllocationDeletedEvent: {
            actor?: components["schemas"]["Actor"] | null;
            allocation: components["schemas"]["AllocationName"];
            at: components["schemas"]["Time"];
            /** @description Counts from 1. After a restore from backup, the ids of the lost events are given out again. */
            id: string;
            /**
             * @description discriminator enum property added by openapi-typescript
             * @enum {string}
             */
            type: "allocation.deleted";
        };
        AllocationItem: {
            /**
             * Format: int64
             * @description The units that were set aside, less any that were given back or written off.
             */
            quantity: number;
            /** Format: int64 */
            remaining: number;
            sku: components["schemas"]["Sku"];
        };
        /** @example promoter */
        AllocationName: string;
        /**
         * @description Matched exactly. An integer stands for its digits, and comes back as a string.
         * @example promoter
         */
        AllocationNameInput: string | number;
        AllocationPage: {
            allocations: components["schemas"]["Allocation"][];
            next: components["schemas"]["AllocationName"] | null;
        };
        /**
         * @description A field that is left out stays as it is.
         * @example {
         *       "items": [
         *         {
         *           "quantity": 4,
         *           "sku": "sneaker"
         *         }
         *       ]
         *     }
         */
        AllocationPatch: {
            announce?: boolean | null;
            /** @description SKUs that are not named stay as they are. A bundle's parts follow it, unless they are named too. */
            items?: components["schemas"]["Remaining"][] | null;
            release_at?: components["schemas"]["Time"] | null;
        };
        /** @description `allocation.released`. Its fields say what was true then. */
        AllocationReleasedEvent: {
            actor?: components["schemas"]["Actor"] | null;
            allocation: components["schemas"]["AllocationName"];
            at: components["schemas"]["Time"];
            /** @description Counts from 1. After a restore from backup, the ids of the lost events are given out again. */
            id: string;
            /** @description The units that went on sale. */
            items: components["schemas"]["EventItem"][];
            /**
             * @description discriminator enum property added by openapi-typescript
             * @enum {string}
             */
            type: "allocation.released";
        };
        /**
         * @example {
         *       "items": [
         *         {
         *           "quantity": 2,
         *           "sku": "sneaker"
         *         }
         *       ]
         *     }
         */
        Amendment: {
            /** @description All the lines that the hold is to have. */
            items: components["schemas"]["Line"][];
        };
        Audit: {
            /** @description The first 1,000. */
            discrepancies: components["schemas"]["Discrepancy"][];
            ok: boolean;
        };
        /** @description Either `sku`, with an optional `quantity`, or `items`. */
        BatchedOrder: {
            allocation?: components["schemas"]["AllocationNameInput"] | null;
            buyer?: components["schemas"]["BuyerInput"] | null;
            hold_seconds?: components["schemas"]["HoldSeconds"] | null;
            idempotency_key?: components["schemas"]["IdempotencyKeyInput"] | null;
            /** @description All or nothing. Lines that repeat a SKU are added up. */
            items?: components["schemas"]["Line"][] | null;
            /** @description The shop vouches that this buyer may buy from `presale_starts_at` on. */
            presale?: boolean | null;
            quantity?: components["schemas"]["Quantity"] | null;
            reference?: components["schemas"]["ReferenceInput"] | null;
            sku?: components["schemas"]["SkuInput"] | null;
        };
        /** @example u-17 */
        Buyer: string;
        /** @description `buyer.erased`. Its fields say what was true then. */
        BuyerErasedEvent: {
            actor?: components["schemas"]["Actor"] | null;
            at: components["schemas"]["Time"];
            /** Format: int64 */
            entries: number;
            /** @description Counts from 1. After a restore from backup, the ids of the lost events are given out again. */
            id: string;
            /**
             * Format: int64
             * @description How many lost their buyer and reference in this commit.
             */
            orders: number;
            /**
             * @description discriminator enum property added by openapi-typescript
             * @enum {string}
             */
            type: "buyer.erased";
        };
        /**
         * @description Matched exactly. An integer stands for its digits, and comes back as a string.
         * @example u-17
         */
        BuyerInput: string | number;
        /** @example 1 */
        BuyerLimit: number;
        BuyerSummary: {
            buyer: components["schemas"]["Buyer"];
            /** @description Their newest 1,000, over all sales. */
            entries: components["schemas"]["Entry"][];
            /** @description The first 1,000 sales in which they have units, by name. */
            totals: components["schemas"]["BuyerTotal"][];
        };
        BuyerTotal: {
            /** Format: int64 */
            per_buyer_limit: number | null;
            sale: components["schemas"]["SaleName"];
            /**
             * Format: int64
             * @description What counts against the limit: held and confirmed units, less returns.
             */
            units: number;
        };
        CallingOff: Record<string, never>;
        Cancellation: {
            /** @description True if left out: an expired hold becomes `cancelled` too, so that no late notice can reacquire it. */
            final?: boolean | null;
        };
        Choice: {
            /** Format: int64 */
            quantity: number;
            sku: components["schemas"]["Sku"];
        };
        /** @enum {string} */
        Code: "malformed_request" | "unauthorized" | "forbidden" | "unknown_sku" | "unknown_sale" | "unknown_order" | "unknown_allocation" | "unknown_entry" | "unknown_webhook" | "no_waitlist" | "not_found" | "method_not_allowed" | "insufficient_stock" | "waitlist_first" | "buyer_limit_reached" | "order_limit_exceeded" | "sale_not_started" | "sale_ended" | "sale_cancelled" | "part_only" | "sale_paused" | "sku_exists" | "sale_exists" | "allocation_exists" | "allocation_released" | "in_use" | "stock_changed" | "order_cancelled" | "order_confirmed" | "order_changed" | "order_in_payment" | "order_not_confirmed" | "order_returned" | "hold_expired" | "return_exceeds_order" | "entry_exists" | "entry_not_waiting" | "value_not_awaited" | "waitlist_in_use" | "pruned" | "too_large" | "unsupported_media_type" | "invalid_request" | "buyer_required" | "idempotency_key_reused" | "rate_limited" | "internal" | "overloaded" | "unavailable" | "outcome_unknown";
        Confirmation: {
            /** @description The lines that were paid for. If the order has others, the answer is `order_changed`. */
            items?: components["schemas"]["Line"][] | null;
            /** @description If the hold has expired, takes the units again where stock and limit allow, whatever the window. */
            reacquire?: boolean | null;
        };
        /** @example 1 */
        CountsAs: number;
        /** @example 42 */
        Cursor: string;
        /**
         * @description A `next` from the feed, or an event's `id`. 0 is the start.
         * @example 42
         */
        CursorInput: string | number;
        /** @example 50 */
        Delta: number;
        Discrepancy: {
            allocation?: string | null;
            buyer?: string | null;
            /**
             * @description `supplied`, `balance`, `held`, `sold`, `allocated`, `negative`, `shortfall`, `parts`, `allocation`,
             *     `cancelled`, `limit`, `order_limit`, `presale`, `total`, `sale_count`, `timeline`, `returns`, `hold`, `waitlist`,
             *     `places`, `offer` or `draw`.
             */
            check: string;
            detail: string;
            /** Format: uuid */
            entry_id?: string | null;
            /** Format: uuid */
            order_id?: string | null;
            sale?: string | null;
            sku?: string | null;
        };
        /** @description What anyone may know of a draw. All after `wait_for_value` is null until it has happened. */
        Draw: {
            /** @description The SHA-256 of the seed's text, in hex. */
            commitment: string;
            drawn_at: components["schemas"]["Time"] | null;
            /**
             * Format: int64
             * @description How many entries were drawn, those that have left included.
             */
            entrants: number | null;
            /** @description Empty if none was waited for. */
            public_value: string | null;
            sale: components["schemas"]["SaleName"];
            seed: string | null;
            wait_for_value: boolean;
        };
        DrawPage: {
            /** @description The SHA-256 of the seed's text, in hex. */
            commitment: string;
            drawn_at: components["schemas"]["Time"] | null;
            /**
             * Format: int64
             * @description How many entries were drawn, those that have left included.
             */
            entrants: number | null;
            /** @description In drawn order. Empty before the draw. */
            entries: components["schemas"]["EntryId"][];
            next: components["schemas"]["EntryId"] | null;
            /** @description Empty if none was waited for. */
            public_value: string | null;
            sale: components["schemas"]["SaleName"];
            seed: string | null;
            wait_for_value: boolean;
            /** @description One for each of `entries`. */
            weights: components["schemas"]["Weight"][];
        };
        DrawValue: {
            /** @description Something that nobody could know before the opening, and that anyone can look up after it. */
            public_value: components["schemas"]["PublicValueInput"];
        };
        /** @description It has no version: whoever changes it also moves its sale's. */
        Entry: {
            buyer: components["schemas"]["Buyer"] | null;
            /** @description Best first. */
            choices: components["schemas"]["Choice"][];
            created_at: components["schemas"]["Time"];
            id: components["schemas"]["EntryId"];
            order_id: components["schemas"]["OrderId"] | null;
            /** Format: int64 */
            quantity: number;
            reference: components["schemas"]["Reference"] | null;
            sale: components["schemas"]["SaleName"];
            /** @description With `quantity`, its first choice, and then the one that it was offered. */
            sku: components["schemas"]["Sku"];
            status: components["schemas"]["EntryStatus"];
            weight: components["schemas"]["Weight"];
        };
        /** @description `entry.bought`. Its fields say what was true then. */
        EntryBoughtEvent: {
            actor?: components["schemas"]["Actor"] | null;
            at: components["schemas"]["Time"];
            buyer: components["schemas"]["Buyer"] | null;
            /** @description Left out unless it has several. */
            choices?: components["schemas"]["Choice"][] | null;
            entry_id: components["schemas"]["EntryId"];
            /** @description Counts from 1. After a restore from backup, the ids of the lost events are given out again. */
            id: string;
            order_id: components["schemas"]["OrderId"] | null;
            /** Format: int64 */
            quantity: number;
            reference: components["schemas"]["Reference"] | null;
            sale: components["schemas"]["SaleName"];
            sku: components["schemas"]["Sku"];
            /**
             * @description discriminator enum property added by openapi-typescript
             * @enum {string}
             */
            type: "entry.bought";
            weight?: components["schemas"]["Weight"] | null;
        };
        /** @description `entry.cancelled`. Its fields say what was true then. */
        EntryCancelledEvent: {
            actor?: components["schemas"]["Actor"] | null;
            at: components["schemas"]["Time"];
            buyer: components["schemas"]["Buyer"] | null;
            /** @description Left out unless it has several. */
            choices?: components["schemas"]["Choice"][] | null;
            entry_id: components["schemas"]["EntryId"];
            /** @description Counts from 1. After a restore from backup, the ids of the lost events are given out again. */
            id: string;
            order_id: components["schemas"]["OrderId"] | null;
            /** Format: int64 */
            quantity: number;
            reference: components["schemas"]["Reference"] | null;
            sale: components["schemas"]["SaleName"];
            sku: components["schemas"]["Sku"];
            /**
             * @description discriminator enum property added by openapi-typescript
             * @enum {string}
             */
            type: "entry.cancelled";
            weight?: components["schemas"]["Weight"] | null;
        };
        /** @description `entry.changed`. Its fields say what was true then. */
        EntryChangedEvent: {
            actor?: components["schemas"]["Actor"] | null;
            at: components["schemas"]["Time"];
            buyer: components["schemas"]["Buyer"] | null;
            /** @description Left out unless it has several. */
            choices?: components["schemas"]["Choice"][] | null;
            entry_id: components["schemas"]["EntryId"];
            /** @description Counts from 1. After a restore from backup, the ids of the lost events are given out again. */
            id: string;
            order_id: components["schemas"]["OrderId"] | null;
            /** @description Left out unless it had several. */
            previous_choices?: components["schemas"]["Choice"][] | null;
            /** Format: int64 */
            previous_quantity: number;
            previous_sku: components["schemas"]["Sku"];
            /** Format: int64 */
            quantity: number;
            reference: components["schemas"]["Reference"] | null;
            sale: components["schemas"]["SaleName"];
            sku: components["schemas"]["Sku"];
            /**
             * @description discriminator enum property added by openapi-typescript
             * @enum {string}
             */
            type: "entry.changed";
            weight?: components["schemas"]["Weight"] | null;
        };
        /** @description `entry.closed`. Its fields say what was true then. */
        EntryClosedEvent: {
            actor?: components["schemas"]["Actor"] | null;
            at: components["schemas"]["Time"];
            buyer: components["schemas"]["Buyer"] | null;
            /** @description Left out unless it has several. */
            choices?: components["schemas"]["Choice"][] | null;
            entry_id: components["schemas"]["EntryId"];
            /** @description Counts from 1. After a restore from backup, the ids of the lost events are given out again. */
            id: string;
            order_id: components["schemas"]["OrderId"] | null;
            /** Format: int64 */
            quantity: number;
            reference: components["schemas"]["Reference"] | null;
            sale: components["schemas"]["SaleName"];
            sku: components["schemas"]["Sku"];
            /**
             * @description discriminator enum property added by openapi-typescript
             * @enum {string}
             */
            type: "entry.closed";
            weight?: components["schemas"]["Weight"] | null;
        };
        /**
         * Format: uuid
         * @example 9f1c2b7e-44d0-4a6b-b3c5-0e8d7a61f2c9
         */
        EntryId: string;
        /** @description `entry.joined`. Its fields say what was true then. */
        EntryJoinedEvent: {
            actor?: components["schemas"]["Actor"] | null;
            at: components["schemas"]["Time"];
            buyer: components["schemas"]["Buyer"] | null;
            /** @description Left out unless it has several. */
            choices?: components["schemas"]["Choice"][] | null;
            entry_id: components["schemas"]["EntryId"];
            /** @description Counts from 1. After a restore from backup, the ids of the lost events are given out again. */
            id: string;
            order_id: components["schemas"]["OrderId"] | null;
            /** Format: int64 */
            quantity: number;
            reference: components["schemas"]["Reference"] | null;
            sale: components["schemas"]["SaleName"];
            sku: components["schemas"]["Sku"];
            /**
             * @description discriminator enum property added by openapi-typescript
             * @enum {string}
             */
            type: "entry.joined";
            weight?: components["schemas"]["Weight"] | null;
        };
        /** @description `entry.lapsed`. Its fields say what was true then. */
        EntryLapsedEvent: {
            actor?: components["schemas"]["Actor"] | null;
            at: components["schemas"]["Time"];
            buyer: components["schemas"]["Buyer"] | null;
            /** @description Left out unless it has several. */
            choices?: components["schemas"]["Choice"][] | null;
            entry_id: components["schemas"]["EntryId"];
            /** @description Counts from 1. After a restore from backup, the ids of the lost events are given out again. */
            id: string;
            order_id: components["schemas"]["OrderId"] | null;
            /** Format: int64 */
            quantity: number;
            reference: components["schemas"]["Reference"] | null;
            sale: components["schemas"]["SaleName"];
            sku: components["schemas"]["Sku"];
            /**
             * @description discriminator enum property added by openapi-typescript
             * @enum {string}
             */
            type: "entry.lapsed";
            weight?: components["schemas"]["Weight"] | null;
        };
        /** @description `entry.offered`. Its fields say what was true then. */
        EntryOfferedEvent: {
            actor?: components["schemas"]["Actor"] | null;
            at: components["schemas"]["Time"];
            buyer: components["schemas"]["Buyer"] | null;
            /** @description Left out unless it has several. */
            choices?: components["schemas"]["Choice"][] | null;
            entry_id: components["schemas"]["EntryId"];
            expires_at: components["schemas"]["Time"];
            /** @description Counts from 1. After a restore from backup, the ids of the lost events are given out again. */
            id: string;
            order_id: components["schemas"]["OrderId"] | null;
            /** Format: int64 */
            quantity: number;
            reference: components["schemas"]["Reference"] | null;
            sale: components["schemas"]["SaleName"];
            sku: components["schemas"]["Sku"];
            /**
             * @description discriminator enum property added by openapi-typescript
             * @enum {string}
             */
            type: "entry.offered";
            weight?: components["schemas"]["Weight"] | null;
        };
        EntryPage: {
            entries: components["schemas"]["Entry"][];
            next: string | null;
        };
        /**
         * @description A field that is left out stays as it is.
         * @example {
         *       "sku": "sneaker"
         *     }
         */
        EntryPatch: {
            /** @description In place of `sku` and `quantity`. */
            choices?: components["schemas"]["Line"][] | null;
            quantity?: components["schemas"]["Quantity"] | null;
            sku?: components["schemas"]["SkuInput"] | null;
        };
        /** @description `entry.saving`. Its fields say what was true then. */
        EntrySavingEvent: {
            actor?: components["schemas"]["Actor"] | null;
            at: components["schemas"]["Time"];
            buyer: components["schemas"]["Buyer"] | null;
            /** @description Left out unless it has several. */
            choices?: components["schemas"]["Choice"][] | null;
            entry_id: components["schemas"]["EntryId"];
            /** @description Counts from 1. After a restore from backup, the ids of the lost events are given out again. */
            id: string;
            order_id: components["schemas"]["OrderId"] | null;
            /** Format: int64 */
            quantity: number;
            reference: components["schemas"]["Reference"] | null;
            sale: components["schemas"]["SaleName"];
            /** @description The SKU whose units are too few for it: one of its choices, or a part of one. */
            saved_sku: components["schemas"]["Sku"];
            saved_until: components["schemas"]["Time"];
            sku: components["schemas"]["Sku"];
            /**
             * @description discriminator enum property added by openapi-typescript
             * @enum {string}
             */
            type: "entry.saving";
            weight?: components["schemas"]["Weight"] | null;
        };
        /** @enum {string} */
        EntryStatus: "waiting" | "offered" | "bought" | "lapsed" | "cancelled" | "closed";
        /** @description What this request erased. */
        Erased: {
            /** Format: int64 */
            entries: number;
            /** Format: int64 */
            orders: number;
        };
        Erasure: Record<string, never>;
        /**
         * @example {
         *       "at": "2030-01-31T09:10:00Z",
         *       "buyer": "u-17",
         *       "id": "42",
         *       "items": [
         *         {
         *           "quantity": 1,
         *           "sku": "sneaker"
         *         }
         *       ],
         *       "order_id": "01b9746c-6e80-7000-8f3a-5c1d2e4b6a79",
         *       "reference": null,
         *       "type": "order.expired"
         *     }
         */
        Event: components["schemas"]["AllocationChangedEvent"] | components["schemas"]["AllocationCreatedEvent"] | components["schemas"]["AllocationDeletedEvent"] | components["schemas"]["AllocationReleasedEvent"] | components["schemas"]["BuyerErasedEvent"] | components["schemas"]["EntryBoughtEvent"] | components["schemas"]["EntryCancelledEvent"] | components["schemas"]["EntryChangedEvent"] | components["schemas"]["EntryClosedEvent"] | components["schemas"]["EntryJoinedEvent"] | components["schemas"]["EntryLapsedEvent"] | components["schemas"]["EntryOfferedEvent"] | components["schemas"]["EntrySavingEvent"] | components["schemas"]["OrderAmendedEvent"] | components["schemas"]["OrderCancelledEvent"] | components["schemas"]["OrderConfirmedEvent"] | components["schemas"]["OrderExchangedEvent"] | components["schemas"]["OrderExpiredEvent"] | components["schemas"]["OrderExtendedEvent"] | components["schemas"]["OrderHeldEvent"] | components["schemas"]["OrderReturnedEvent"] | components["schemas"]["SaleCancelledEvent"] | components["schemas"]["SaleCreatedEvent"] | components["schemas"]["SaleDeletedEvent"] | components["schemas"]["SaleDrawnEvent"] | components["schemas"]["SaleUpdatedEvent"] | components["schemas"]["SaleValueGivenEvent"] | components["schemas"]["SkuCreatedEvent"] | components["schemas"]["SkuDeletedEvent"] | components["schemas"]["SkuUpdatedEvent"] | components["schemas"]["StockAdjustedEvent"];
        EventItem: {
            /** Format: int64 */
            quantity: number;
            sku: components["schemas"]["Sku"];
        };
        /** @enum {string} */
        EventKind: "sku.created" | "sku.updated" | "sku.deleted" | "sale.created" | "sale.updated" | "sale.cancelled" | "sale.deleted" | "stock.adjusted" | "order.held" | "order.confirmed" | "order.extended" | "order.amended" | "order.exchanged" | "order.cancelled" | "order.expired" | "order.returned" | "allocation.created" | "allocation.changed" | "allocation.released" | "allocation.deleted" | "entry.joined" | "entry.changed" | "entry.saving" | "entry.offered" | "entry.bought" | "entry.lapsed" | "entry.cancelled" | "entry.closed" | "sale.value_given" | "sale.drawn" | "buyer.erased";
        EventPage: {
            /** @description The same as `next`. */
            cursor: string;
            events: components["schemas"]["Event"][];
            /**
             * @description The place to store. Never null: at the end of the feed, ask again with it later. It is refused
             *     for ever once a restore has lost its event.
             */
            next: string;
        };
        /**
         * @example {
         *       "items": [
         *         {
         *           "sku": "sneaker"
         *         }
         *       ]
         *     }
         * @example {
         *       "buyer": "u-18"
         *     }
         */
        Exchange: {
            buyer?: components["schemas"]["BuyerInput"] | null;
            /** @description All that the buyer is to have. Units that were returned earlier stay on the order. */
            items?: components["schemas"]["Line"][] | null;
            /** @description `false` writes off the units that come back. */
            restock?: boolean | null;
        };
        Extension: {
            hold_seconds: components["schemas"]["HoldSeconds"];
        };
        Facts: {
            allocation?: components["schemas"]["AllocationName"] | null;
            entry_id?: components["schemas"]["EntryId"] | null;
            /** Format: int64 */
            limit?: number | null;
            order_id?: components["schemas"]["OrderId"] | null;
            part?: components["schemas"]["Sku"] | null;
            /**
             * Format: int64
             * @description The most that it could count.
             */
            remaining?: number | null;
            /**
             * Format: int64
             * @description What this order would count against the limit.
             */
            requested?: number | null;
            sale?: components["schemas"]["SaleName"] | null;
            sku?: components["schemas"]["Sku"] | null;
            state?: components["schemas"]["State"] | null;
            /** Format: int64 */
            stock?: number | null;
        };
        FrontDoor: {
            /** @description The setting: the origins whose pages may call the service. */
            cors_origins: string[];
            /** @description `pass_secrets` has a secret. */
            takes_passes: boolean;
        };
        /** @example 600 */
        HoldSeconds: number;
        /** @example checkout-981 */
        IdempotencyKey: string;
        /**
         * @description Matched exactly. An integer stands for its digits, and comes back as a string.
         * @example checkout-981
         */
        IdempotencyKeyInput: string | number;
        /** @enum {string} */
        ImportEffect: "created" | "updated" | "unchanged" | "added_before" | "refused";
        ImportItem: {
            count: components["schemas"]["Units"];
            expected?: components["schemas"]["Supply"] | null;
            sku: components["schemas"]["SkuInput"];
        };
        ImportItems: {
            /** @description Each of another SKU. */
            items: components["schemas"]["ImportItem"][];
            terms: components["schemas"]["ImportTerms"];
        };
        ImportNote: {
            /** @description The first five. */
            examples: components["schemas"]["ImportRemark"][];
            kind: components["schemas"]["ImportNoteKind"];
            rows: number;
            /** @description Whether these rows were passed over, or else loaded. */
            skipped: boolean;
        };
        /** @enum {string} */
        ImportNoteKind: "no_product" | "totals" | "other_location" | "not_stocked" | "parent" | "shares_count" | "untracked" | "no_sku" | "no_reference" | "beside_bad_row" | "shared_count" | "untracked_count" | "switched_off" | "backordered" | "unpublished" | "number" | "respelt" | "invisible" | "hidden" | "look_alike" | "may_not_be_total";
        ImportOutcome: {
            after: components["schemas"]["Supply"] | null;
            before: components["schemas"]["Supply"] | null;
            /** @description Why it was refused. */
            detail: string | null;
            effect: components["schemas"]["ImportEffect"];
            sale: components["schemas"]["SaleName"] | null;
        };
        ImportOutcomes: {
            /** @description One for each item, in order. */
            outcomes: components["schemas"]["ImportOutcome"][];
        };
        ImportRemark: {
            line: number;
            text: string;
        };
        ImportReport: {
            added_before: number;
            bad_row_count: number;
            /** @description The first 1,000, unless `all_rows` is set. */
            bad_rows: components["schemas"]["ImportRemark"][];
            created: number;
            /** @description The opening stock of those. */
            created_units: number;
            /** @description With `add`, the one that was used. */
            id: string | null;
            /** @description The units in bad rows and in their SKUs' other rows, as far as their counts can be read. */
            left_out_units: number;
            notes: components["schemas"]["ImportNote"][];
            /** @description Whose export it was read as. */
            platform: string | null;
            /** @description In a preview of `set`: send it with the load, which is refused if the stock has changed since. */
            preview_id: string | null;
            /** @description The same and, with `update`, every new one. */
            skus: components["schemas"]["ImportedSku"][];
            unchanged: number;
            updated: number;
        };
        ImportSummary: {
            added_before: number;
            created: number;
            /** @description The opening stock of those. */
            created_units: number;
            /** @description The units in bad rows and in their SKUs' other rows, as far as their counts can be read. */
            left_out_units: number;
            unchanged: number;
            updated: number;
        };
        ImportTerms: {
            /** @description As in an adjustment. */
            defer?: boolean;
            id?: components["schemas"]["IdempotencyKeyInput"] | null;
            reason?: components["schemas"]["ReasonInput"] | null;
            sale?: components["schemas"]["SaleNameInput"] | null;
            update?: components["schemas"]["ImportUpdate"] | null;
        };
        /**
         * @description What the count of a SKU that exists means.
         * @enum {string}
         */
        ImportUpdate: "add" | "total" | "set";
        ImportedSku: {
            after: components["schemas"]["Supply"] | null;
            before: components["schemas"]["Supply"] | null;
            /** Format: int64 */
            count: number;
            /** @description Why it was refused. */
            detail: string | null;
            effect: components["schemas"]["ImportEffect"];
            line: number;
            sale: components["schemas"]["SaleName"] | null;
            sku: components["schemas"]["Sku"];
        };
        ImportsAdded: {
            /** @description One for each item, in order: null unless its SKU has been added to under `terms.id`. */
            added: (components["schemas"]["ImportOutcome"] | null)[];
        };
        Item: {
            /** Format: int64 */
            quantity: number;
            /** Format: int64 */
            returned: number;
            sku: components["schemas"]["Sku"];
        };
        KeyHolder: {
            actor: components["schemas"]["Actor"];
            /** @description No keys are set, so every caller may do all that an admin may. */
            open: boolean;
            role: components["schemas"]["Role"];
        };
        Leaving: Record<string, never>;
        /**
         * @description A page has 100 if it is left out.
         * @example 100
         */
        Limit: number;
        Line: {
            quantity?: components["schemas"]["Quantity"] | null;
            sku: components["schemas"]["SkuInput"];
        };
        Listing: {
            /**
             * Format: int64
             * @description How much of `held` is left in allocations.
             */
            allocated: number;
            archived: boolean;
            /** Format: int64 */
            counts_as: number;
            /**
             * Format: int64
             * @description In holds and allocations.
             */
            held: number;
            /**
             * Format: int64
             * @description What is left of its own cap.
             */
            own_stock: number | null;
            part_only: boolean;
            sale: components["schemas"]["SaleName"] | null;
            /** Format: int32 */
            segments: number;
            /**
             * Format: int64
             * @description How many of `held` and `sold` do not exist. They are written off as units come back.
             */
            shortfall: number;
            sku: components["schemas"]["Sku"];
            /** Format: int64 */
            sold: number;
            state: components["schemas"]["State"];
            /**
             * Format: int64
             * @description Units that can be bought now: the least over its own cap and its parts.
             */
            stock: number;
            /**
             * Format: int64
             * @description Opening stock and adjustments: always own_stock + held + sold. Null with no cap of its own.
             */
            supplied: number | null;
            uses: components["schemas"]["Part"][];
        };
        /** @example 500 */
        MaxOffers: number;
        Me: components["schemas"]["KeyHolder"] | components["schemas"]["PassHolder"];
        /**
         * @description One of `delta`, `supplied`, or `stock` with `expected_stock`.
         * @example {
         *       "delta": 50,
         *       "reason": "second delivery"
         *     }
         * @example {
         *       "expected_stock": 95,
         *       "stock": 80
         *     }
         */
        NewAdjustment: {
            /** @description Takes what is in stock, and leaves the rest as a `shortfall` for units that come back to settle. */
            defer?: boolean | null;
            delta?: components["schemas"]["Delta"] | null;
            expected_stock?: components["schemas"]["Units"] | null;
            reason?: components["schemas"]["ReasonInput"] | null;
            stock?: components["schemas"]["Units"] | null;
            supplied?: components["schemas"]["Units"] | null;
        };
        /**
         * @example {
         *       "adjustments": [
         *         {
         *           "delta": 50,
         *           "sku": "sneaker"
         *         }
         *       ],
         *       "reason": "second delivery"
         *     }
         */
        NewAdjustments: {
            /** @description Each of another SKU. */
            adjustments: components["schemas"]["SkuAdjustment"][];
            reason?: components["schemas"]["ReasonInput"] | null;
        };
        /**
         * @example {
         *       "allocation": "promoter",
         *       "items": [
         *         {
         *           "quantity": 10,
         *           "sku": "sneaker"
         *         }
         *       ]
         *     }
         */
        NewAllocation: {
            allocation: components["schemas"]["AllocationNameInput"];
            /** @description The public routes show `release_at` as `more_at`. False if left out. */
            announce?: boolean | null;
            /** @description All or nothing. A bundle is set aside with its parts. */
            items: components["schemas"]["Line"][];
            release_at?: components["schemas"]["Time"] | null;
        };
        /**
         * @description Either `sku`, with an optional `quantity`, or `choices`.
         * @example {
         *       "buyer": "u-17",
         *       "sku": "sneaker"
         *     }
         */
        NewEntry: {
            buyer?: components["schemas"]["BuyerInput"] | null;
            /** @description Best first. The entry has one place, and is offered the first that fits. */
            choices?: components["schemas"]["Line"][] | null;
            quantity?: components["schemas"]["Quantity"] | null;
            reference?: components["schemas"]["ReferenceInput"] | null;
            sku?: components["schemas"]["SkuInput"] | null;
            weight?: components["schemas"]["Weight"] | null;
        };
        /** @description Either `sku`, with an optional `quantity`, or `items`. */
        NewOrder: {
            allocation?: components["schemas"]["AllocationNameInput"] | null;
            buyer?: components["schemas"]["BuyerInput"] | null;
            hold_seconds?: components["schemas"]["HoldSeconds"] | null;
            /** @description All or nothing. Lines that repeat a SKU are added up. */
            items?: components["schemas"]["Line"][] | null;
            /** @description The shop vouches that this buyer may buy from `presale_starts_at` on. */
            presale?: boolean | null;
            quantity?: components["schemas"]["Quantity"] | null;
            reference?: components["schemas"]["ReferenceInput"] | null;
            sku?: components["schemas"]["SkuInput"] | null;
        };
        /**
         * @example {
         *       "orders": [
         *         {
         *           "buyer": "u-17",
         *           "idempotency_key": "checkout-981",
         *           "sku": "sneaker"
         *         },
         *         {
         *           "buyer": "u-18",
         *           "hold_seconds": 600,
         *           "idempotency_key": "checkout-982",
         *           "sku": "sneaker"
         *         }
         *       ]
         *     }
         */
        NewOrders: {
            orders: components["schemas"]["BatchedOrder"][];
        };
        /**
         * @example {
         *       "per_buyer_limit": 1,
         *       "sale": "drop",
         *       "starts_at": "2030-01-31T09:00:00Z"
         *     }
         */
        NewSale: {
            ends_at?: components["schemas"]["Time"] | null;
            hold_seconds?: components["schemas"]["HoldSeconds"] | null;
            paused?: boolean | null;
            per_buyer_limit?: components["schemas"]["BuyerLimit"] | null;
            per_order_limit?: components["schemas"]["BuyerLimit"] | null;
            presale_starts_at?: components["schemas"]["Time"] | null;
            sale: components["schemas"]["SaleNameInput"];
            starts_at?: components["schemas"]["Time"] | null;
            waitlist?: components["schemas"]["NewWaitlist"] | null;
        };
        /**
         * @example {
         *       "sku": "sneaker",
         *       "stock": 100
         *     }
         */
        NewSku: {
            counts_as?: components["schemas"]["CountsAs"] | null;
            /** @description Bundles may use it and allocations list it, but it cannot be ordered. */
            part_only?: boolean | null;
            sale?: components["schemas"]["SaleNameInput"] | null;
            segments?: components["schemas"]["Segments"] | null;
            sku: components["schemas"]["SkuInput"];
            stock?: components["schemas"]["Units"] | null;
            /** @description What each unit also takes. These SKUs must exist and use none themselves. It cannot be changed. */
            uses?: components["schemas"]["Line"][] | null;
        };
        /** @description Buyers join a list, and the first entries that fit are offered the units. */
        NewWaitlist: {
            max_offers?: components["schemas"]["MaxOffers"] | null;
            /** @description How long an offer is held. */
            offer_seconds: components["schemas"]["HoldSeconds"];
            save_seconds?: components["schemas"]["SaveSeconds"] | null;
            /** @description The draw waits for `POST /sales/{sale}/draw`. */
            wait_for_value?: boolean | null;
        };
        OpenHold: {
            allocation: components["schemas"]["AllocationName"] | null;
            buyer: components["schemas"]["Buyer"] | null;
            confirmed_at: components["schemas"]["Time"] | null;
            created_at: components["schemas"]["Time"];
            entry_id?: components["schemas"]["EntryId"] | null;
            /** @description It has no buyer because that one was erased. Left out unless true. */
            erased?: boolean;
            expires_at: components["schemas"]["Time"] | null;
            id: components["schemas"]["OrderId"];
            /** @description The shop has extended it, so the pass can no longer change or cancel it. */
            in_payment: boolean;
            items: components["schemas"]["Item"][];
            presale: boolean;
            reference: components["schemas"]["Reference"] | null;
            status: components["schemas"]["Status"];
        };
        Order: {
            allocation: components["schemas"]["AllocationName"] | null;
            buyer: components["schemas"]["Buyer"] | null;
            confirmed_at: components["schemas"]["Time"] | null;
            created_at: components["schemas"]["Time"];
            entry_id?: components["schemas"]["EntryId"] | null;
            /** @description It has no buyer because that one was erased. Left out unless true. */
            erased?: boolean;
            expires_at: components["schemas"]["Time"] | null;
            id: components["schemas"]["OrderId"];
            items: components["schemas"]["Item"][];
            presale: boolean;
            reference: components["schemas"]["Reference"] | null;
            status: components["schemas"]["Status"];
        };
        /** @description `order.amended`. Its fields say what was true then. */
        OrderAmendedEvent: {
            actor?: components["schemas"]["Actor"] | null;
            allocation?: components["schemas"]["AllocationName"] | null;
            at: components["schemas"]["Time"];
            buyer: components["schemas"]["Buyer"] | null;
            /** @description Counts from 1. After a restore from backup, the ids of the lost events are given out again. */
            id: string;
            /** @description The order's lines. In `order.returned`, the units returned this time. */
            items: components["schemas"]["EventItem"][];
            order_id: components["schemas"]["OrderId"];
            /** @description Left out unless true. */
            presale?: boolean;
            previous_items: components["schemas"]["EventItem"][];
            reference: components["schemas"]["Reference"] | null;
            /**
             * @description discriminator enum property added by openapi-typescript
             * @enum {string}
             */
            type: "order.amended";
        };
        /** @description `order.cancelled`. Its fields say what was true then. */
        OrderCancelledEvent: {
            actor?: components["schemas"]["Actor"] | null;
            allocation?: components["schemas"]["AllocationName"] | null;
            at: components["schemas"]["Time"];
            buyer: components["schemas"]["Buyer"] | null;
            /** @description Counts from 1. After a restore from backup, the ids of the lost events are given out again. */
            id: string;
            /** @description The order's lines. In `order.returned`, the units returned this time. */
            items: components["schemas"]["EventItem"][];
            order_id: components["schemas"]["OrderId"];
            /** @description Left out unless true. */
            presale?: boolean;
            previous_status?: components["schemas"]["Status"] | null;
            reference: components["schemas"]["Reference"] | null;
            /**
             * @description discriminator enum property added by openapi-typescript
             * @enum {string}
             */
            type: "order.cancelled";
        };
        /** @description `order.confirmed`. Its fields say what was true then. */
        OrderConfirmedEvent: {
            actor?: components["schemas"]["Actor"] | null;
            allocation?: components["schemas"]["AllocationName"] | null;
            at: components["schemas"]["Time"];
            buyer: components["schemas"]["Buyer"] | null;
            /** @description Counts from 1. After a restore from backup, the ids of the lost events are given out again. */
            id: string;
            /** @description The order's lines. In `order.returned`, the units returned this time. */
            items: components["schemas"]["EventItem"][];
            order_id: components["schemas"]["OrderId"];
            /** @description Left out unless true. */
            presale?: boolean;
            previous_status?: components["schemas"]["Status"] | null;
            reference: components["schemas"]["Reference"] | null;
            /**
             * @description discriminator enum property added by openapi-typescript
             * @enum {string}
             */
            type: "order.confirmed";
        };
        OrderEventPage: {
            events: components["schemas"]["Event"][];
            next: string | null;
        };
        /** @description `order.exchanged`. Its fields say what was true then. */
        OrderExchangedEvent: {
            actor?: components["schemas"]["Actor"] | null;
            allocation?: components["schemas"]["AllocationName"] | null;
            at: components["schemas"]["Time"];
            buyer: components["schemas"]["Buyer"] | null;
            /** @description Counts from 1. After a restore from backup, the ids of the lost events are given out again. */
            id: string;
            /** @description The order's lines. In `order.returned`, the units returned this time. */
            items: components["schemas"]["EventItem"][];
            order_id: components["schemas"]["OrderId"];
            /** @description Left out unless true. */
            presale?: boolean;
            previous_buyer: components["schemas"]["Buyer"] | null;
            previous_items: components["schemas"]["EventItem"][];
            reference: components["schemas"]["Reference"] | null;
            /** @description Whether it went to another buyer. */
            transferred: boolean;
            /**
             * @description discriminator enum property added by openapi-typescript
             * @enum {string}
             */
            type: "order.exchanged";
            /** @description The units that came back were written off. Left out unless true. */
            written_off?: boolean;
        };
        /** @description `order.expired`. Its fields say what was true then. */
        OrderExpiredEvent: {
            actor?: components["schemas"]["Actor"] | null;
            allocation?: components["schemas"]["AllocationName"] | null;
            at: components["schemas"]["Time"];
            buyer: components["schemas"]["Buyer"] | null;
            /** @description Counts from 1. After a restore from backup, the ids of the lost events are given out again. */
            id: string;
            /** @description The order's lines. In `order.returned`, the units returned this time. */
            items: components["schemas"]["EventItem"][];
            order_id: components["schemas"]["OrderId"];
            /** @description Left out unless true. */
            presale?: boolean;
            reference: components["schemas"]["Reference"] | null;
            /**
             * @description discriminator enum property added by openapi-typescript
             * @enum {string}
             */
            type: "order.expired";
        };
        /** @description `order.extended`. Its fields say what was true then. */
        OrderExtendedEvent: {
            actor?: components["schemas"]["Actor"] | null;
            allocation?: components["schemas"]["AllocationName"] | null;
            at: components["schemas"]["Time"];
            buyer: components["schemas"]["Buyer"] | null;
            expires_at: components["schemas"]["Time"];
            /** @description Counts from 1. After a restore from backup, the ids of the lost events are given out again. */
            id: string;
            /** @description The order's lines. In `order.returned`, the units returned this time. */
            items: components["schemas"]["EventItem"][];
            order_id: components["schemas"]["OrderId"];
            /** @description Left out unless true. */
            presale?: boolean;
            reference: components["schemas"]["Reference"] | null;
            /**
             * @description discriminator enum property added by openapi-typescript
             * @enum {string}
             */
            type: "order.extended";
        };
        /** @description `order.held`. Its fields say what was true then. */
        OrderHeldEvent: {
            actor?: components["schemas"]["Actor"] | null;
            allocation?: components["schemas"]["AllocationName"] | null;
            at: components["schemas"]["Time"];
            buyer: components["schemas"]["Buyer"] | null;
            expires_at: components["schemas"]["Time"];
            /** @description Counts from 1. After a restore from backup, the ids of the lost events are given out again. */
            id: string;
            /** @description The order's lines. In `order.returned`, the units returned this time. */
            items: components["schemas"]["EventItem"][];
            order_id: components["schemas"]["OrderId"];
            /** @description Left out unless true. */
            presale?: boolean;
            reference: components["schemas"]["Reference"] | null;
            /**
             * @description discriminator enum property added by openapi-typescript
             * @enum {string}
             */
            type: "order.held";
        };
        /**
         * Format: uuid
         * @example 01b9746c-6e80-7000-8f3a-5c1d2e4b6a79
         */
        OrderId: string;
        OrderPage: {
            next: components["schemas"]["OrderId"] | null;
            orders: components["schemas"]["Order"][];
        };
        /** @description `status` is what `POST /orders` would have answered. */
        OrderResult: {
            order: components["schemas"]["Order"];
            replayed: boolean;
            /** Format: int32 */
            status: number;
        } | {
            problem: components["schemas"]["Problem"];
            /** Format: int32 */
            status: number;
        };
        OrderResults: {
            failed: number;
            /** @description One for each order, in the order given. */
            results: components["schemas"]["OrderResult"][];
        };
        /** @description `order.returned`. Its fields say what was true then. */
        OrderReturnedEvent: {
            actor?: components["schemas"]["Actor"] | null;
            allocation?: components["schemas"]["AllocationName"] | null;
            at: components["schemas"]["Time"];
            buyer: components["schemas"]["Buyer"] | null;
            /** @description Counts from 1. After a restore from backup, the ids of the lost events are given out again. */
            id: string;
            /** @description The order's lines. In `order.returned`, the units returned this time. */
            items: components["schemas"]["EventItem"][];
            order_id: components["schemas"]["OrderId"];
            /** @description Left out unless true. */
            presale?: boolean;
            reason?: components["schemas"]["Reason"] | null;
            reference: components["schemas"]["Reference"] | null;
            /**
             * @description discriminator enum property added by openapi-typescript
             * @enum {string}
             */
            type: "order.returned";
            /** @description The units that came back were written off. Left out unless true. */
            written_off?: boolean;
        };
        /** @description What one unit of a bundle takes of another SKU. */
        Part: {
            /** Format: int64 */
            quantity: number;
            sku: components["schemas"]["Sku"];
        };
        PassHolder: {
            buyer: components["schemas"]["Buyer"];
            entry: components["schemas"]["Entry"] | null;
            /** @description The end of the pass. */
            expires_at: components["schemas"]["Time"];
            /** @description Those that are open, oldest first. An offer is one too. */
            holds: components["schemas"]["OpenHold"][];
            /** @description The clock that ends holds, for a countdown. */
            now: components["schemas"]["Time"];
            presale: boolean;
            /**
             * Format: int64
             * @description What the limit still allows. Null if the sale has none.
             */
            remaining: number | null;
            /** @enum {string} */
            role: "pass";
            sale: components["schemas"]["SaleName"];
            /**
             * Format: int64
             * @description What counts against the buyer's limit: held and confirmed units, less returns.
             */
            units: number;
        };
        PastAdjustment: {
            actor: components["schemas"]["Actor"] | null;
            at: components["schemas"]["Time"];
            /**
             * Format: int64
             * @description What it added to the `shortfall`, or took from it.
             */
            deferred: number;
            /** Format: int64 */
            delta: number;
            order_id?: components["schemas"]["OrderId"] | null;
            reason: components["schemas"]["Reason"] | null;
        };
        Problem: {
            allocation?: components["schemas"]["AllocationName"] | null;
            code: components["schemas"]["Code"];
            /** @description The field or SKU at fault, and the cause. For people: its wording may change. */
            detail: string;
            entry_id?: components["schemas"]["EntryId"] | null;
            /** Format: int64 */
            limit?: number | null;
            order_id?: components["schemas"]["OrderId"] | null;
            part?: components["schemas"]["Sku"] | null;
            /**
             * Format: int64
             * @description The most that it could count.
             */
            remaining?: number | null;
            /**
             * Format: int64
             * @description What this order would count against the limit.
             */
            requested?: number | null;
            sale?: components["schemas"]["SaleName"] | null;
            sku?: components["schemas"]["Sku"] | null;
            state?: components["schemas"]["State"] | null;
            /** Format: int32 */
            status: number;
            /** Format: int64 */
            stock?: number | null;
            /** @description The status's standard phrase. */
            title: string;
        };
        /** @example round 5000000: 7d1f0c3a */
        PublicValue: string;
        /**
         * @description Matched exactly. An integer stands for its digits, and comes back as a string.
         * @example round 5000000: 7d1f0c3a
         */
        PublicValueInput: string | number;
        /** @example 1 */
        Quantity: number;
        Readiness: {
            /** @description `postgres` while that stands in for `lock`. */
            active_lock: string;
            /** @description `up`, `down`, or `off` if no Redis is set. */
            cache: string;
            lab: boolean;
            lock: string;
            /**
             * Format: int32
             * @description Places taken in the write queue.
             */
            queued: number;
            /** @description `ok`, or `degraded` while the lock service or the cache is away. Sales go on in both. */
            status: string;
        };
        /** @example second delivery */
        Reason: string;
        /**
         * @description Matched exactly. An integer stands for its digits, and comes back as a string.
         * @example second delivery
         */
        ReasonInput: string | number;
        /** @example cart-981 */
        Reference: string;
        /**
         * @description Matched exactly. An integer stands for its digits, and comes back as a string.
         * @example cart-981
         */
        ReferenceInput: string | number;
        Release: Record<string, never>;
        /** @example 10 */
        Remainder: number;
        Remaining: {
            /** @description What is to be left. */
            quantity: components["schemas"]["Remainder"];
            sku: components["schemas"]["SkuInput"];
        };
        Report: {
            /** @description When this was counted. */
            as_of: components["schemas"]["Time"];
            /**
             * Format: int64
             * @description Holds that ran out, also if they were reacquired.
             */
            lapses: number;
            next: components["schemas"]["Sku"] | null;
            /**
             * Format: int64
             * @description All that have a line in it, whatever their status.
             */
            orders: number;
            /** @description Purchases, by their problem's `code`. */
            refused: {
                [key: string]: number;
            };
            sale: components["schemas"]["SaleName"];
            /** @description Those that are in the sale, or were ordered, refused or waited for in it. */
            skus: components["schemas"]["SkuReport"][];
            /** Format: int64 */
            sold: number;
            /**
             * Format: int64
             * @description The shortest that gives `timeline` at most 1,000 steps.
             */
            step_seconds: number;
            /** @description Steps in which nothing happened are left out. */
            timeline: components["schemas"]["ReportStep"][];
        };
        ReportStep: {
            at: components["schemas"]["Time"];
            /** Format: int64 */
            lapses: number;
            /** Format: int64 */
            orders: number;
            /** Format: int64 */
            refusals: number;
        };
        Retry: Record<string, never>;
        Return: {
            /** @description All that remains, if left out. */
            items?: components["schemas"]["Line"][] | null;
            reason?: components["schemas"]["ReasonInput"] | null;
            /** @description `false` writes the units off in the same commit, so that they are never on sale. */
            restock?: boolean | null;
        };
        /**
         * @description Each role includes the one before.
         * @enum {string}
         */
        Role: "read" | "shop" | "admin";
        Rules: {
            archived: boolean;
            /** @description It is off, for good. */
            cancelled: boolean;
            ends_at: components["schemas"]["Time"] | null;
            /**
             * Format: int64
             * @description How long a hold lasts that a buyer makes with a pass.
             */
            hold_seconds: number | null;
            paused: boolean;
            /** Format: int64 */
            per_buyer_limit: number | null;
            /** Format: int64 */
            per_order_limit: number | null;
            presale_starts_at: components["schemas"]["Time"] | null;
            starts_at: components["schemas"]["Time"] | null;
            waitlist: components["schemas"]["WaitlistRules"] | null;
        };
        Sale: {
            archived: boolean;
            /** @description It is off, for good. */
            cancelled: boolean;
            ends_at: components["schemas"]["Time"] | null;
            /**
             * Format: int64
             * @description How long a hold lasts that a buyer makes with a pass.
             */
            hold_seconds: number | null;
            paused: boolean;
            /** Format: int64 */
            per_buyer_limit: number | null;
            /** Format: int64 */
            per_order_limit: number | null;
            presale_starts_at: components["schemas"]["Time"] | null;
            sale: components["schemas"]["SaleName"];
            starts_at: components["schemas"]["Time"] | null;
            waitlist: components["schemas"]["WaitlistRules"] | null;
        };
        /** @description `sale.cancelled`. Its fields say what was true then. */
        SaleCancelledEvent: {
            actor?: components["schemas"]["Actor"] | null;
            at: components["schemas"]["Time"];
            /** @description Counts from 1. After a restore from backup, the ids of the lost events are given out again. */
            id: string;
            sale: components["schemas"]["SaleName"];
            /**
             * @description discriminator enum property added by openapi-typescript
             * @enum {string}
             */
            type: "sale.cancelled";
        };
        /** @description `sale.created`. Its fields say what was true then. */
        SaleCreatedEvent: {
            actor?: components["schemas"]["Actor"] | null;
            archived: boolean;
            at: components["schemas"]["Time"];
            /** @description It is off, for good. */
            cancelled: boolean;
            ends_at: components["schemas"]["Time"] | null;
            /**
             * Format: int64
             * @description How long a hold lasts that a buyer makes with a pass.
             */
            hold_seconds: number | null;
            /** @description Counts from 1. After a restore from backup, the ids of the lost events are given out again. */
            id: string;
            paused: boolean;
            /** Format: int64 */
            per_buyer_limit: number | null;
            /** Format: int64 */
            per_order_limit: number | null;
            presale_starts_at: components["schemas"]["Time"] | null;
            sale: components["schemas"]["SaleName"];
            starts_at: components["schemas"]["Time"] | null;
            /**
             * @description discriminator enum property added by openapi-typescript
             * @enum {string}
             */
            type: "sale.created";
            waitlist: components["schemas"]["WaitlistRules"] | null;
        };
        /** @description `sale.deleted`. Its fields say what was true then. */
        SaleDeletedEvent: {
            actor?: components["schemas"]["Actor"] | null;
            at: components["schemas"]["Time"];
            /** @description Counts from 1. After a restore from backup, the ids of the lost events are given out again. */
            id: string;
            sale: components["schemas"]["SaleName"];
            /**
             * @description discriminator enum property added by openapi-typescript
             * @enum {string}
             */
            type: "sale.deleted";
        };
        /** @description `sale.drawn`. Its fields say what was true then. */
        SaleDrawnEvent: {
            actor?: components["schemas"]["Actor"] | null;
            at: components["schemas"]["Time"];
            /** @description The SHA-256 of the seed's text, in hex. */
            commitment: string;
            drawn_at: components["schemas"]["Time"] | null;
            /**
             * Format: int64
             * @description How many entries were drawn, those that have left included.
             */
            entrants: number | null;
            /** @description Counts from 1. After a restore from backup, the ids of the lost events are given out again. */
            id: string;
            /** @description Empty if none was waited for. */
            public_value: string | null;
            sale: components["schemas"]["SaleName"];
            seed: string | null;
            /**
             * @description discriminator enum property added by openapi-typescript
             * @enum {string}
             */
            type: "sale.drawn";
            wait_for_value: boolean;
        };
        /** @example drop */
        SaleName: string;
        /**
         * @description Matched exactly. An integer stands for its digits, and comes back as a string.
         * @example drop
         */
        SaleNameInput: string | number;
        SalePage: {
            next: components["schemas"]["SaleName"] | null;
            sales: components["schemas"]["Sale"][];
        };
        /**
         * @description A field that is left out stays as it is, and `null` clears it.
         * @example {
         *       "paused": true
         *     }
         */
        SalePatch: {
            /** @description Ends the sale and hides its stock from the public routes. It can be undone, but the entries that it closed stay closed. */
            archived?: boolean | null;
            ends_at?: components["schemas"]["Time"] | null;
            hold_seconds?: components["schemas"]["HoldSeconds"] | null;
            paused?: boolean | null;
            per_buyer_limit?: components["schemas"]["BuyerLimit"] | null;
            per_order_limit?: components["schemas"]["BuyerLimit"] | null;
            presale_starts_at?: components["schemas"]["Time"] | null;
            starts_at?: components["schemas"]["Time"] | null;
            waitlist?: components["schemas"]["NewWaitlist"] | null;
        };
        SaleStock: {
            archived: boolean;
            /** @description It is off, for good. */
            cancelled: boolean;
            ends_at: components["schemas"]["Time"] | null;
            /**
             * Format: int64
             * @description How long a hold lasts that a buyer makes with a pass.
             */
            hold_seconds: number | null;
            more_at?: components["schemas"]["Time"] | null;
            /** @description The clock that opens and ends the sale, for a countdown. */
            now: components["schemas"]["Time"];
            paused: boolean;
            /** Format: int64 */
            per_buyer_limit: number | null;
            /** Format: int64 */
            per_order_limit: number | null;
            presale_starts_at: components["schemas"]["Time"] | null;
            sale: components["schemas"]["SaleName"];
            skus: components["schemas"]["Stock"][];
            starts_at: components["schemas"]["Time"] | null;
            /** @description The sale has more SKUs than the 2,000 listed. `GET /skus?sale=` pages through them all. */
            truncated: boolean;
            waitlist: components["schemas"]["WaitlistRules"] | null;
        };
        /** @description `sale.updated`. Its fields say what was true then. */
        SaleUpdatedEvent: {
            actor?: components["schemas"]["Actor"] | null;
            archived: boolean;
            at: components["schemas"]["Time"];
            /** @description It is off, for good. */
            cancelled: boolean;
            /** @description The rules that are new. Empty in an event that release 0.1.0 stored. */
            changed: string[];
            ends_at: components["schemas"]["Time"] | null;
            /**
             * Format: int64
             * @description How long a hold lasts that a buyer makes with a pass.
             */
            hold_seconds: number | null;
            /** @description Counts from 1. After a restore from backup, the ids of the lost events are given out again. */
            id: string;
            paused: boolean;
            /** Format: int64 */
            per_buyer_limit: number | null;
            /** Format: int64 */
            per_order_limit: number | null;
            presale_starts_at: components["schemas"]["Time"] | null;
            sale: components["schemas"]["SaleName"];
            starts_at: components["schemas"]["Time"] | null;
            /**
             * @description discriminator enum property added by openapi-typescript
             * @enum {string}
             */
            type: "sale.updated";
            waitlist: components["schemas"]["WaitlistRules"] | null;
        };
        /** @description `sale.value_given`. Its fields say what was true then. */
        SaleValueGivenEvent: {
            actor?: components["schemas"]["Actor"] | null;
            at: components["schemas"]["Time"];
            /** @description Counts from 1. After a restore from backup, the ids of the lost events are given out again. */
            id: string;
            public_value: components["schemas"]["PublicValue"];
            sale: components["schemas"]["SaleName"];
            /**
             * @description discriminator enum property added by openapi-typescript
             * @enum {string}
             */
            type: "sale.value_given";
        };
        /** @example 600 */
        SaveSeconds: number;
        Seek: {
            after: components["schemas"]["CursorInput"];
        };
        /** @example 1 */
        Segments: number;
        /** @example sneaker */
        Sku: string;
        /** @description One of `delta`, `supplied`, or `stock` with `expected_stock`. */
        SkuAdjustment: {
            /** @description Takes what is in stock, and leaves the rest as a `shortfall` for units that come back to settle. */
            defer?: boolean | null;
            delta?: components["schemas"]["Delta"] | null;
            expected_stock?: components["schemas"]["Units"] | null;
            reason?: components["schemas"]["ReasonInput"] | null;
            sku: components["schemas"]["SkuInput"];
            stock?: components["schemas"]["Units"] | null;
            supplied?: components["schemas"]["Units"] | null;
        };
        /** @description `sku.created`. Its fields say what was true then. */
        SkuCreatedEvent: {
            actor?: components["schemas"]["Actor"] | null;
            at: components["schemas"]["Time"];
            /** Format: int64 */
            counts_as: number;
            /** @description Counts from 1. After a restore from backup, the ids of the lost events are given out again. */
            id: string;
            part_only: boolean;
            sale: components["schemas"]["SaleName"] | null;
            /** Format: int32 */
            segments: number;
            sku: components["schemas"]["Sku"];
            /**
             * Format: int64
             * @description Null if it has no cap of its own.
             */
            stock: number | null;
            /**
             * @description discriminator enum property added by openapi-typescript
             * @enum {string}
             */
            type: "sku.created";
            uses: components["schemas"]["Part"][];
        };
        /** @description `sku.deleted`. Its fields say what was true then. */
        SkuDeletedEvent: {
            actor?: components["schemas"]["Actor"] | null;
            at: components["schemas"]["Time"];
            /** @description Counts from 1. After a restore from backup, the ids of the lost events are given out again. */
            id: string;
            sku: components["schemas"]["Sku"];
            /**
             * @description discriminator enum property added by openapi-typescript
             * @enum {string}
             */
            type: "sku.deleted";
        };
        /**
         * @description Matched exactly. An integer stands for its digits, and comes back as a string.
         * @example sneaker
         */
        SkuInput: string | number;
        SkuPage: {
            next: components["schemas"]["Sku"] | null;
            skus: components["schemas"]["Listing"][];
        };
        SkuPatch: {
            /** @description It cannot be bought, and the public routes do not know it. It can be undone. */
            archived?: boolean | null;
            /** @description Bundles may use it and allocations list it, but it cannot be ordered. */
            part_only?: boolean | null;
            sale?: components["schemas"]["SaleNameInput"] | null;
            segments?: components["schemas"]["Segments"] | null;
        };
        SkuReport: {
            /** Format: int64 */
            held: number;
            refused: {
                [key: string]: number;
            };
            sku: components["schemas"]["Sku"];
            /**
             * Format: int64
             * @description Confirmed in this sale, less returns. A bundle's units count here for it, and not for its parts.
             */
            sold: number;
            sold_out_at: components["schemas"]["Time"] | null;
            /**
             * Format: int64
             * @description The units that were asked for and refused as `insufficient_stock`. A retry counts again.
             */
            unmet: number;
            /**
             * Format: int64
             * @description The units that entries still wait for, or did at the sale's end.
             */
            waitlisted: number;
        };
        /** @description `sku.updated`. Its fields say what was true then. */
        SkuUpdatedEvent: {
            actor?: components["schemas"]["Actor"] | null;
            archived: boolean;
            at: components["schemas"]["Time"];
            /** @description The fields that are new. Empty in an event that release 0.1.0 stored. */
            changed: string[];
            /** @description Counts from 1. After a restore from backup, the ids of the lost events are given out again. */
            id: string;
            part_only: boolean;
            sale: components["schemas"]["SaleName"] | null;
            /** Format: int32 */
            segments: number;
            sku: components["schemas"]["Sku"];
            /**
             * @description discriminator enum property added by openapi-typescript
             * @enum {string}
             */
            type: "sku.updated";
        };
        Spellings: {
            /** @description Of orders and entries. At most 16. */
            buyers: components["schemas"]["Buyer"][];
            /** @description Of orders. At most 16. */
            references: components["schemas"]["Reference"][];
        };
        /** @description It names neither the buyer nor the order. */
        Standing: {
            expires_at: components["schemas"]["Time"] | null;
            more_at?: components["schemas"]["Time"] | null;
            /**
             * Format: int64
             * @description When to ask again: from 1 s at the front of the list to 30 s far back.
             */
            poll_after_ms: number;
            /**
             * Format: int64
             * @description From 1, among those who have this SKU as a choice. It may be too high, but never too low. Null before
             *     the draw, and unless the entry is waiting.
             */
            position: number | null;
            sku: components["schemas"]["Sku"];
            state: components["schemas"]["State"];
            status: components["schemas"]["EntryStatus"];
            /**
             * Format: int64
             * @description What can be bought, so 0 if it is archived.
             */
            stock: number;
        };
        /** @enum {string} */
        State: "upcoming" | "on_sale" | "all_held" | "sold_out" | "paused" | "ended";
        /** @enum {string} */
        Status: "held" | "confirmed" | "cancelled" | "expired";
        Stock: {
            /** Format: int64 */
            held: number;
            more_at?: components["schemas"]["Time"] | null;
            /**
             * Format: int64
             * @description What is left of a bundle's own cap, if it has one.
             */
            own_stock?: number | null;
            /** @description It cannot be ordered. Left out unless true. */
            part_only?: boolean;
            sku: components["schemas"]["Sku"];
            /** Format: int64 */
            sold: number;
            state: components["schemas"]["State"];
            /**
             * Format: int64
             * @description Units that can be bought now.
             */
            stock: number;
            /** @description A purchase would be refused now, because somebody on a waitlist comes first. */
            waitlist_first: boolean;
        };
        /** @description `stock.adjusted`. Its fields say what was true then. */
        StockAdjustedEvent: {
            actor?: components["schemas"]["Actor"] | null;
            allocation?: components["schemas"]["AllocationName"] | null;
            at: components["schemas"]["Time"];
            /** Format: int64 */
            delta: number;
            /** @description Counts from 1. After a restore from backup, the ids of the lost events are given out again. */
            id: string;
            reason: components["schemas"]["Reason"] | null;
            /**
             * Format: int64
             * @description The SKU's, after this.
             */
            shortfall: number;
            sku: components["schemas"]["Sku"];
            /**
             * @description discriminator enum property added by openapi-typescript
             * @enum {string}
             */
            type: "stock.adjusted";
        };
        /** @description The counts of a SKU's own units that an adjustment changes. */
        Supply: {
            /** Format: int64 */
            shortfall: number;
            /** Format: int64 */
            stock: number;
            /** Format: int64 */
            supplied: number;
        };
        /**
         * Format: date-time
         * @example 2030-01-31T09:00:00Z
         */
        Time: string;
        /** @description No unit is counted twice: a bundle's parts stand in for it, each once. */
        Totals: {
            /**
             * Format: int64
             * @description How much of `held` is left in allocations.
             */
            allocated: number;
            /** @description When this was counted. */
            as_of: components["schemas"]["Time"];
            /**
             * Format: int64
             * @description All that ever joined a waitlist.
             */
            entries: number;
            /**
             * Format: int64
             * @description In holds and allocations. A sale counts only its own holds.
             */
            held: number;
            /** Format: int64 */
            offered: number;
            /**
             * Format: double
             * @description New orders on all instances, averaged over the last two seconds.
             */
            orders_per_second: number;
            /** Format: int64 */
            skus: number;
            /**
             * Format: int64
             * @description A sale counts only its own orders.
             */
            sold: number;
            /**
             * Format: int64
             * @description What can be bought, so not what is archived.
             */
            stock: number;
            /**
             * Format: int64
             * @description The sum of `stock`, `held` and `sold`.
             */
            supplied: number;
            /** Format: int64 */
            waiting: number;
        };
        /** @example 100 */
        Units: number;
        WaitlistRules: {
            /** Format: int64 */
            max_offers: number | null;
            /** Format: int64 */
            offer_seconds: number;
            /** Format: int64 */
            save_seconds: number;
            wait_for_value: boolean;
        };
        Webhook: {
            /** @description The id of the last event that it has been given, or has no use for. */
            after: string;
            delivered_at: components["schemas"]["Time"] | null;
            /** @description False after a 410, until the next retry or seek. */
            enabled: boolean;
            /**
             * Format: int64
             * @description Since the last success or seek.
             */
            failures: number;
            /**
             * Format: int64
             * @description How many events come after that, of any type.
             */
            lag_events: number;
            /**
             * Format: double
             * @description The age of the first of them.
             */
            lag_seconds: number;
            /** @description It stays after a success. */
            last_error: string | null;
            last_error_at: components["schemas"]["Time"] | null;
            moved_at: components["schemas"]["Time"] | null;
            moved_by: components["schemas"]["Actor"] | null;
            name: string;
            /** @description Its URL's scheme, host and port. The rest may hold a secret. */
            origin: string;
            retry_at: components["schemas"]["Time"] | null;
            types: components["schemas"]["EventKind"][];
        };
        WebhookBody: {
            /** @description At least one, in the feed's order. */
            data: components["schemas"]["Event"][];
            /** @description The `at` of the last event. */
            timestamp: components["schemas"]["Time"];
            /** @description Always `events`. */
            type: string;
        };
        WebhookList: {
            webhooks: components["schemas"]["Webhook"][];
        };
        /** @example default */
        WebhookName: string;
        WebhookState: {
            /** @description The id of the last event that it has been given, or has no use for. */
            after: string;
            delivered_at: components["schemas"]["Time"] | null;
            /** @description False after a 410, until the next retry or seek. */
            enabled: boolean;
            /**
             * Format: int64
             * @description Since the last success or seek.
             */
            failures: number;
            /**
             * Format: int64
             * @description How many events come after that, of any type.
             */
            lag_events: number;
            /**
             * Format: double
             * @description The age of the first of them.
             */
            lag_seconds: number;
            /** @description It stays after a success. */
            last_error: string | null;
            last_error_at: components["schemas"]["Time"] | null;
            moved_at: components["schemas"]["Time"] | null;
            moved_by: components["schemas"]["Actor"] | null;
            name: string;
            retry_at: components["schemas"]["Time"] | null;
        };
        /** @example 1 */
        Weight: number;
    };
    responses: {
        /** @description - `not_found`: there is no such route */
        404: {
            headers: {
                [name: string]: unknown;
            };
            content: {
                "application/problem+json": components["schemas"]["Problem"];
            };
        };
        /** @description - `method_not_allowed`: the route does not take this method */
        405: {
            headers: {
                [name: string]: unknown;
            };
            content: {
                "application/problem+json": components["schemas"]["Problem"];
            };
        };
    };
    parameters: never;
    requestBodies: never;
    headers: never;
    pathItems: never;
}
export type $defs = Record<string, never>;
export interface operations {
    adjust_many: {
        parameters: {
            query?: never;
            header?: {
                /** @description Makes a retry safe: a repeat gets the first request's result and changes nothing. */
                "Idempotency-Key"?: string;
            };
            path?: never;
            cookie?: never;
        };
        requestBody: {
            content: {
                "application/json": components["schemas"]["NewAdjustments"];
            };
        };
        responses: {
            /** @description The SKUs */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Adjusted"];
                };
            };
        };
    };
    list_allocations: {
        parameters: {
            query?: {
                /** @description Only those that list this SKU. */
                sku?: components["schemas"]["Sku"];
                /** @description Only those that list this SKU or one of its parts. */
                sku_or_parts?: components["schemas"]["Sku"];
                /** @description Only those that list a SKU which is now in this sale, or a part of one. */
                sale?: components["schemas"]["SaleName"];
                /** @description Only those that have this anywhere in their name, in any letter case. */
                contains?: components["schemas"]["AllocationName"];
                /** @description The `next` of the page before. */
                after?: string;
                limit?: components["schemas"]["Limit"];
            };
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description A page of allocations */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["AllocationPage"];
                };
            };
        };
    };
    create_allocation: {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody: {
            content: {
                "application/json": components["schemas"]["NewAllocation"];
            };
        };
        responses: {
            /** @description The allocation */
            201: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Allocation"];
                };
            };
        };
    };
    get_allocation: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                allocation: components["schemas"]["AllocationName"];
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description The allocation */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Allocation"];
                };
            };
        };
    };
    delete_allocation: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                allocation: components["schemas"]["AllocationName"];
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description It is deleted */
            204: {
                headers: {
                    [name: string]: unknown;
                };
                content?: never;
            };
        };
    };
    update_allocation: {
        parameters: {
            query?: never;
            header?: {
                /** @description Makes a retry safe: a repeat gets the first request's result and changes nothing. */
                "Idempotency-Key"?: string;
            };
            path: {
                allocation: components["schemas"]["AllocationName"];
            };
            cookie?: never;
        };
        requestBody: {
            content: {
                "application/json": components["schemas"]["AllocationPatch"];
            };
        };
        responses: {
            /** @description The allocation */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Allocation"];
                };
            };
        };
    };
    release_allocation: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                allocation: components["schemas"]["AllocationName"];
            };
            cookie?: never;
        };
        requestBody?: {
            content: {
                "application/json": components["schemas"]["Release"];
            };
        };
        responses: {
            /** @description The allocation */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Allocation"];
                };
            };
        };
    };
    audit: {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description The verdict */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Audit"];
                };
            };
        };
    };
    get_buyer: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                buyer: components["schemas"]["Buyer"];
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description The buyer */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["BuyerSummary"];
                };
            };
        };
    };
    erase_buyer: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                buyer: components["schemas"]["Buyer"];
            };
            cookie?: never;
        };
        requestBody?: {
            content: {
                "application/json": components["schemas"]["Erasure"];
            };
        };
        responses: {
            /** @description Nothing of the buyer is left */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Erased"];
                };
            };
        };
    };
    get_entry: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                id: components["schemas"]["EntryId"];
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description The entry */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Entry"];
                };
            };
        };
    };
    change_entry: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                id: components["schemas"]["EntryId"];
            };
            cookie?: never;
        };
        requestBody: {
            content: {
                "application/json": components["schemas"]["EntryPatch"];
            };
        };
        responses: {
            /** @description The entry */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Entry"];
                };
            };
        };
    };
    leave: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                id: components["schemas"]["EntryId"];
            };
            cookie?: never;
        };
        requestBody?: {
            content: {
                "application/json": components["schemas"]["Leaving"];
            };
        };
        responses: {
            /** @description The entry */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Entry"];
                };
            };
        };
    };
    get_standing: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                id: components["schemas"]["EntryId"];
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description Where the entry stands */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Standing"];
                };
            };
        };
    };
    list_events: {
        parameters: {
            query?: {
                /** @description The `next` of the page before, or an event's `id` to seek to it. Without it the feed starts at its oldest event. */
                after?: string;
                /** @description Instead of `after`: start this many events before the newest. */
                last?: components["schemas"]["Limit"];
                limit?: components["schemas"]["Limit"];
            };
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description The next events */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["EventPage"];
                };
            };
        };
    };
    get_front_door: {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description The settings */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["FrontDoor"];
                };
            };
        };
    };
    healthz: {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description Alive */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example {
                     *       "status": "ok"
                     *     }
                     */
                    "application/json": Record<string, never>;
                };
            };
        };
    };
    import_file: {
        parameters: {
            query?: {
                /** @description Writes nothing, and answers 200 whatever rows are bad. */
                preview?: boolean;
                sale?: components["schemas"]["SaleName"];
                update?: "add" | "total" | "set";
                defer?: boolean;
                /** @description `add` needs it. A SKU is added to only once under each, in any letter case. */
                id?: components["schemas"]["IdempotencyKey"];
                /** @description From the preview. With `set`, a SKU that has sold units needs it. */
                preview_id?: string;
                reason?: components["schemas"]["Reason"];
                skip_bad_rows?: boolean;
                /** @description The answer lists every SKU and every bad row, and not only the first 1,000. */
                all_rows?: boolean;
                stock_column?: string;
                sheet?: string;
                /** @description Several are added up */
                location?: string[];
                /** @description Several are joined with `-` */
                sku_column?: string[];
            };
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody: {
            content: {
                "application/octet-stream": string;
            };
        };
        responses: {
            /** @description What was done, or would be */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["ImportReport"];
                };
            };
        };
    };
    find_added: {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody: {
            content: {
                "application/json": components["schemas"]["ImportItems"];
            };
        };
        responses: {
            /** @description Whether each has been added to under that `id` */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["ImportsAdded"];
                };
            };
        };
    };
    load_items: {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody: {
            content: {
                "application/json": components["schemas"]["ImportItems"];
            };
        };
        responses: {
            /** @description What became of each */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["ImportOutcomes"];
                };
            };
        };
    };
    preview_items: {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody: {
            content: {
                "application/json": components["schemas"]["ImportItems"];
            };
        };
        responses: {
            /** @description What would become of each */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["ImportOutcomes"];
                };
            };
        };
    };
    get_me: {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description The caller */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Me"];
                };
            };
        };
    };
    metrics: {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description The text format */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "text/plain": string;
                };
            };
        };
    };
    list_orders: {
        parameters: {
            query?: {
                buyer?: components["schemas"]["Buyer"];
                reference?: components["schemas"]["Reference"];
                sku?: components["schemas"]["Sku"];
                /** @description The sale that a line's SKU was in when it was bought. */
                sale?: components["schemas"]["SaleName"];
                status?: components["schemas"]["Status"];
                /** @description Created at or after this time. */
                from?: components["schemas"]["Time"];
                /** @description Created before this time. */
                to?: components["schemas"]["Time"];
                /** @description Paid at or after this time. */
                confirmed_from?: components["schemas"]["Time"];
                /** @description Paid before this time. */
                confirmed_to?: components["schemas"]["Time"];
                /** @description By the time of creation. `oldest` if left out. */
                sort?: "oldest" | "newest";
                /** @description The `next` of the page before. */
                after?: string;
                limit?: components["schemas"]["Limit"];
                /** @description `csv` streams every match, a row per line; with `sale` or `sku`, only the lines that match. `Accept: text/csv` does the same. */
                format?: "json" | "csv";
                /** @description Starts a CSV with the byte order mark by which Excel knows UTF-8. */
                bom?: boolean;
            };
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description The orders */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["OrderPage"];
                    "text/csv": string;
                };
            };
        };
    };
    create_order: {
        parameters: {
            query?: never;
            header?: {
                /** @description Makes a retry safe: a repeat gets the first request's result and changes nothing. */
                "Idempotency-Key"?: string;
            };
            path?: never;
            cookie?: never;
        };
        requestBody: {
            content: {
                "application/json": components["schemas"]["NewOrder"];
            };
        };
        responses: {
            /** @description The order */
            201: {
                headers: {
                    /** @description `true` on a repeat */
                    "Idempotent-Replayed"?: string;
                    Location?: string;
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Order"];
                };
            };
        };
    };
    create_orders: {
        parameters: {
            query?: never;
            header?: {
                /** @description Makes a retry safe: a repeat gets the first request's result and changes nothing. */
                "Idempotency-Key"?: string;
            };
            path?: never;
            cookie?: never;
        };
        requestBody: {
            content: {
                "application/json": components["schemas"]["NewOrders"];
            };
        };
        responses: {
            /** @description What became of each order */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["OrderResults"];
                };
            };
        };
    };
    get_order: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                id: components["schemas"]["OrderId"];
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description The order */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Order"];
                };
            };
        };
    };
    amend: {
        parameters: {
            query?: never;
            header?: {
                /** @description Makes a retry safe: a repeat gets the first request's result and changes nothing. */
                "Idempotency-Key"?: string;
            };
            path: {
                id: components["schemas"]["OrderId"];
            };
            cookie?: never;
        };
        requestBody: {
            content: {
                "application/json": components["schemas"]["Amendment"];
            };
        };
        responses: {
            /** @description The order */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Order"];
                };
            };
        };
    };
    cancel: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                id: components["schemas"]["OrderId"];
            };
            cookie?: never;
        };
        requestBody?: {
            content: {
                "application/json": components["schemas"]["Cancellation"];
            };
        };
        responses: {
            /** @description The order */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Order"];
                };
            };
        };
    };
    confirm: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                id: components["schemas"]["OrderId"];
            };
            cookie?: never;
        };
        requestBody?: {
            content: {
                "application/json": components["schemas"]["Confirmation"];
            };
        };
        responses: {
            /** @description The order */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Order"];
                };
            };
        };
    };
    list_order_events: {
        parameters: {
            query?: {
                /** @description The `next` of the page before. */
                after?: string;
                limit?: components["schemas"]["Limit"];
            };
            header?: never;
            path: {
                id: components["schemas"]["OrderId"];
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description A page of events */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["OrderEventPage"];
                };
            };
        };
    };
    exchange: {
        parameters: {
            query?: never;
            header?: {
                /** @description Makes a retry safe: a repeat gets the first request's result and changes nothing. */
                "Idempotency-Key"?: string;
            };
            path: {
                id: components["schemas"]["OrderId"];
            };
            cookie?: never;
        };
        requestBody: {
            content: {
                "application/json": components["schemas"]["Exchange"];
            };
        };
        responses: {
            /** @description The order */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Order"];
                };
            };
        };
    };
    extend: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                id: components["schemas"]["OrderId"];
            };
            cookie?: never;
        };
        requestBody: {
            content: {
                "application/json": components["schemas"]["Extension"];
            };
        };
        responses: {
            /** @description The order */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Order"];
                };
            };
        };
    };
    take_return: {
        parameters: {
            query?: never;
            header?: {
                /** @description Makes a retry safe: a repeat gets the first request's result and changes nothing. */
                "Idempotency-Key"?: string;
            };
            path: {
                id: components["schemas"]["OrderId"];
            };
            cookie?: never;
        };
        requestBody?: {
            content: {
                "application/json": components["schemas"]["Return"];
            };
        };
        responses: {
            /** @description The order */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Order"];
                };
            };
        };
    };
    readyz: {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description Ready */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Readiness"];
                };
            };
        };
    };
    list_sales: {
        parameters: {
            query?: {
                /** @description Lists the archived sales instead. */
                archived?: boolean;
                /** @description Only those that are cancelled or past their `ends_at`, or only the others. */
                ended?: boolean;
                /** @description Only sales that have this anywhere in their name, in any letter case. */
                contains?: components["schemas"]["SaleName"];
                /** @description The `next` of the page before. */
                after?: string;
                limit?: components["schemas"]["Limit"];
            };
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description A page of sales */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["SalePage"];
                };
            };
        };
    };
    create_sale: {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody: {
            content: {
                "application/json": components["schemas"]["NewSale"];
            };
        };
        responses: {
            /** @description The sale */
            201: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Sale"];
                };
            };
        };
    };
    get_sale: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                sale: components["schemas"]["SaleName"];
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description The sale */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Sale"];
                };
            };
        };
    };
    delete_sale: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                sale: components["schemas"]["SaleName"];
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description It is deleted */
            204: {
                headers: {
                    [name: string]: unknown;
                };
                content?: never;
            };
        };
    };
    update_sale: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                sale: components["schemas"]["SaleName"];
            };
            cookie?: never;
        };
        requestBody: {
            content: {
                "application/json": components["schemas"]["SalePatch"];
            };
        };
        responses: {
            /** @description The sale */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Sale"];
                };
            };
        };
    };
    cancel_sale: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                sale: components["schemas"]["SaleName"];
            };
            cookie?: never;
        };
        requestBody?: {
            content: {
                "application/json": components["schemas"]["CallingOff"];
            };
        };
        responses: {
            /** @description The sale */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Sale"];
                };
            };
        };
    };
    get_draw: {
        parameters: {
            query?: {
                /** @description The `next` of the page before. */
                after?: components["schemas"]["EntryId"];
                limit?: components["schemas"]["Limit"];
            };
            header?: never;
            path: {
                sale: components["schemas"]["SaleName"];
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description The draw, and a page of its entries */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["DrawPage"];
                };
            };
        };
    };
    give_value: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                sale: components["schemas"]["SaleName"];
            };
            cookie?: never;
        };
        requestBody: {
            content: {
                "application/json": components["schemas"]["DrawValue"];
            };
        };
        responses: {
            /** @description The draw */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Draw"];
                };
            };
        };
    };
    list_entries: {
        parameters: {
            query?: {
                status?: components["schemas"]["EntryStatus"];
                buyer?: components["schemas"]["Buyer"];
                /** @description Lists only the waiting entries, in the order in which they are served. Empty until the draw. */
                in_turn?: boolean;
                /** @description The `next` of the page before. */
                after?: string;
                limit?: components["schemas"]["Limit"];
            };
            header?: never;
            path: {
                sale: components["schemas"]["SaleName"];
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description A page of entries */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["EntryPage"];
                };
            };
        };
    };
    join: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                sale: components["schemas"]["SaleName"];
            };
            cookie?: never;
        };
        requestBody: {
            content: {
                "application/json": components["schemas"]["NewEntry"];
            };
        };
        responses: {
            /** @description The same entry, which the buyer already has */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Entry"];
                };
            };
            /** @description The entry */
            201: {
                headers: {
                    Location?: string;
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Entry"];
                };
            };
        };
    };
    get_report: {
        parameters: {
            query?: {
                /** @description The start of `timeline`. A shorter one has finer steps. */
                from?: components["schemas"]["Time"];
                to?: components["schemas"]["Time"];
                /** @description The `next` of the page before. */
                after?: string;
                /** @description Of `skus`. Here it is 1,000 if left out. */
                limit?: components["schemas"]["Limit"];
                /** @description Changes nothing, since every answer is counted anew. */
                recent?: boolean;
            };
            header?: never;
            path: {
                sale: components["schemas"]["SaleName"];
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description The report */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Report"];
                };
            };
        };
    };
    get_sale_stock: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                sale: components["schemas"]["SaleName"];
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description The sale and its SKUs */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["SaleStock"];
                };
            };
        };
    };
    list_skus: {
        parameters: {
            query?: {
                sale?: components["schemas"]["SaleName"];
                /** @description Lists the archived SKUs instead. */
                archived?: boolean;
                /** @description Only SKUs that start with this. */
                prefix?: components["schemas"]["Sku"];
                /** @description Only SKUs that have this anywhere in their name, in any letter case. */
                contains?: components["schemas"]["Sku"];
                /** @description Only the bundles of this part. */
                uses?: components["schemas"]["Sku"];
                /** @description The `next` of the page before. */
                after?: string;
                limit?: components["schemas"]["Limit"];
            };
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description A page of SKUs */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["SkuPage"];
                };
            };
        };
    };
    create_sku: {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody: {
            content: {
                "application/json": components["schemas"]["NewSku"];
            };
        };
        responses: {
            /** @description The SKU */
            201: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Listing"];
                };
            };
        };
    };
    get_sku: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                sku: components["schemas"]["Sku"];
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description The SKU */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Listing"];
                };
            };
        };
    };
    delete_sku: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                sku: components["schemas"]["Sku"];
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description It is deleted */
            204: {
                headers: {
                    [name: string]: unknown;
                };
                content?: never;
            };
        };
    };
    update_sku: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                sku: components["schemas"]["Sku"];
            };
            cookie?: never;
        };
        requestBody: {
            content: {
                "application/json": components["schemas"]["SkuPatch"];
            };
        };
        responses: {
            /** @description The SKU */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Listing"];
                };
            };
        };
    };
    list_adjustments: {
        parameters: {
            query?: {
                /** @description The `next` of the page before. */
                after?: string;
                limit?: components["schemas"]["Limit"];
            };
            header?: never;
            path: {
                sku: components["schemas"]["Sku"];
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description A page of adjustments */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["AdjustmentPage"];
                };
            };
        };
    };
    adjust_stock: {
        parameters: {
            query?: never;
            header?: {
                /** @description Makes a retry safe: a repeat gets the first request's result and changes nothing. */
                "Idempotency-Key"?: string;
            };
            path: {
                sku: components["schemas"]["Sku"];
            };
            cookie?: never;
        };
        requestBody: {
            content: {
                "application/json": components["schemas"]["NewAdjustment"];
            };
        };
        responses: {
            /** @description The SKU */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Listing"];
                };
            };
        };
    };
    list_spellings: {
        parameters: {
            query: {
                text: components["schemas"]["Reference"];
            };
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description The stored spellings */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Spellings"];
                };
            };
        };
    };
    get_stock: {
        parameters: {
            query?: {
                /** @description Skips the cache, and needs a read key. */
                fresh?: boolean;
            };
            header?: never;
            path: {
                sku: components["schemas"]["Sku"];
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description The stock */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Stock"];
                };
            };
        };
    };
    get_totals: {
        parameters: {
            query?: {
                sale?: components["schemas"]["SaleName"];
                /** @description Changes nothing, since every answer is counted anew. */
                recent?: boolean;
            };
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description The sums */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Totals"];
                };
            };
        };
    };
    list_webhooks: {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description This instance's endpoints */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["WebhookList"];
                };
            };
        };
    };
    retry: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                name: components["schemas"]["WebhookName"];
            };
            cookie?: never;
        };
        requestBody?: {
            content: {
                "application/json": components["schemas"]["Retry"];
            };
        };
        responses: {
            /** @description The endpoint */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Webhook"];
                };
            };
        };
    };
    seek: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                name: components["schemas"]["WebhookName"];
            };
            cookie?: never;
        };
        requestBody: {
            content: {
                "application/json": components["schemas"]["Seek"];
            };
        };
        responses: {
            /** @description The endpoint */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Webhook"];
                };
            };
        };
    };
    get_widget: {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description The script */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "text/javascript": string;
                };
            };
        };
    };
    receive_events: {
        parameters: {
            query?: never;
            header: {
                "webhook-id": string;
                "webhook-timestamp": string;
                "webhook-signature": string;
            };
            path?: never;
            cookie?: never;
        };
        requestBody: {
            content: {
                "application/json": components["schemas"]["WebhookBody"];
            };
        };
        responses: {
            /** @description Disables the endpoint until its next seek */
            410: {
                headers: {
                    [name: string]: unknown;
                };
                content?: never;
            };
            /** @description Taken */
            "2XX": {
                headers: {
                    [name: string]: unknown;
                };
                content?: never;
            };
            /** @description It is sent again */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content?: never;
            };
        };
    };
}

/** The routes that take an `Idempotency-Key`. */
export const KEYED_ROUTES = [
    "POST /adjustments",
    "PATCH /allocations/{allocation}",
    "POST /orders",
    "POST /orders/batch",
    "POST /orders/{id}/amend",
    "POST /orders/{id}/exchange",
    "POST /orders/{id}/returns",
    "POST /skus/{sku}/adjustments"
] as const;
