-- `orders`: a versioned row each. `order_index` and `amended_index` find them by SKU and by sale.
-- The statement of a search is put together in order_search.rs.

CREATE FUNCTION ids_of_keys(keys uuid[]) RETURNS uuid[] LANGUAGE plpgsql STABLE STRICT AS $$
BEGIN
    RETURN (SELECT array_agg(id) FROM orders WHERE key = ANY (keys) AND key IS NOT NULL);
END $$;

-- The narrowest first, as far as max_lines go. Of the rest it gives only the id, the key and the width.
CREATE FUNCTION read_orders(
    ids uuid[], max_lines bigint,
    OUT order_rows orders[], OUT wide_ids uuid[], OUT wide_keys uuid[], OUT wide_lines integer[]
) LANGUAGE plpgsql STABLE STRICT AS $$
BEGIN
    SELECT array_agg(o) FILTER (WHERE fits), array_agg(id) FILTER (WHERE NOT fits),
           array_agg(key) FILTER (WHERE NOT fits), array_agg(lines) FILTER (WHERE NOT fits)
    INTO order_rows, wide_ids, wide_keys, wide_lines
    FROM (
        SELECT *, sum(lines) OVER (ORDER BY lines ROWS UNBOUNDED PRECEDING) <= max_lines AS fits
        FROM (
            SELECT o, id, key, cardinality(skus) + coalesce(cardinality(first_skus), 0) AS lines
            FROM orders o WHERE id = ANY (ids)
        ) asked
    ) counted;
END $$;

CREATE FUNCTION insert_orders(rows orders[], index_rows order_index[]) RETURNS void
LANGUAGE plpgsql STRICT AS $$
BEGIN
    INSERT INTO orders SELECT * FROM unnest(rows);
    INSERT INTO order_index SELECT * FROM unnest(index_rows);
END $$;

-- An order that was never amended comes without its lines. One that somebody else has locked fails
-- the commit at once, and keeps no other row waiting.
CREATE FUNCTION update_orders(changes orders[], new_version bigint) RETURNS void
LANGUAGE plpgsql STRICT AS $$
DECLARE
    written bigint;
BEGIN
    UPDATE orders o SET
        version = new_version, status = r.status, confirmed_at = r.confirmed_at, expires_at = r.expires_at,
        lapsed_at = r.lapsed_at, reacquired = r.reacquired, returned = r.returned, in_payment = r.in_payment,
        buyer = r.buyer, past_buyers = r.past_buyers, reference = r.reference, exchanged = r.exchanged,
        erased = r.erased, amended_at = r.amended_at, first_skus = r.first_skus, first_quantities = r.first_quantities,
        skus = CASE r.skus WHEN '{}' THEN o.skus ELSE r.skus END,
        quantities = CASE r.skus WHEN '{}' THEN o.quantities ELSE r.quantities END,
        sales = CASE r.skus WHEN '{}' THEN o.sales ELSE r.sales END,
        counts_as = CASE r.skus WHEN '{}' THEN o.counts_as ELSE r.counts_as END
    FROM unnest(changes) r
    WHERE o.ctid = (
        SELECT ctid FROM orders WHERE id = r.id AND version IS NOT DISTINCT FROM r.version
        FOR NO KEY UPDATE SKIP LOCKED);
    GET DIAGNOSTICS written = ROW_COUNT;
    PERFORM fence(written = cardinality(changes), 'an order has changed');
END $$;

CREATE FUNCTION index_amended(index_rows order_index[]) RETURNS void LANGUAGE plpgsql STRICT AS $$
BEGIN
    INSERT INTO amended_index (kind, name, id)
    SELECT kind, name, unnest(ids) FROM unnest(index_rows) ON CONFLICT DO NOTHING;
END $$;

-- Buyers are indexed by week first, so a lookup asks each of these.
CREATE FUNCTION order_weeks() RETURNS timestamptz[] LANGUAGE plpgsql STABLE SET enable_seqscan = off AS $$
BEGIN
    RETURN ARRAY(
        WITH RECURSIVE weeks (week) AS (
            SELECT min(order_week(created_at)) FROM orders WHERE buyer IS NOT NULL
            UNION ALL
            SELECT (SELECT min(order_week(created_at)) FROM orders
                    WHERE buyer IS NOT NULL AND order_week(created_at) > week)
            FROM weeks WHERE week IS NOT NULL)
        SELECT week FROM weeks WHERE week IS NOT NULL);
END $$;

-- The orders that a buyer has passed on.
CREATE FUNCTION passed_on_by(who text) RETURNS uuid[] LANGUAGE sql STABLE SET enable_bitmapscan = on AS $$
    SELECT ARRAY(
        SELECT id FROM orders WHERE past_buyers IS NOT NULL AND past_buyers @> ARRAY[who] AND buyer IS DISTINCT FROM who)
$$;

-- Some of the orders that a buyer has or had, which nobody has locked, and whether there are others. The
-- statement's own locks are gone at once, as its commit waits for no disk.
CREATE FUNCTION unlocked_orders(who text, most integer, max_lines bigint, OUT order_rows orders[], OUT has_more boolean)
LANGUAGE plpgsql SET enable_seqscan = off SET enable_bitmapscan = off AS $$
DECLARE
    weeks timestamptz[] := order_weeks();
    passed_on uuid[] := passed_on_by(who);
    ids uuid[] := ARRAY(
        SELECT id FROM orders WHERE order_week(created_at) = ANY (weeks) AND buyer = who
        LIMIT most FOR NO KEY UPDATE SKIP LOCKED);
BEGIN
    PERFORM set_config('synchronous_commit', 'off', true);
    ids := ids || ARRAY(
        SELECT id FROM orders WHERE id = ANY (passed_on) LIMIT most - cardinality(ids) FOR NO KEY UPDATE SKIP LOCKED);
    SELECT coalesce(r.order_rows, '{}') INTO order_rows FROM read_orders(ids, max_lines) r;
    has_more := cardinality(order_rows) = most OR EXISTS (
        SELECT FROM orders WHERE order_week(created_at) = ANY (weeks) AND buyer = who
        UNION ALL SELECT FROM unnest(passed_on)
        OFFSET cardinality(order_rows));
END $$;

-- Holds whose time is up.

CREATE FUNCTION any_lapsed(at timestamptz) RETURNS boolean LANGUAGE plpgsql STABLE STRICT AS $$
BEGIN
    RETURN (SELECT min(expires_at) FROM orders WHERE status = 'held' AND expires_at <= at) IS NOT NULL;
END $$;

-- For each SKU, and for each buyer in a sale, the holds that the sweeper has yet to reach. It is
-- planned for its values, which hashes the lists.
CREATE FUNCTION read_lapsed(sku_names text[], sale_names text[], buyers text[], at timestamptz, most integer)
RETURNS jsonb LANGUAGE plpgsql STABLE STRICT SET plan_cache_mode = force_custom_plan AS $$
DECLARE
    bundles text[] := ARRAY(SELECT sku FROM skus WHERE parts <> '{}' AND parts && sku_names);
BEGIN
    RETURN (
        WITH lines AS MATERIALIZED (
            SELECT * FROM (
                SELECT id, buyer, unnest(skus) AS sku, unnest(sales) AS sale FROM orders
                WHERE status = 'held' AND expires_at <= at ORDER BY expires_at
            ) lapsed WHERE sku = ANY (sku_names || bundles) OR buyer = ANY (buyers)
        ), reached AS (
            SELECT id, unnest(lines.sku || k.parts) AS sku
            FROM lines LEFT JOIN skus k ON k.sku = lines.sku AND k.parts <> '{}'
        )
        SELECT jsonb_agg(holds) FROM (
            SELECT jsonb_build_object('sku', sku, 'ids', (array_agg(id))[:most])
            FROM reached WHERE sku = ANY (sku_names) GROUP BY sku
            UNION ALL
            SELECT jsonb_build_object('sale', sale, 'buyer', buyer, 'ids', (array_agg(DISTINCT id))[:most])
            FROM lines JOIN unnest(sale_names, buyers) asked (sale, buyer) USING (sale, buyer)
            GROUP BY sale, buyer
        ) each_resource (holds));
END $$;

-- The sweeper's two reads. Holds lapse in crowds that the statistics have not seen, and without these
-- settings each read would fetch and sort the whole crowd.

CREATE FUNCTION overdue_after(after timestamptz, at timestamptz, most bigint)
RETURNS TABLE (id uuid, expires_at timestamptz)
LANGUAGE sql STABLE SET enable_seqscan = off SET enable_bitmapscan = off AS $$
    SELECT id, expires_at FROM orders WHERE status = 'held' AND expires_at > after AND expires_at <= at
    ORDER BY expires_at FETCH FIRST most ROWS WITH TIES
$$;

CREATE FUNCTION overdue_ends(at timestamptz, most bigint) RETURNS TABLE (id uuid, expires_at timestamptz)
LANGUAGE sql STABLE SET enable_seqscan = off SET enable_bitmapscan = off AS $$
    WITH overdue AS NOT MATERIALIZED (
        SELECT id, expires_at FROM orders WHERE status = 'held' AND expires_at <= at)
    (SELECT * FROM overdue ORDER BY expires_at LIMIT 1)
    UNION (SELECT * FROM overdue ORDER BY expires_at DESC LIMIT most)
$$;

-- Holds are few beside the rest, whatever the statistics say.
CREATE FUNCTION holds_in(sale_names text[], most bigint) RETURNS SETOF uuid
LANGUAGE sql STABLE SET enable_seqscan = off AS $$
    SELECT id FROM orders WHERE status = 'held' AND sales && sale_names ORDER BY expires_at LIMIT most
$$;

-- name: holds_in
SELECT * FROM holds_in($sales, $limit)

-- name: one
SELECT o FROM orders o WHERE id = $id

-- name: overdue_after
SELECT * FROM overdue_after($after, books_now(), $count)

-- name: overdue_ends
SELECT * FROM overdue_ends(books_now(), $count) ORDER BY expires_at
