-- A load and a commit are each one statement, which calls a small function for each table. They are
-- STRICT, so a table that a batch leaves alone is passed NULL and costs nothing.
--
-- load_batch and commit_batch stay for instances of the first release, which may still be running. So
-- do its `_row` types, and a table that has gained columns travels in a `_record` type instead.

CREATE TYPE sale_record AS (
    sale text, version bigint, sealed_at timestamptz, per_buyer_limit bigint, per_order_limit bigint,
    presale_starts_at timestamptz, starts_at timestamptz, ends_at timestamptz, paused boolean,
    archived boolean, waitlist waitlist_rules, waitlist_state waitlist_state
);
CREATE TYPE stock_record AS (
    sku text, segment smallint, stock bigint, held bigint, sold bigint, allocated bigint, shortfall bigint,
    version bigint
);
CREATE TYPE stock_columns AS (
    skus text[], stock bigint[], held bigint[], sold bigint[], allocated bigint[], shortfall bigint[],
    versions bigint[]
);
CREATE TYPE order_record AS (
    id uuid, created_at timestamptz, confirmed_at timestamptz, expires_at timestamptz,
    status order_status, hold_seconds integer, key uuid, reacquired boolean, buyer text,
    reference text, skus text[], quantities integer[], returned integer[], sales text[],
    version bigint, presale boolean, allocation text, counts_as integer[], amended_at timestamptz,
    first_skus text[], first_quantities integer[], entry_id uuid
);
CREATE TYPE adjustment_record AS (sku text, delta bigint, deferred bigint, reason text, actor text);
CREATE TYPE terms_row AS (
    sku text, parts text[], quantities integer[], capped boolean, counts_as integer, archived boolean,
    shown_in text[]
);
CREATE TYPE allocation_row AS (
    allocation text, created_at timestamptz, released_at timestamptz, version bigint, skus text[],
    quantities bigint[], remaining bigint[]
);
-- From `amended_at` on, it is NULL unless the order has been amended.
CREATE TYPE order_change_row AS (
    id uuid, version bigint, status order_status, confirmed_at timestamptz, expires_at timestamptz,
    reacquired boolean, returned integer[], amended_at timestamptz, skus text[], quantities integer[],
    sales text[], counts_as integer[]
);
CREATE TYPE order_width_row AS (id uuid, key uuid, lines integer);
CREATE TYPE lapsed_row AS (sku text, sale text, buyer text, ids uuid[]);

CREATE FUNCTION order_as_record(o orders) RETURNS order_record LANGUAGE sql IMMUTABLE AS $$
    SELECT ROW(
        o.id, o.created_at, o.confirmed_at, o.expires_at, o.status, o.hold_seconds, o.key,
        o.reacquired, o.buyer, o.reference, o.skus, o.quantities, o.returned, o.sales, o.version,
        o.presale, o.allocation, o.counts_as, o.amended_at, o.first_skus, o.first_quantities, o.entry_id
    )::order_record
$$;

CREATE FUNCTION sale_as_record(s sales) RETURNS sale_record LANGUAGE sql IMMUTABLE AS $$
    SELECT ROW(
        s.sale, s.version, s.sealed_at, s.per_buyer_limit, s.per_order_limit, s.presale_starts_at,
        s.starts_at, s.ends_at, s.paused, s.archived, s.waitlist, s.waitlist_state
    )::sale_record
$$;

CREATE FUNCTION terms_as_row(t sku_terms) RETURNS terms_row LANGUAGE sql IMMUTABLE AS $$
    SELECT ROW(t.sku, t.parts, t.quantities, t.capped, t.counts_as, t.archived, t.shown_in)::terms_row
$$;

CREATE FUNCTION allocation_as_row(a allocations) RETURNS allocation_row LANGUAGE sql IMMUTABLE AS $$
    SELECT ROW(
        a.allocation, a.created_at, a.released_at, a.version, a.skus, a.quantities, a.remaining
    )::allocation_row
$$;

-- The load. These are STABLE, so they all see the one snapshot of the statement that calls them.

CREATE FUNCTION read_skus(names text[]) RETURNS sku_row[] LANGUAGE plpgsql STABLE STRICT AS $$
BEGIN
    RETURN ARRAY(SELECT (sku, sale, segments, supplied)::sku_row FROM skus WHERE sku = ANY (names));
END $$;

CREATE FUNCTION read_terms(names text[]) RETURNS terms_row[] LANGUAGE plpgsql STABLE STRICT AS $$
BEGIN
    RETURN ARRAY(SELECT terms_as_row(t) FROM sku_terms t WHERE sku = ANY (names));
END $$;

-- By column: Postgres keeps a buffer for each field of each record that it sends, and a wide order
-- reads over 100,000 segments.
CREATE FUNCTION read_stock(names text[]) RETURNS stock_columns LANGUAGE plpgsql STABLE STRICT AS $$
BEGIN
    RETURN (
        SELECT (array_agg(sku), array_agg(stock), array_agg(held), array_agg(sold), array_agg(allocated),
                array_agg(shortfall), array_agg(version))::stock_columns
        FROM (SELECT * FROM stock WHERE sku = ANY (names) ORDER BY sku, segment) segments
        HAVING count(*) > 0);
END $$;

-- Those that were asked for, and those of the SKUs and of their bundles. NULL if there are none.
CREATE FUNCTION sales_to_read(names text[], skus sku_row[], terms terms_row[]) RETURNS text[]
LANGUAGE plpgsql IMMUTABLE AS $$
DECLARE
    sku sku_row;
    its_terms terms_row;
BEGIN
    FOREACH sku IN ARRAY coalesce(skus, '{}') LOOP
        names := names || sku.sale;
    END LOOP;
    FOREACH its_terms IN ARRAY coalesce(terms, '{}') LOOP
        names := names || its_terms.shown_in;
    END LOOP;
    RETURN nullif(array_remove(names, NULL), '{}');
END $$;

CREATE FUNCTION read_sales(names text[]) RETURNS sale_record[] LANGUAGE plpgsql STABLE STRICT AS $$
BEGIN
    RETURN ARRAY(SELECT sale_as_record(s) FROM sales s WHERE sale = ANY (names));
END $$;

CREATE FUNCTION read_allocations(names text[]) RETURNS allocation_row[]
LANGUAGE plpgsql STABLE STRICT AS $$
BEGIN
    RETURN ARRAY(SELECT allocation_as_row(a) FROM allocations a WHERE allocation = ANY (names));
END $$;

-- The narrowest first, as far as max_lines go.
CREATE FUNCTION read_orders(
    ids uuid[], max_lines bigint, OUT orders order_record[], OUT too_wide order_width_row[]
) LANGUAGE plpgsql STABLE STRICT AS $$
BEGIN
    SELECT array_agg(fields) FILTER (WHERE so_far <= max_lines),
           array_agg((id, key, lines)::order_width_row) FILTER (WHERE so_far > max_lines)
    INTO orders, too_wide
    FROM (
        SELECT *, sum(lines) OVER (ORDER BY lines ROWS UNBOUNDED PRECEDING) AS so_far
        FROM (
            SELECT id, key, cardinality(skus) + coalesce(cardinality(first_skus), 0) AS lines,
                   order_as_record(o) AS fields
            FROM orders o WHERE id = ANY (ids)
        ) found
    ) counted;
END $$;

CREATE FUNCTION ids_of_keys(keys uuid[]) RETURNS uuid[] LANGUAGE plpgsql STABLE STRICT AS $$
BEGIN
    RETURN (SELECT array_agg(id) FROM orders WHERE key = ANY (keys) AND key IS NOT NULL);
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
CREATE FUNCTION read_lapsed(sku_names text[], sale_names text[], buyers text[], at timestamptz, most integer)
RETURNS lapsed_row[] LANGUAGE plpgsql STABLE STRICT SET plan_cache_mode = force_custom_plan AS $$
DECLARE
    bundles text[] := ARRAY(SELECT sku FROM sku_terms WHERE parts && sku_names);
BEGIN
    RETURN ARRAY(
        WITH lines AS MATERIALIZED (
            SELECT * FROM (
                SELECT id, buyer, unnest(skus) AS sku, unnest(sales) AS sale FROM orders
                WHERE status = 'held' AND expires_at <= at ORDER BY expires_at
            ) lapsed WHERE sku = ANY (sku_names || bundles) OR buyer = ANY (buyers))
        SELECT (reached, NULL, NULL, (array_agg(id))[:most])::lapsed_row
        FROM (SELECT id, unnest(lines.sku || parts) AS reached FROM lines LEFT JOIN sku_terms USING (sku)) l
        WHERE reached = ANY (sku_names) GROUP BY reached
        UNION ALL
        SELECT (NULL, sale, buyer, (array_agg(DISTINCT id))[:most])::lapsed_row
        FROM lines JOIN unnest(sale_names, buyers) asked (sale, buyer) USING (sale, buyer)
        GROUP BY sale, buyer);
END $$;

-- The sweeper's two reads. Holds lapse in crowds that the statistics have not seen, and without these
-- settings each read would fetch and sort the whole crowd.

CREATE FUNCTION overdue_after(after timestamptz, most bigint) RETURNS TABLE (id uuid, expires_at timestamptz)
LANGUAGE sql STABLE SET enable_seqscan = off SET enable_bitmapscan = off AS $$
    SELECT id, expires_at FROM orders WHERE status = 'held' AND expires_at > after AND expires_at <= now()
    ORDER BY expires_at FETCH FIRST most ROWS WITH TIES
$$;

CREATE FUNCTION overdue_ends(most bigint) RETURNS TABLE (id uuid, expires_at timestamptz)
LANGUAGE sql STABLE SET enable_seqscan = off SET enable_bitmapscan = off AS $$
    WITH overdue AS NOT MATERIALIZED (
        SELECT id, expires_at FROM orders WHERE status = 'held' AND expires_at <= now())
    (SELECT * FROM overdue ORDER BY expires_at LIMIT 1)
    UNION (SELECT * FROM overdue ORDER BY expires_at DESC LIMIT most)
$$;

-- The commit. Any of these may raise, and then none of it is written. Rows carry the version that
-- was loaded, 0 if they are new, and get the commit's own.
--
-- Stock and orders are locked with SKIP LOCKED, so a row that somebody else holds fails the commit
-- at once, and does not keep the batch's other rows waiting.

-- Purchases share the advisory lock, so a change of rules waits for those in flight and stops the
-- rest. FOR SHARE on the sale would do the same, but writes to the row for every commit.
-- Of a sale that comes with no version, only the rules must be as they were.
CREATE FUNCTION check_sales(sales_read sale_record[], rules_change boolean) RETURNS void
LANGUAGE plpgsql STRICT AS $$
BEGIN
    IF rules_change THEN
        PERFORM pg_advisory_xact_lock('sales'::regclass::oid::bigint);
    ELSE
        PERFORM pg_advisory_xact_lock_shared('sales'::regclass::oid::bigint);
    END IF;
    PERFORM fence(count(*) = cardinality(sales_read), 'a sale has changed')
    FROM unnest(sales_read) r JOIN sales s ON s.sale = r.sale
    WHERE s.version = r.version OR r.version = 0 AND s.sealed_at IS NOT DISTINCT FROM r.sealed_at;
END $$;

-- Windows and holds were judged at loaded_at, which no version covers.
CREATE FUNCTION check_lease(loaded_at timestamptz, lease_ms bigint) RETURNS void LANGUAGE sql AS $$
    SELECT fence(clock_timestamp() <= loaded_at + lease_ms * interval '1 ms', 'the lease is over')
$$;

-- A batch may rest on its predecessor's result without sharing a row with it.
CREATE FUNCTION check_predecessor(its_sku text, its_segment smallint, its_version bigint) RETURNS void
LANGUAGE plpgsql STRICT AS $$
BEGIN
    PERFORM fence(count(*) = 1, 'the commit before did not land')
    FROM stock WHERE sku = its_sku AND segment = its_segment AND version = its_version;
END $$;

CREATE FUNCTION write_sales(changes sale_record[], new_version bigint) RETURNS void
LANGUAGE plpgsql STRICT AS $$
DECLARE
    written bigint;
BEGIN
    WITH made AS (
        INSERT INTO sales (
            sale, version, sealed_at, per_buyer_limit, per_order_limit, presale_starts_at, starts_at,
            ends_at, paused, archived, waitlist, waitlist_state)
        SELECT sale, new_version, sealed_at, per_buyer_limit, per_order_limit, presale_starts_at,
               starts_at, ends_at, paused, archived, waitlist, waitlist_state
        FROM unnest(changes) WHERE version = 0 RETURNING 1
    ), changed AS (
        UPDATE sales s SET
            version = new_version, sealed_at = r.sealed_at, per_buyer_limit = r.per_buyer_limit,
            per_order_limit = r.per_order_limit, presale_starts_at = r.presale_starts_at,
            starts_at = r.starts_at, ends_at = r.ends_at, paused = r.paused, archived = r.archived,
            waitlist = r.waitlist, waitlist_state = r.waitlist_state,
            limit_since = CASE WHEN s.per_buyer_limit = r.per_buyer_limit
                               THEN s.limit_since ELSE clock_timestamp() END,
            rules_since = CASE WHEN s.sealed_at = r.sealed_at THEN s.rules_since ELSE clock_timestamp() END
        FROM unnest(changes) r WHERE s.sale = r.sale AND s.version = r.version RETURNING 1
    )
    SELECT (SELECT count(*) FROM made) + (SELECT count(*) FROM changed) INTO written;
    PERFORM fence(written = cardinality(changes), 'a sale has changed');
END $$;

CREATE FUNCTION write_allocations(changes allocation_row[], new_version bigint) RETURNS void
LANGUAGE plpgsql STRICT AS $$
DECLARE
    written bigint;
BEGIN
    WITH made AS (
        INSERT INTO allocations (allocation, created_at, released_at, version, skus, quantities, remaining)
        SELECT allocation, created_at, released_at, new_version, skus, quantities, remaining
        FROM unnest(changes) WHERE version = 0 RETURNING 1
    ), changed AS (
        UPDATE allocations a SET
            released_at = r.released_at, version = new_version, quantities = r.quantities,
            remaining = r.remaining
        FROM unnest(changes) r WHERE a.allocation = r.allocation AND a.version = r.version RETURNING 1
    )
    SELECT (SELECT count(*) FROM made) + (SELECT count(*) FROM changed) INTO written;
    PERFORM fence(written = cardinality(changes), 'an allocation has changed');
END $$;

-- A SKU's row has no version: whoever changes it also writes all of its stock rows.
CREATE FUNCTION write_skus(changes sku_row[], terms terms_row[]) RETURNS void
LANGUAGE plpgsql STRICT AS $$
BEGIN
    INSERT INTO skus (sku, sale, segments, supplied) SELECT * FROM unnest(changes)
    ON CONFLICT (sku) DO UPDATE SET
        sale = excluded.sale, segments = excluded.segments, supplied = excluded.supplied;
    DELETE FROM sku_terms WHERE sku = ANY (ARRAY(SELECT sku FROM unnest(changes)));
    -- Only a rival that made the same SKU conflicts, and then the stock rows fence this commit.
    INSERT INTO sku_terms (sku, parts, quantities, capped, counts_as, archived, shown_in)
    SELECT * FROM unnest(terms) ON CONFLICT DO NOTHING;
END $$;

CREATE FUNCTION insert_stock(rows stock_record[], new_version bigint) RETURNS void
LANGUAGE plpgsql STRICT AS $$
BEGIN
    INSERT INTO stock (sku, segment, stock, held, sold, allocated, shortfall, version)
    SELECT sku, segment, stock, held, sold, allocated, shortfall, new_version FROM unnest(rows);
END $$;

CREATE FUNCTION update_stock(changes stock_record[], new_version bigint) RETURNS void
LANGUAGE plpgsql STRICT AS $$
DECLARE
    written bigint;
BEGIN
    UPDATE stock s SET
        stock = r.stock, held = r.held, sold = r.sold, allocated = r.allocated, shortfall = r.shortfall,
        version = new_version
    FROM unnest(changes) r
    WHERE s.ctid = (
        SELECT ctid FROM stock WHERE sku = r.sku AND segment = r.segment AND version = r.version
        FOR NO KEY UPDATE SKIP LOCKED);
    GET DIAGNOSTICS written = ROW_COUNT;
    -- A PERFORM is a query of its own, and nearly every commit comes here.
    IF written <> cardinality(changes) THEN
        PERFORM fence(false, 'stock has changed');
    END IF;
END $$;

CREATE FUNCTION insert_orders(rows order_record[], index_rows order_index_row[]) RETURNS void
LANGUAGE plpgsql STRICT AS $$
BEGIN
    INSERT INTO orders (
        id, created_at, confirmed_at, expires_at, status, hold_seconds, key, reacquired, buyer,
        reference, skus, quantities, returned, sales, version, presale, allocation, counts_as,
        amended_at, first_skus, first_quantities, entry_id
    ) SELECT * FROM unnest(rows);
    INSERT INTO order_index (kind, name, last_id, ids)
    SELECT kind, name, ids[cardinality(ids)], ids FROM unnest(index_rows);
END $$;

CREATE FUNCTION update_orders(changes order_change_row[], new_version bigint) RETURNS void
LANGUAGE plpgsql STRICT AS $$
DECLARE
    written bigint;
BEGIN
    UPDATE orders o SET
        status = r.status, confirmed_at = r.confirmed_at, expires_at = r.expires_at,
        reacquired = r.reacquired, returned = r.returned, version = new_version,
        lapsed_at = CASE o.status WHEN 'expired' THEN o.expires_at ELSE o.lapsed_at END,
        amended_at = r.amended_at, skus = coalesce(r.skus, o.skus),
        quantities = coalesce(r.quantities, o.quantities),
        sales = CASE WHEN r.skus IS NULL THEN o.sales ELSE r.sales END,
        counts_as = CASE WHEN r.skus IS NULL THEN o.counts_as ELSE r.counts_as END,
        first_skus = CASE WHEN r.skus IS NOT NULL THEN coalesce(o.first_skus, o.skus) END,
        first_quantities = CASE WHEN r.skus IS NOT NULL THEN coalesce(o.first_quantities, o.quantities) END
    FROM unnest(changes) r
    WHERE o.ctid = (
        SELECT ctid FROM orders WHERE id = r.id AND coalesce(version, 0) = r.version
        FOR NO KEY UPDATE SKIP LOCKED);
    GET DIAGNOSTICS written = ROW_COUNT;
    PERFORM fence(written = cardinality(changes), 'an order has changed');
END $$;

CREATE FUNCTION index_amended(index_rows order_index_row[]) RETURNS void LANGUAGE plpgsql STRICT AS $$
BEGIN
    INSERT INTO amended_index (kind, name, id)
    SELECT kind, name, unnest(ids) FROM unnest(index_rows) ON CONFLICT DO NOTHING;
END $$;

CREATE FUNCTION insert_adjustments(rows adjustment_record[], made_at timestamptz) RETURNS void
LANGUAGE plpgsql STRICT AS $$
BEGIN
    INSERT INTO adjustments (sku, delta, deferred, reason, actor, at) SELECT *, made_at FROM unnest(rows);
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
