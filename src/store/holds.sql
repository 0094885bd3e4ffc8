-- Finding holds among the orders: those whose time is up, and those of a cancelled sale. No open hold
-- expires before `floor`: see floor.rs.

CREATE FUNCTION any_lapsed(floor timestamptz, at timestamptz) RETURNS boolean LANGUAGE plpgsql STABLE STRICT AS $$
BEGIN
    RETURN (SELECT true FROM orders WHERE status = 'held' AND expires_at BETWEEN floor AND at
            ORDER BY expires_at LIMIT 1) IS NOT NULL;
END $$;

-- For each SKU, and for each buyer in a sale, the holds that the sweeper has yet to reach. It is
-- planned for its values, which hashes the lists.
CREATE FUNCTION read_lapsed(
    sku_names text[], sale_names text[], buyers text[], floor timestamptz, at timestamptz, most integer
) RETURNS jsonb LANGUAGE plpgsql STABLE STRICT SET plan_cache_mode = force_custom_plan AS $$
DECLARE
    bundles text[] := ARRAY(SELECT sku FROM skus WHERE parts <> '{}' AND parts && sku_names);
BEGIN
    RETURN (
        WITH lines AS MATERIALIZED (
            SELECT * FROM (
                SELECT id, buyer, unnest(skus) AS sku, unnest(sales) AS sale FROM orders
                WHERE status = 'held' AND expires_at BETWEEN floor AND at ORDER BY expires_at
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

-- The sweeper's reads. Holds lapse in crowds that the statistics have not seen, and without these
-- settings each read would fetch and sort the whole crowd.

CREATE FUNCTION overdue_after(after timestamptz, at timestamptz, most bigint)
RETURNS TABLE (id uuid, expires_at timestamptz)
LANGUAGE sql STABLE SET enable_seqscan = off SET enable_bitmapscan = off AS $$
    SELECT id, expires_at FROM orders WHERE status = 'held' AND expires_at > after AND expires_at <= at
    ORDER BY expires_at FETCH FIRST most ROWS WITH TIES
$$;

-- `passed` is how many entries of the index it has read to find it. It has seen every commit that began
-- before `seen_until`.
CREATE FUNCTION first_overdue(
    floor timestamptz, OUT seen_until timestamptz, OUT expired_at timestamptz, OUT passed bigint
) LANGUAGE plpgsql SET enable_seqscan = off SET enable_bitmapscan = off AS $$
DECLARE
    earlier bigint := pg_stat_get_xact_tuples_returned('holds_by_expiry'::regclass);
    at timestamptz := books_now();
BEGIN
    seen_until := least(at, (
        SELECT min(xact_start) FROM pg_stat_get_activity(NULL)
        WHERE backend_xid IS NOT NULL AND datid = (SELECT oid FROM pg_database WHERE datname = current_database())));
    expired_at := (SELECT expires_at FROM orders WHERE status = 'held' AND expires_at BETWEEN floor AND at
                   ORDER BY expires_at LIMIT 1);
    passed := pg_stat_get_xact_tuples_returned('holds_by_expiry'::regclass) - earlier;
END $$;

CREATE FUNCTION last_overdue(floor timestamptz, at timestamptz, most bigint) RETURNS SETOF uuid
LANGUAGE sql STABLE SET enable_seqscan = off SET enable_bitmapscan = off AS $$
    SELECT id FROM orders WHERE status = 'held' AND expires_at BETWEEN floor AND at ORDER BY expires_at DESC LIMIT most
$$;

-- Holds are few beside the rest, whatever the statistics say.
CREATE FUNCTION holds_in(sale_names text[], most bigint) RETURNS SETOF uuid
LANGUAGE sql STABLE SET enable_seqscan = off AS $$
    SELECT id FROM orders WHERE status = 'held' AND sales && sale_names ORDER BY expires_at LIMIT most
$$;

-- name: holds_in
SELECT * FROM holds_in($sales, $limit)

-- name: overdue_after
SELECT * FROM overdue_after($after, books_now(), $count)

-- name: first_overdue
SELECT * FROM first_overdue($floor)

-- name: last_overdue
SELECT * FROM last_overdue($floor, books_now(), $count)
