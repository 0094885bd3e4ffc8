-- The report of sale $1, in one snapshot: $3 of its SKUs from after $2, and its timeline from $4 to $5.
WITH placed AS MATERIALIZED (
    SELECT o.* FROM (
        SELECT unnest(ids) AS id FROM order_index WHERE kind = 'sale' AND name = $1
        UNION SELECT id FROM amended_index WHERE kind = 'sale' AND name = $1
    ) listed, LATERAL (
        SELECT status, created_at, skus, sales, quantities, returned,
               -- The first release kept no time for a lapse that was undone.
               CASE WHEN status = 'expired' THEN expires_at
                    WHEN lapsed_at IS NULL AND reacquired THEN created_at + hold_seconds * interval '1 s'
                    ELSE lapsed_at END AS lapsed_at
        FROM orders WHERE id = listed.id OFFSET 0
    ) o
),
ordered AS (
    SELECT sku, sum(quantity - coalesce(returned, 0)) FILTER (WHERE status = 'confirmed') AS sold,
           sum(quantity) FILTER (WHERE status = 'held') AS held,
           min(created_at) AS first_ordered_at, max(created_at) AS last_ordered_at
    FROM (SELECT status, created_at, unnest(skus), unnest(sales), unnest(quantities), unnest(returned) FROM placed)
        line (status, created_at, sku, sale, quantity, returned)
    WHERE sale = $1 GROUP BY sku
),
refused AS (
    SELECT sku, json_object_agg(code, orders) AS codes,
           sum(units) FILTER (WHERE code = 'insufficient_stock') AS unmet
    FROM refusals_by_sku WHERE sale = $1 GROUP BY sku
),
unserved AS (
    SELECT sku, sum(quantity) AS waitlisted FROM (
        SELECT sku, quantity FROM entries WHERE sale = $1 AND status = 'waiting'
        UNION ALL SELECT sku, quantity FROM entries WHERE sale = $1 AND status = 'closed'
    ) never_offered GROUP BY sku
),
page AS (
    SELECT sku FROM (SELECT sku FROM skus WHERE sale = $1 UNION SELECT sku FROM ordered UNION SELECT sku FROM refused) known
    WHERE sku > $2 ORDER BY sku LIMIT $3
),
seconds AS MATERIALIZED (
    SELECT floor(date_part('epoch', at))::bigint AS second,
           sum(orders) AS orders, sum(refusals) AS refusals, sum(lapses) AS lapses
    FROM (
        SELECT created_at, 1, 0, 0 FROM placed
        UNION ALL SELECT lapsed_at, 0, 0, 1 FROM placed WHERE lapsed_at IS NOT NULL
        UNION ALL SELECT at, 0, orders, 0 FROM refusals_by_second WHERE sale = $1
    ) happened (at, orders, refusals, lapses)
    WHERE at >= coalesce($4, '-infinity') AND at < coalesce($5, 'infinity') GROUP BY 1
),
step AS (
    SELECT coalesce(min(size), 604800) AS size FROM unnest('{1,10,60,600,3600,86400}'::integer[]) size
    WHERE (SELECT count(DISTINCT second / size) FROM seconds) <= 1000
)
SELECT json_build_object(
    'sale', $1,
    'as_of', now(),
    'orders', (SELECT count(*) FROM placed),
    'lapses', (SELECT count(lapsed_at) FROM placed),
    'sold', (SELECT coalesce(sum(sold), 0) FROM ordered),
    'refused', (SELECT coalesce(json_object_agg(code, orders), '{}') FROM (
        SELECT code, sum(orders) AS orders FROM refusals_by_sku WHERE sale = $1 GROUP BY code) codes),
    'skus', ARRAY(
        SELECT json_build_object(
            'sku', page.sku, 'sold', coalesce(sold, 0), 'held', coalesce(held, 0),
            'refused', coalesce(codes, '{}'), 'unmet', coalesce(unmet, 0), 'waitlisted', coalesce(waitlisted, 0),
            'sold_out_at', coalesce(
                -- A part may have run out, and been restocked, before its bundle was on sale.
                (SELECT min(at) FROM sellouts s WHERE s.sale = $1 AND s.sku = ANY (page.sku || parts)
                    AND (s.sku = page.sku OR coalesce(at >= first_ordered_at, is_gone))),
                CASE WHEN is_gone THEN last_ordered_at END))
        FROM page JOIN skus k USING (sku) LEFT JOIN sku_terms USING (sku)
             LEFT JOIN ordered USING (sku) LEFT JOIN refused USING (sku) LEFT JOIN unserved USING (sku),
             LATERAL (SELECT k.sale = $1 AND stock_on_sale(page.sku) = 0 AS is_gone) now
        ORDER BY page.sku),
    'step_seconds', size,
    'timeline', ARRAY(
        SELECT json_build_object(
            'at', to_timestamp(second / size * size), 'orders', sum(orders), 'refusals', sum(refusals),
            'lapses', sum(lapses))
        FROM seconds GROUP BY second / size * size ORDER BY second / size * size))
FROM step
