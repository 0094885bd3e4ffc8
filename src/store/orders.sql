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

-- Buyers are indexed by era first, so a lookup asks each of these.
CREATE FUNCTION order_eras() RETURNS integer[] LANGUAGE plpgsql STABLE SET enable_seqscan = off AS $$
BEGIN
    RETURN ARRAY(
        WITH RECURSIVE eras (number) AS (
            (SELECT coalesce(era, 0) FROM orders WHERE buyer IS NOT NULL ORDER BY 1 LIMIT 1)
            UNION ALL
            SELECT (SELECT coalesce(era, 0) FROM orders WHERE buyer IS NOT NULL AND coalesce(era, 0) > number
                    ORDER BY 1 LIMIT 1)
            FROM eras WHERE number IS NOT NULL)
        SELECT number FROM eras WHERE number IS NOT NULL);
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
    eras integer[] := order_eras();
    passed_on uuid[] := passed_on_by(who);
    ids uuid[] := ARRAY(
        SELECT id FROM orders WHERE coalesce(era, 0) = ANY (eras) AND buyer = who
        LIMIT most FOR NO KEY UPDATE SKIP LOCKED);
BEGIN
    PERFORM set_config('synchronous_commit', 'off', true);
    ids := ids || ARRAY(
        SELECT id FROM orders WHERE id = ANY (passed_on) LIMIT most - cardinality(ids) FOR NO KEY UPDATE SKIP LOCKED);
    SELECT coalesce(r.order_rows, '{}') INTO order_rows FROM read_orders(ids, max_lines) r;
    has_more := cardinality(order_rows) = most OR EXISTS (
        SELECT FROM orders WHERE coalesce(era, 0) = ANY (eras) AND buyer = who
        UNION ALL SELECT FROM unnest(passed_on)
        OFFSET cardinality(order_rows));
END $$;

-- name: one
SELECT o FROM orders o WHERE id = $id
