-- A load and a commit are each one statement, which calls a small function for each table. They are
-- STRICT, so a table that a batch leaves alone is passed NULL and costs nothing.
--
-- load_batch and commit_batch stay for instances of the first release, which may still be running.

-- A lock that has to wait makes every sale wait behind it, so ask briefly and again.
DO $$
BEGIN
    LOOP
        BEGIN
            SET LOCAL lock_timeout = '50ms';
            LOCK TABLE sales, orders;
            EXIT;
        EXCEPTION WHEN lock_not_available THEN
            PERFORM pg_sleep(0.25);
        END;
    END LOOP;
END $$;

-- When the sale's row was last written with every purchase in flight fenced.
ALTER TABLE sales ADD sealed_at timestamptz;

-- All three are NULL until the order changes. The event that made an order stores no lines, which
-- keeps a purchase cheap, so the first lines are kept here if they are ever replaced.
ALTER TABLE orders ADD version bigint, ADD first_skus text[] COLLATE "C", ADD first_quantities integer[];

CREATE FUNCTION keep_first_lines() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    new.first_skus := old.skus;
    new.first_quantities := old.quantities;
    RETURN new;
END $$;
CREATE TRIGGER keep_first_lines BEFORE UPDATE OF skus, quantities ON orders
FOR EACH ROW WHEN (old.first_skus IS NULL) EXECUTE FUNCTION keep_first_lines();

-- A buyer's held and confirmed units in a sale, less returns. Triggers keep it, so it is right
-- whichever release wrote the order.
CREATE TABLE buyer_totals (
    sale  text COLLATE "C",
    buyer text COLLATE "C",
    units bigint NOT NULL,
    PRIMARY KEY (sale, buyer)
) WITH (fillfactor = 90);

CREATE FUNCTION counted_units(
    status order_status, buyer text, sales text[], quantities integer[], returned integer[]
) RETURNS TABLE (sale text, units integer) LANGUAGE sql IMMUTABLE AS $$
    SELECT line.sale, line.quantity - coalesce(line.returned, 0)
    FROM (SELECT unnest(sales), unnest(quantities), unnest(returned)) line (sale, quantity, returned)
    WHERE line.sale IS NOT NULL AND buyer IS NOT NULL AND status IN ('held', 'confirmed')
$$;

-- In the order of the primary key, so that two commits do not deadlock.
CREATE FUNCTION add_to_totals(changes total_row[]) RETURNS void LANGUAGE plpgsql AS $$
BEGIN
    IF cardinality(changes) > 0 THEN
        INSERT INTO buyer_totals AS t
        SELECT sale COLLATE "C", buyer COLLATE "C", sum(units) FROM unnest(changes)
        GROUP BY 1, 2 HAVING sum(units) <> 0 ORDER BY 1, 2
        ON CONFLICT (sale, buyer) DO UPDATE SET units = t.units + excluded.units;
    END IF;
END $$;

CREATE FUNCTION follow_orders() RETURNS trigger LANGUAGE plpgsql AS $$
DECLARE
    changes total_row[] := '{}';
BEGIN
    IF TG_OP <> 'INSERT' THEN
        changes := ARRAY(
            SELECT (c.sale, buyer, -c.units)::total_row
            FROM before, counted_units(status, buyer, sales, quantities, returned) c
            WHERE sales IS NOT NULL);
    END IF;
    IF TG_OP <> 'DELETE' THEN
        changes := changes || ARRAY(
            SELECT (c.sale, buyer, c.units)::total_row
            FROM after, counted_units(status, buyer, sales, quantities, returned) c
            WHERE sales IS NOT NULL);
    END IF;
    PERFORM add_to_totals(changes);
    RETURN NULL;
END $$;
CREATE TRIGGER totals_on_insert AFTER INSERT ON orders REFERENCING NEW TABLE AS after
FOR EACH STATEMENT EXECUTE FUNCTION follow_orders();
CREATE TRIGGER totals_on_update AFTER UPDATE ON orders REFERENCING OLD TABLE AS before NEW TABLE AS after
FOR EACH STATEMENT EXECUTE FUNCTION follow_orders();
CREATE TRIGGER totals_on_delete AFTER DELETE ON orders REFERENCING OLD TABLE AS before
FOR EACH STATEMENT EXECUTE FUNCTION follow_orders();

-- The load. These are STABLE, so they all see the one snapshot of the statement that calls them.

CREATE TYPE sealed_sale_row AS (sale sale_row, sealed_at timestamptz);
CREATE TYPE versioned_order_row AS (fields order_row, version bigint);
CREATE TYPE order_width_row AS (id uuid, lines integer);
CREATE TYPE lapsed_row AS (sku text, buyer text, ids uuid[]);

CREATE FUNCTION read_skus(names text[]) RETURNS sku_row[] LANGUAGE plpgsql STABLE STRICT AS $$
BEGIN
    RETURN ARRAY(SELECT (sku, sale, segments, supplied)::sku_row FROM skus WHERE sku = ANY (names));
END $$;

CREATE FUNCTION read_stock(names text[]) RETURNS stock_row[] LANGUAGE plpgsql STABLE STRICT AS $$
BEGIN
    RETURN ARRAY(
        SELECT (sku, segment, stock, held, sold, version)::stock_row
        FROM stock WHERE sku = ANY (names) ORDER BY sku, segment);
END $$;

CREATE FUNCTION read_sales(names text[]) RETURNS sealed_sale_row[] LANGUAGE plpgsql STABLE STRICT AS $$
BEGIN
    RETURN ARRAY(
        SELECT ((sale, per_buyer_limit, starts_at, ends_at, paused, version), sealed_at)::sealed_sale_row
        FROM sales WHERE sale = ANY (names));
END $$;

-- The narrowest first, as far as max_lines go.
CREATE FUNCTION read_orders(
    ids uuid[], max_lines bigint, OUT orders versioned_order_row[], OUT too_wide order_width_row[]
) LANGUAGE plpgsql STABLE STRICT AS $$
BEGIN
    SELECT array_agg((fields, version)::versioned_order_row) FILTER (WHERE so_far <= max_lines),
           array_agg((id, lines)::order_width_row) FILTER (WHERE so_far > max_lines)
    INTO orders, too_wide
    FROM (
        SELECT *, sum(lines) OVER (ORDER BY lines ROWS UNBOUNDED PRECEDING) AS so_far
        FROM (
            SELECT id, cardinality(skus) AS lines, order_as_row(o) AS fields, coalesce(version, 0) AS version
            FROM orders o WHERE id = ANY (ids)
        ) found
    ) counted;
END $$;

CREATE FUNCTION read_keyed_orders(keys uuid[]) RETURNS versioned_order_row[]
LANGUAGE plpgsql STABLE STRICT AS $$
BEGIN
    RETURN ARRAY(
        SELECT (order_as_row(o), coalesce(version, 0))::versioned_order_row
        FROM orders o WHERE key = ANY (keys) AND key IS NOT NULL);
END $$;

CREATE FUNCTION read_receipts(keys uuid[]) RETURNS receipt_row[] LANGUAGE plpgsql STABLE STRICT AS $$
BEGIN
    RETURN ARRAY(SELECT (key, fingerprint)::receipt_row FROM receipts WHERE key = ANY (keys));
END $$;

CREATE FUNCTION read_totals(sales text[], buyers text[]) RETURNS total_row[]
LANGUAGE plpgsql STABLE STRICT AS $$
BEGIN
    RETURN ARRAY(
        SELECT (t.sale, t.buyer, t.units)::total_row
        FROM unnest(sales, buyers) asked (sale, buyer), LATERAL (
            SELECT * FROM buyer_totals WHERE sale = asked.sale AND buyer = asked.buyer OFFSET 0) t);
END $$;

CREATE FUNCTION any_lapsed(at timestamptz) RETURNS boolean LANGUAGE plpgsql STABLE STRICT AS $$
BEGIN
    RETURN (SELECT min(expires_at) FROM orders WHERE status = 'held' AND expires_at <= at) IS NOT NULL;
END $$;

-- Walks the holds that the sweeper has yet to reach. Planned for its values, which hashes the lists.
CREATE FUNCTION read_lapsed(sku_names text[], buyers text[], at timestamptz, most integer)
RETURNS lapsed_row[] LANGUAGE plpgsql STABLE STRICT SET plan_cache_mode = force_custom_plan AS $$
BEGIN
    RETURN ARRAY(
        WITH lines AS MATERIALIZED (
            SELECT * FROM (
                SELECT id, buyer, unnest(skus) AS sku FROM orders
                WHERE status = 'held' AND expires_at <= at ORDER BY expires_at
            ) lapsed WHERE sku = ANY (sku_names) OR buyer = ANY (buyers))
        SELECT (sku, NULL, (array_agg(id))[:most])::lapsed_row
        FROM lines WHERE sku = ANY (sku_names) GROUP BY sku
        UNION ALL
        SELECT (NULL, buyer, (array_agg(DISTINCT id))[:most])::lapsed_row
        FROM lines WHERE buyer = ANY (buyers) GROUP BY buyer);
END $$;

-- The commit. Any of these may raise, and then none of it is written. Rows carry the version that
-- was loaded, 0 if they are new, and get the commit's own.
--
-- Stock and orders are locked with SKIP LOCKED, so a row that somebody else holds fails the commit
-- at once, and does not keep the batch's other rows waiting.

-- Purchases share the advisory lock, so a change of rules waits for those in flight and stops the
-- rest. FOR SHARE on the sale would do the same, but writes to the row for every commit.
CREATE FUNCTION check_sales(sales_read sale_row[], rules_change boolean) RETURNS void
LANGUAGE plpgsql STRICT AS $$
BEGIN
    IF rules_change THEN
        PERFORM pg_advisory_xact_lock('sales'::regclass::oid::bigint);
    ELSE
        PERFORM pg_advisory_xact_lock_shared('sales'::regclass::oid::bigint);
    END IF;
    PERFORM fence(count(*) = cardinality(sales_read), 'a sale has changed')
    FROM unnest(sales_read) r JOIN sales s ON s.sale = r.sale AND s.version = r.version;
END $$;

-- Windows and holds were judged at loaded_at, which no version covers.
CREATE FUNCTION check_lease(loaded_at timestamptz, lease_ms bigint) RETURNS void
LANGUAGE plpgsql STRICT AS $$
BEGIN
    PERFORM fence(clock_timestamp() <= loaded_at + lease_ms * interval '1 ms', 'the lease is over');
END $$;

-- A batch may rest on its predecessor's result without sharing a row with it.
CREATE FUNCTION check_predecessor(its_sku text, its_segment smallint, its_version bigint) RETURNS void
LANGUAGE plpgsql STRICT AS $$
BEGIN
    PERFORM fence(count(*) = 1, 'the commit before did not land')
    FROM stock WHERE sku = its_sku AND segment = its_segment AND version = its_version;
END $$;

CREATE FUNCTION write_sales(changes sealed_sale_row[], new_version bigint) RETURNS void
LANGUAGE plpgsql STRICT AS $$
DECLARE
    written bigint;
BEGIN
    WITH r AS (SELECT (sale).*, sealed_at FROM unnest(changes)),
    made AS (
        INSERT INTO sales (sale, per_buyer_limit, starts_at, ends_at, paused, version, sealed_at)
        SELECT sale, per_buyer_limit, starts_at, ends_at, paused, new_version, sealed_at
        FROM r WHERE version = 0 RETURNING 1
    ), changed AS (
        UPDATE sales s SET
            per_buyer_limit = r.per_buyer_limit, starts_at = r.starts_at, ends_at = r.ends_at,
            paused = r.paused, version = new_version, sealed_at = r.sealed_at,
            limit_since = CASE WHEN s.per_buyer_limit = r.per_buyer_limit
                               THEN s.limit_since ELSE clock_timestamp() END
        FROM r WHERE s.sale = r.sale AND s.version = r.version RETURNING 1
    )
    SELECT (SELECT count(*) FROM made) + (SELECT count(*) FROM changed) INTO written;
    PERFORM fence(written = cardinality(changes), 'a sale has changed');
END $$;

-- A SKU's row has no version: whoever changes it also writes all of its stock rows.
CREATE FUNCTION write_skus(changes sku_row[]) RETURNS void LANGUAGE plpgsql STRICT AS $$
BEGIN
    INSERT INTO skus (sku, sale, segments, supplied) SELECT * FROM unnest(changes)
    ON CONFLICT (sku) DO UPDATE SET
        sale = excluded.sale, segments = excluded.segments, supplied = excluded.supplied;
END $$;

CREATE FUNCTION insert_stock(rows stock_row[], new_version bigint) RETURNS void
LANGUAGE plpgsql STRICT AS $$
BEGIN
    INSERT INTO stock (sku, segment, stock, held, sold, version)
    SELECT sku, segment, stock, held, sold, new_version FROM unnest(rows);
END $$;

CREATE FUNCTION update_stock(changes stock_row[], new_version bigint) RETURNS void
LANGUAGE plpgsql STRICT AS $$
DECLARE
    written bigint;
BEGIN
    UPDATE stock s SET stock = r.stock, held = r.held, sold = r.sold, version = new_version
    FROM unnest(changes) r
    WHERE s.ctid = (
        SELECT ctid FROM stock WHERE sku = r.sku AND segment = r.segment AND version = r.version
        FOR NO KEY UPDATE SKIP LOCKED);
    GET DIAGNOSTICS written = ROW_COUNT;
    PERFORM fence(written = cardinality(changes), 'stock has changed');
END $$;

CREATE FUNCTION insert_orders(rows order_row[], index_rows order_index_row[]) RETURNS void
LANGUAGE plpgsql STRICT AS $$
BEGIN
    INSERT INTO orders (
        id, created_at, confirmed_at, expires_at, status, hold_seconds, key, reacquired, buyer,
        reference, skus, quantities, returned, sales
    ) SELECT * FROM unnest(rows);
    INSERT INTO order_index (kind, name, last_id, ids)
    SELECT kind, name, ids[cardinality(ids)], ids FROM unnest(index_rows);
END $$;

CREATE TYPE order_change_row AS (
    id uuid, version bigint, status order_status, confirmed_at timestamptz, expires_at timestamptz,
    reacquired boolean, returned integer[]
);

CREATE FUNCTION update_orders(changes order_change_row[], new_version bigint) RETURNS void
LANGUAGE plpgsql STRICT AS $$
DECLARE
    written bigint;
BEGIN
    UPDATE orders o SET
        status = r.status, confirmed_at = r.confirmed_at, expires_at = r.expires_at,
        reacquired = r.reacquired, returned = r.returned, version = new_version
    FROM unnest(changes) r
    WHERE o.ctid = (
        SELECT ctid FROM orders WHERE id = r.id AND coalesce(version, 0) = r.version
        FOR NO KEY UPDATE SKIP LOCKED);
    GET DIAGNOSTICS written = ROW_COUNT;
    PERFORM fence(written = cardinality(changes), 'an order has changed');
END $$;

CREATE FUNCTION insert_adjustments(rows adjustment_row[], made_at timestamptz) RETURNS void
LANGUAGE plpgsql STRICT AS $$
BEGIN
    INSERT INTO adjustments (sku, delta, reason, at) SELECT sku, delta, reason, made_at FROM unnest(rows);
END $$;

CREATE FUNCTION insert_receipts(rows receipt_row[]) RETURNS void LANGUAGE plpgsql STRICT AS $$
BEGIN
    INSERT INTO receipts (key, fingerprint) SELECT * FROM unnest(rows);
END $$;

CREATE FUNCTION insert_events(
    new_kinds event_kind[], new_order_ids uuid[], new_details jsonb[], made_at timestamptz
) RETURNS void LANGUAGE plpgsql STRICT AS $$
BEGIN
    INSERT INTO events (at, size, kinds, order_ids, details)
    VALUES (made_at, cardinality(new_kinds), new_kinds, new_order_ids, new_details);
END $$;
