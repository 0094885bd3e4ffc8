-- A sale's report, from its own counts. It reads no order and no entry.

-- What happened in each second, in order, for no more than `most` seconds of each kind of count.
CREATE FUNCTION sale_seconds(sale_name text, since timestamptz, until timestamptz, most bigint)
RETURNS TABLE (at timestamptz, orders bigint, refusals bigint, lapses bigint)
LANGUAGE sql STABLE SET enable_seqscan = off SET enable_bitmapscan = off SET enable_hashagg = off AS $$
    (SELECT at, sum(orders), 0::bigint, sum(lapses) FROM sale_timeline
     WHERE sale = sale_name AND at >= since AND at < until GROUP BY at ORDER BY at LIMIT most)
    UNION ALL
    (SELECT at, 0, orders, 0 FROM refusals_by_second
     WHERE sale = sale_name AND at >= since AND at < until ORDER BY at LIMIT most)
$$;

-- The same by the second, unless that is more than 1,000 steps of a minute could hold. Then it is by ten
-- minutes, and by the second only at the two ends.
CREATE FUNCTION sale_moments(sale_name text, since timestamptz, until timestamptz)
RETURNS TABLE (at timestamptz, orders bigint, refusals bigint, lapses bigint, shortest_step integer)
LANGUAGE plpgsql STABLE AS $$
DECLARE
    most CONSTANT bigint := 60001;
    first_whole timestamptz := date_bin('10 min', since + interval '599 s', 'epoch');
    last_whole timestamptz := greatest(first_whole, date_bin('10 min', until, 'epoch'));
    is_long boolean := (
        SELECT count(DISTINCT p.at) > 100 FROM sale_periods p WHERE sale = sale_name AND p.at >= first_whole - interval '10 min' AND p.at < until);
BEGIN
    IF is_long THEN
        is_long := (
            SELECT greatest(count(*) FILTER (WHERE s.refusals = 0), count(*) FILTER (WHERE s.refusals > 0)) >= most
            FROM sale_seconds(sale_name, since, until, most) s);
    END IF;
    IF NOT is_long THEN
        RETURN QUERY SELECT *, 1 FROM sale_seconds(sale_name, since, until, most);
        RETURN;
    END IF;
    RETURN QUERY
        SELECT *, 600 FROM sale_seconds(sale_name, since, first_whole, most)
        UNION ALL SELECT *, 600 FROM sale_seconds(sale_name, last_whole, until, most)
        UNION ALL
        SELECT p.at, sum(p.orders)::bigint, sum(p.refusals)::bigint, sum(p.lapses)::bigint, 600 FROM sale_periods p
        WHERE sale = sale_name AND p.at >= first_whole AND p.at < last_whole GROUP BY p.at;
END $$;

-- name: report
WITH ordered AS (
    SELECT sku, sum(sold) AS sold, sum(held) AS held
    FROM sale_counts WHERE sale = $sale GROUP BY sku
),
refused AS (
    SELECT sku, json_object_agg(code, orders) AS codes,
           sum(units) FILTER (WHERE code = 'insufficient_stock') AS unmet
    FROM refusals_by_sku WHERE sale = $sale GROUP BY sku
),
unserved AS (SELECT sku, waitlisted FROM entered_skus WHERE sale = $sale AND waitlisted > 0),
page AS (
    SELECT sku FROM (
        SELECT sku FROM skus WHERE sale = $sale
        UNION SELECT sku FROM ordered UNION SELECT sku FROM refused UNION SELECT sku FROM unserved
    ) known WHERE sku > $after ORDER BY sku LIMIT $limit
),
seconds AS MATERIALIZED (
    SELECT date_part('epoch', at)::bigint AS second, orders, refusals, lapses, shortest_step
    FROM sale_moments($sale, coalesce(date_trunc('second', $from), 'epoch'), coalesce($to, '9999-01-01Z'))
    WHERE orders + refusals + lapses <> 0
),
step AS (
    SELECT coalesce((
        SELECT size FROM unnest('{1,10,60,600,3600,86400}'::integer[]) size
        WHERE CASE WHEN size >= (SELECT coalesce(max(shortest_step), 1) FROM seconds)
                   THEN (SELECT count(*) FROM (SELECT DISTINCT second / size FROM seconds LIMIT 1001) steps) <= 1000 END
        LIMIT 1), 604800) AS size
)
SELECT json_build_object(
    'sale', $sale,
    'as_of', books_now(),
    'orders', whole.orders,
    'lapses', whole.lapses,
    'sold', (SELECT coalesce(sum(sold), 0) FROM ordered),
    'refused', (SELECT coalesce(json_object_agg(code, orders), '{}') FROM (
        SELECT code, sum(orders) AS orders FROM refusals_by_sku WHERE sale = $sale GROUP BY code) codes),
    'skus', ARRAY(
        SELECT json_build_object(
            'sku', page.sku, 'sold', coalesce(sold, 0), 'held', coalesce(held, 0),
            'refused', coalesce(codes, '{}'), 'unmet', coalesce(unmet, 0), 'waitlisted', coalesce(waitlisted, 0),
            'sold_out_at', sold_out_in($sale, k))
        FROM page JOIN skus k USING (sku)
             LEFT JOIN ordered USING (sku) LEFT JOIN refused USING (sku) LEFT JOIN unserved USING (sku)
        ORDER BY page.sku),
    'step_seconds', size,
    'timeline', ARRAY(
        SELECT json_build_object(
            'at', to_timestamp(second / size * size), 'orders', sum(orders), 'refusals', sum(refusals),
            'lapses', sum(lapses))
        FROM seconds GROUP BY second / size * size ORDER BY second / size * size))
FROM step, (
    SELECT coalesce(sum(orders), 0) AS orders, coalesce(sum(lapses), 0) AS lapses
    FROM sale_periods WHERE sale = $sale
) whole
