-- The two calls that a batch makes. Rows travel as types of their own and not as the tables' types,
-- so that a later column does not break an instance that is still running.
--
-- The planner settings keep a plan that was made while the tables were empty good when they are not.
-- `label` is unused: it lets a proxy or a log of parameters tell the calls apart.

CREATE TYPE sale_row AS (
    sale text, per_buyer_limit bigint, starts_at timestamptz, ends_at timestamptz, paused boolean,
    version bigint
);
CREATE TYPE sku_row AS (sku text, sale text, segments smallint, supplied bigint);
CREATE TYPE stock_row AS (
    sku text, segment smallint, stock bigint, held bigint, sold bigint, version bigint
);
CREATE TYPE order_row AS (
    id uuid, created_at timestamptz, confirmed_at timestamptz, expires_at timestamptz,
    status order_status, hold_seconds integer, key uuid, reacquired boolean, buyer text,
    reference text, skus text[], quantities integer[], returned integer[], sales text[]
);
CREATE TYPE order_index_row AS (kind text, name text, ids uuid[]);
CREATE TYPE adjustment_row AS (sku text, delta bigint, reason text);
CREATE TYPE receipt_row AS (key uuid, fingerprint uuid);
CREATE TYPE total_row AS (sale text, buyer text, units bigint);

CREATE FUNCTION order_as_row(o orders) RETURNS order_row LANGUAGE sql IMMUTABLE AS $$
    SELECT ROW(
        o.id, o.created_at, o.confirmed_at, o.expires_at, o.status, o.hold_seconds, o.key,
        o.reacquired, o.buyer, o.reference, o.skus, o.quantities, o.returned, o.sales
    )::order_row
$$;

-- STABLE, so all of its statements see the caller's one snapshot. buyer_names and buyer_skus run
-- side by side, an element for each line that a named buyer asks for.
CREATE FUNCTION load_batch(
    label text, order_ids uuid[], order_keys uuid[], receipt_keys uuid[], sku_names text[],
    sale_names text[], buyer_names text[], buyer_skus text[], rules_may_change boolean,
    OUT loaded_at timestamptz, OUT sale_rows sale_row[], OUT sku_rows sku_row[],
    OUT stock_rows stock_row[], OUT order_rows order_row[], OUT receipt_rows receipt_row[],
    OUT total_rows total_row[]
) LANGUAGE plpgsql STABLE
SET plan_cache_mode = force_generic_plan SET enable_seqscan = off SET enable_bitmapscan = off
SET jit = off AS $$
BEGIN
    loaded_at := now();
    sale_rows := '{}';
    order_rows := '{}';
    receipt_rows := '{}';
    total_rows := '{}';

    IF order_keys <> '{}' THEN
        order_rows := ARRAY(
            SELECT order_as_row(o) FROM orders o WHERE key = ANY (order_keys) AND key IS NOT NULL);
    END IF;
    IF order_ids <> '{}' THEN
        order_rows := order_rows
            || ARRAY(SELECT order_as_row(o) FROM orders o WHERE id = ANY (order_ids));
    END IF;
    IF cardinality(order_rows) > 0 THEN
        sku_names := sku_names || ARRAY(SELECT unnest(skus) FROM unnest(order_rows));
        sale_names := sale_names || ARRAY(SELECT unnest(sales) FROM unnest(order_rows));
    END IF;
    IF receipt_keys <> '{}' THEN
        receipt_rows := ARRAY(
            SELECT (key, fingerprint)::receipt_row FROM receipts WHERE key = ANY (receipt_keys));
    END IF;

    SELECT coalesce(array_agg((sku, sale, segments, supplied)::sku_row), '{}'),
           sale_names || array_agg(sale) FILTER (WHERE sale IS NOT NULL)
    INTO sku_rows, sale_names FROM skus WHERE sku = ANY (sku_names);
    stock_rows := ARRAY(
        SELECT (sku, segment, stock, held, sold, version)::stock_row
        FROM stock WHERE sku = ANY (sku_names) ORDER BY sku, segment);
    IF sale_names = '{}' THEN
        RETURN;
    END IF;

    sale_rows := ARRAY(
        SELECT (sale, per_buyer_limit, starts_at, ends_at, paused, version)::sale_row
        FROM sales WHERE sale = ANY (sale_names));
    sale_names := ARRAY(
        SELECT sale FROM unnest(sale_rows) WHERE per_buyer_limit IS NOT NULL OR rules_may_change);
    IF sale_names <> '{}' THEN
        -- A total reads all of its buyer's orders, so only those who could meet a limit get one.
        sku_names := ARRAY(SELECT sku FROM unnest(sku_rows) WHERE sale = ANY (sale_names));
        buyer_names := ARRAY(
            SELECT buyer FROM unnest(buyer_names, buyer_skus) AS line (buyer, sku)
            WHERE rules_may_change OR sku IN (SELECT unnest(sku_names))
            UNION ALL
            SELECT buyer FROM unnest(order_rows) WHERE expires_at <= loaded_at AND sales && sale_names);
        total_rows := ARRAY(
            SELECT (line.sale, o.buyer, sum(line.quantity - coalesce(line.returned, 0)))::total_row
            FROM orders o, unnest(o.sales, o.quantities, o.returned) AS line (sale, quantity, returned)
            WHERE o.buyer = ANY (buyer_names) AND o.buyer IS NOT NULL
                AND o.status NOT IN ('cancelled', 'expired') AND line.sale = ANY (sale_names)
            GROUP BY line.sale, o.buyer);
    END IF;
END $$;

CREATE FUNCTION fence(ok boolean, what text) RETURNS void LANGUAGE plpgsql AS $$
BEGIN
    IF ok IS NOT TRUE THEN
        RAISE serialization_failure USING MESSAGE = 'fenced: ' || what;
    END IF;
END $$;

-- Writes all of a batch, or raises and writes none of it. Rows carry the version that was loaded,
-- 0 if they are new, and arrive sorted, so that two commits lock them in the same order. A SKU's row
-- and its orders have no version: whoever changes one also writes all of that SKU's stock rows.
CREATE FUNCTION commit_batch(
    label text, loaded_at timestamptz, lease_ms bigint, rules_change boolean,
    sales_read sale_row[], sale_rows sale_row[], sku_rows sku_row[], stock_rows stock_row[],
    new_orders order_row[], changed_orders order_row[], index_rows order_index_row[],
    adjustment_rows adjustment_row[], receipt_rows receipt_row[],
    event_kinds event_kind[], event_orders uuid[], event_details jsonb[]
) RETURNS void LANGUAGE plpgsql
SET plan_cache_mode = force_generic_plan SET jit = off AS $$
DECLARE
    written bigint;
BEGIN
    -- Purchases share this lock, so a pause waits for those in flight and stops the rest. FOR SHARE
    -- on the sale would do the same, but writes to the row for every commit.
    IF rules_change THEN
        PERFORM pg_advisory_xact_lock('sales'::regclass::oid::bigint);
    ELSIF cardinality(sales_read) > 0 THEN
        PERFORM pg_advisory_xact_lock_shared('sales'::regclass::oid::bigint);
    END IF;
    IF cardinality(sales_read) > 0 THEN
        PERFORM fence(count(*) = cardinality(sales_read), 'a sale has changed')
        FROM unnest(sales_read) r JOIN sales s ON s.sale = r.sale AND s.version = r.version;
    END IF;

    IF cardinality(sale_rows) > 0 THEN
        INSERT INTO sales AS s (sale, per_buyer_limit, starts_at, ends_at, paused, version)
        SELECT sale, per_buyer_limit, starts_at, ends_at, paused, version + 1 FROM unnest(sale_rows)
        ON CONFLICT (sale) DO UPDATE SET
            per_buyer_limit = excluded.per_buyer_limit, starts_at = excluded.starts_at,
            ends_at = excluded.ends_at, paused = excluded.paused, version = excluded.version,
            limit_since = CASE WHEN s.per_buyer_limit = excluded.per_buyer_limit
                               THEN s.limit_since ELSE excluded.limit_since END
        WHERE s.version = excluded.version - 1;
        GET DIAGNOSTICS written = ROW_COUNT;
        PERFORM fence(written = cardinality(sale_rows), 'a sale has changed');
    END IF;

    IF cardinality(sku_rows) > 0 THEN
        INSERT INTO skus (sku, sale, segments, supplied) SELECT * FROM unnest(sku_rows)
        ON CONFLICT (sku) DO UPDATE SET
            sale = excluded.sale, segments = excluded.segments, supplied = excluded.supplied;
    END IF;

    INSERT INTO stock AS s (sku, segment, stock, held, sold, version)
    SELECT sku, segment, stock, held, sold, version + 1 FROM unnest(stock_rows)
    ON CONFLICT (sku, segment) DO UPDATE SET
        stock = excluded.stock, held = excluded.held, sold = excluded.sold, version = excluded.version
    WHERE s.version = excluded.version - 1;
    GET DIAGNOSTICS written = ROW_COUNT;
    -- Windows and holds were judged at loaded_at, which no version covers.
    PERFORM fence(written = cardinality(stock_rows), 'stock has changed'),
            fence(clock_timestamp() <= loaded_at + lease_ms * interval '1 ms', 'the lease is over');

    IF cardinality(new_orders) > 0 THEN
        INSERT INTO orders (
            id, created_at, confirmed_at, expires_at, status, hold_seconds, key, reacquired, buyer,
            reference, skus, quantities, returned, sales
        ) SELECT * FROM unnest(new_orders);
        INSERT INTO order_index (kind, name, last_id, ids)
        SELECT kind, name, ids[cardinality(ids)], ids FROM unnest(index_rows);
    END IF;
    IF cardinality(changed_orders) > 0 THEN
        -- Always a conflict. Unlike a join, it probes the index whatever the statistics say.
        INSERT INTO orders (
            id, created_at, confirmed_at, expires_at, status, hold_seconds, key, reacquired, buyer,
            reference, skus, quantities, returned, sales
        ) SELECT * FROM unnest(changed_orders)
        ON CONFLICT (id) DO UPDATE SET
            status = excluded.status, confirmed_at = excluded.confirmed_at,
            expires_at = excluded.expires_at, reacquired = excluded.reacquired,
            returned = excluded.returned;
    END IF;
    IF cardinality(adjustment_rows) > 0 THEN
        INSERT INTO adjustments (sku, delta, reason, at)
        SELECT sku, delta, reason, loaded_at FROM unnest(adjustment_rows);
    END IF;
    IF cardinality(receipt_rows) > 0 THEN
        INSERT INTO receipts (key, fingerprint) SELECT * FROM unnest(receipt_rows);
    END IF;

    INSERT INTO events (at, size, kinds, order_ids, details)
    VALUES (loaded_at, cardinality(event_kinds), event_kinds, event_orders, event_details);
END $$;

-- Gives ids to the committed events that have none, and returns the last id. A change that rests on
-- another was inserted after that one's commit, so it has the higher serial and gets the higher id.
CREATE FUNCTION number_events() RETURNS bigint LANGUAGE plpgsql
SET enable_seqscan = off SET enable_bitmapscan = off SET jit = off AS $$
DECLARE
    fresh record;
BEGIN
    IF EXISTS (SELECT FROM events WHERE last_id IS NULL) THEN
        PERFORM pg_advisory_xact_lock('events'::regclass::oid::bigint);
        FOR fresh IN
            SELECT serial, (SELECT coalesce(max(last_id), 0) FROM events)
                + sum(size) OVER (ORDER BY serial) AS last_id
            FROM events WHERE last_id IS NULL
        LOOP
            UPDATE events SET last_id = fresh.last_id WHERE serial = fresh.serial;
        END LOOP;
    END IF;
    RETURN (SELECT coalesce(max(last_id), 0) FROM events);
END $$;
