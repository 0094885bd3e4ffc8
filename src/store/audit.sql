-- One statement, so one snapshot.
WITH lines AS NOT MATERIALIZED (
    SELECT id, status, buyer, CASE WHEN reacquired THEN confirmed_at ELSE created_at END AS taken_at,
           unnest(skus) AS sku, unnest(sales) AS sale, unnest(quantities) AS quantity,
           unnest(returned) AS returned
    FROM orders
),
books AS (
    SELECT sku, sum(supplied) AS supplied, sum(ledger) AS ledger, sum(stock) AS stock,
           sum(held) AS held, sum(sold) AS sold, min(least(stock, held, sold)) AS lowest,
           sum(on_hold) AS on_hold, sum(kept) AS kept
    FROM (
        SELECT sku, supplied, 0, 0, 0, 0, 0, 0 FROM skus
        UNION ALL SELECT sku, 0, delta, 0, 0, 0, 0, 0 FROM adjustments
        UNION ALL SELECT sku, 0, 0, stock, held, sold, 0, 0 FROM stock
        UNION ALL SELECT sku, 0, 0, 0, 0, 0,
            coalesce(sum(quantity) FILTER (WHERE status = 'held'), 0),
            coalesce(sum(quantity - coalesce(returned, 0)) FILTER (WHERE status = 'confirmed'), 0)
        FROM lines GROUP BY sku
    ) parts (sku, supplied, ledger, stock, held, sold, on_hold, kept)
    GROUP BY sku
)
SELECT finding.name AS "check", format('`%s`: %s', sku, finding.detail) AS detail, sku,
       NULL::text AS sale, NULL::text AS buyer, NULL::uuid AS order_id
FROM books, LATERAL (VALUES
    ('supplied', supplied <> ledger,
     format('supplied is %s, but its adjustments add up to %s', supplied, ledger)),
    ('balance', stock + held + sold <> ledger,
     format('stock %s + held %s + sold %s is not the %s supplied', stock, held, sold, ledger)),
    ('held', held <> on_hold, format('held is %s, but its holds add up to %s', held, on_hold)),
    ('sold', sold <> kept, format('sold is %s, but its orders add up to %s', sold, kept)),
    ('negative', lowest < 0, format('a count is %s', lowest))
) finding (name, wrong, detail)
WHERE finding.wrong

-- A buyer may be over a limit that was set or lowered later, but cannot have bought since.
UNION ALL
SELECT 'limit', format('buyer `%s` has %s in sale `%s`, whose limit is %s',
                       buyer, sum(quantity - coalesce(returned, 0)), sale, per_buyer_limit),
       NULL, sale, buyer, NULL
FROM lines JOIN sales USING (sale)
WHERE per_buyer_limit IS NOT NULL AND status IN ('held', 'confirmed') AND buyer IS NOT NULL
GROUP BY sale, buyer, per_buyer_limit, limit_since
HAVING sum(quantity - coalesce(returned, 0)) > per_buyer_limit AND max(taken_at) > limit_since

UNION ALL
SELECT 'total', format('buyer `%s` is counted %s in sale `%s`, but their orders add up to %s',
                       buyer, sum(counted), sale, sum(kept)),
       NULL, sale, buyer, NULL
FROM (
    SELECT sale, buyer, units, 0 FROM buyer_totals
    UNION ALL SELECT sale, buyer, 0, quantity - coalesce(returned, 0) FROM lines
    WHERE sale IS NOT NULL AND buyer IS NOT NULL AND status IN ('held', 'confirmed')
) parts (sale, buyer, counted, kept)
GROUP BY sale, buyer HAVING sum(counted) <> sum(kept)

UNION ALL
SELECT 'returns', format('order %s is %s, and has %s of %s of `%s` returned',
                         id, status, line.returned, line.quantity, line.sku),
       line.sku, NULL, buyer, id
FROM orders o, unnest(o.skus, o.quantities, o.returned) line (sku, quantity, returned)
WHERE o.returned IS NOT NULL
    AND line.returned NOT BETWEEN 0 AND CASE WHEN status = 'confirmed' THEN line.quantity ELSE 0 END

UNION ALL
SELECT 'hold', format('order %s is held with no expiry within 24 hours of its creation', id),
       NULL, NULL, buyer, id
FROM orders
WHERE status = 'held' AND (expires_at <= created_at + interval '24 hours') IS NOT TRUE

LIMIT 1000
