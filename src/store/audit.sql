-- Stock, orders, limits and the sales' own counts.
WITH lines AS NOT MATERIALIZED (
    SELECT *, (quantity - coalesce(returned, 0))::bigint AS kept,
           (quantity - coalesce(returned, 0))::bigint * coalesce(counts_as, 1) AS counted
    FROM (
        SELECT id, status, buyer, allocation, presale, created_at, confirmed_at, amended_at,
               greatest(created_at, amended_at, CASE WHEN reacquired THEN confirmed_at END) AS taken_at,
               unnest(skus) AS sku, unnest(sales) AS sale, unnest(quantities) AS quantity,
               unnest(returned) AS returned, unnest(counts_as) AS counts_as
        FROM orders WHERE status IN ('held', 'confirmed')
    ) live
),
ordered AS (
    SELECT sku, allocation, status, sum(kept) AS units FROM lines GROUP BY 1, 2, 3
    UNION ALL SELECT sku, nullif(allocation, ''), 'confirmed', sold FROM pruned_lines
),
parts AS (SELECT sku, unnest(parts) AS part, unnest(quantities) AS quantity FROM skus WHERE parts <> '{}'),
changes AS (
    SELECT sale, max(at) FILTER (WHERE rule = 'per_buyer_limit') AS buyer_limit_since,
           max(at) FILTER (WHERE rule = 'per_order_limit') AS order_limit_since,
           max(at) FILTER (WHERE rule IN ('presale_starts_at', 'starts_at')) AS opening_since,
           max(at) FILTER (WHERE rule = 'cancelled') AS cancelled_since
    FROM rule_changes GROUP BY sale
),
rules AS (SELECT * FROM sales LEFT JOIN changes USING (sale)),
taken AS (
    SELECT sku, allocation, status, units FROM ordered
    UNION ALL SELECT part, allocation, status, units * quantity FROM ordered JOIN parts USING (sku)
),
set_aside AS (
    SELECT allocation, unnest(skus) AS sku, unnest(quantities) AS quantity, unnest(remaining) AS remaining
    FROM allocations WHERE released_at IS NULL
),
books AS (
    SELECT sku, sum(supplied) AS supplied, sum(ledger) AS ledger, sum(stock) AS stock,
           sum(held) AS held, sum(sold) AS sold, sum(allocated) AS allocated,
           min(least(stock, held, sold, allocated)) AS lowest,
           sum(on_hold) AS on_hold, sum(kept) AS kept, sum(remaining) AS remaining
    FROM (
        SELECT sku, supplied, 0, 0, 0, 0, 0, 0, 0, 0 FROM skus
        UNION ALL SELECT sku, 0, delta, 0, 0, 0, 0, 0, 0, 0 FROM adjustments
        UNION ALL SELECT sku, 0, 0, stock, held, sold, allocated, 0, 0, 0 FROM stock
        UNION ALL SELECT sku, 0, 0, 0, 0, 0, 0, units, 0, 0 FROM taken WHERE status = 'held'
        UNION ALL SELECT sku, 0, 0, 0, 0, 0, 0, 0, units, 0 FROM taken WHERE status = 'confirmed'
        UNION ALL SELECT sku, 0, 0, 0, 0, 0, 0, 0, 0, remaining FROM set_aside
    ) sources (sku, supplied, ledger, stock, held, sold, allocated, on_hold, kept, remaining)
    GROUP BY sku
)
SELECT finding.name AS "check", format('`%s`: %s', sku, finding.detail) AS detail, sku,
       NULL::text AS sale, NULL::text AS allocation, NULL::text AS buyer, NULL::uuid AS order_id
FROM books LEFT JOIN (SELECT sku, capped FROM skus) terms USING (sku), LATERAL (VALUES
    ('supplied', supplied <> ledger,
     format('supplied is %s, but its adjustments add up to %s', supplied, ledger)),
    ('balance', capped IS NOT FALSE AND stock + held + allocated + sold <> ledger,
     format('stock %s + held %s + sold %s is not the %s supplied', stock, held + allocated, sold, ledger)),
    ('balance', NOT capped AND (stock <> 0 OR ledger <> 0),
     format('it has no cap, yet has a stock of %s and a supply of %s', stock, ledger)),
    ('held', held <> on_hold, format('held is %s, but its holds add up to %s', held, on_hold)),
    ('sold', sold <> kept, format('sold is %s, but its orders add up to %s', sold, kept)),
    ('allocated', allocated <> remaining,
     format('allocated is %s, but its allocations add up to %s', allocated, remaining)),
    ('negative', lowest < 0, format('a count is %s', lowest))
) finding (name, wrong, detail)
WHERE finding.wrong

UNION ALL
SELECT 'shortfall', format('`%s`: the shortfall is %s beside a stock of %s, and its adjustments defer %s',
                           sku, sum(shortfall), sum(stock), sum(deferred)),
       sku, NULL, NULL, NULL, NULL
FROM (
    SELECT sku, stock, shortfall, 0 FROM stock
    UNION ALL SELECT sku, 0, 0, deferred FROM adjustments WHERE deferred <> 0
) sources (sku, stock, shortfall, deferred)
GROUP BY sku HAVING sum(shortfall) <> sum(deferred) OR sum(shortfall) > 0 AND sum(stock) > 0

UNION ALL
SELECT 'parts', format('`%s` uses `%s`, which does not exist or has parts itself', sku, part),
       sku, NULL, NULL, NULL, NULL
FROM parts p
WHERE NOT EXISTS (SELECT FROM skus WHERE sku = p.part) OR EXISTS (SELECT FROM parts WHERE sku = p.part)

UNION ALL
SELECT 'allocation', format('allocation `%s` has %s of `%s` left and %s in orders, not the %s set aside',
                            allocation, remaining, sku, coalesce(sum(units), 0), quantity),
       sku, NULL, allocation, NULL, NULL
FROM set_aside LEFT JOIN taken USING (allocation, sku)
GROUP BY allocation, sku, quantity, remaining HAVING remaining + coalesce(sum(units), 0) <> quantity

UNION ALL
SELECT 'allocation', format('allocation `%s` has orders of `%s`, and does not record that', allocation, sku),
       sku, NULL, allocation, NULL, NULL
FROM taken LEFT JOIN allocations USING (allocation)
WHERE allocation IS NOT NULL AND released_at IS NULL AND units > 0 AND (sku = ANY (ordered)) IS NOT TRUE

UNION ALL
SELECT 'cancelled', format('order %s was placed or confirmed after sale `%s` was cancelled', id, sale),
       NULL, sale, NULL, buyer, id
FROM lines JOIN rules USING (sale)
WHERE cancelled AND greatest(created_at, confirmed_at) > coalesce(cancelled_since, '-infinity')
GROUP BY id, buyer, sale

-- A buyer may be over a limit that was set or lowered later, but cannot have bought since.
UNION ALL
SELECT 'limit', format('buyer `%s` has %s in sale `%s`, whose limit is %s',
                       buyer, sum(counted), sale, per_buyer_limit),
       NULL, sale, NULL, buyer, NULL
FROM lines JOIN rules USING (sale)
WHERE per_buyer_limit IS NOT NULL AND buyer IS NOT NULL AND counts_as IS DISTINCT FROM 0
GROUP BY sale, buyer, per_buyer_limit, buyer_limit_since
HAVING sum(counted) > per_buyer_limit AND max(taken_at) > coalesce(buyer_limit_since, '-infinity')

UNION ALL
SELECT 'order_limit', format('order %s has %s in sale `%s`, whose limit for an order is %s',
                             id, sum(counted), sale, per_order_limit),
       NULL, sale, NULL, buyer, id
FROM lines JOIN rules USING (sale)
WHERE per_order_limit IS NOT NULL AND taken_at > coalesce(order_limit_since, '-infinity')
GROUP BY id, buyer, sale, per_order_limit HAVING sum(counted) > per_order_limit

-- An amended order may have got its lines after the opening.
UNION ALL
SELECT 'presale', format('order %s was placed before sale `%s` was open to it', id, sale),
       NULL, sale, NULL, buyer, id
FROM lines JOIN rules USING (sale)
WHERE presale_starts_at < starts_at AND allocation IS NULL AND amended_at IS NULL
    AND created_at > coalesce(opening_since, '-infinity')
    AND created_at < CASE WHEN presale THEN presale_starts_at ELSE starts_at END
GROUP BY id, buyer, sale

UNION ALL
SELECT 'total', format('buyer `%s` is counted %s in sale `%s`, but their orders add up to %s',
                       buyer, sum(stored), sale, sum(counted)),
       NULL, sale, NULL, buyer, NULL
FROM (
    SELECT sale, buyer, units, 0 FROM buyer_totals WHERE era >= 0
    UNION ALL SELECT sale, buyer, 0, counted FROM lines WHERE sale IS NOT NULL AND buyer IS NOT NULL
) sources (sale, buyer, stored, counted)
GROUP BY sale, buyer HAVING sum(stored) <> sum(counted)

UNION ALL
SELECT 'sale_count', format('sale `%s` counts %s held and %s sold of `%s`, but its orders add up to %s and %s',
                            sale, sum(held), sum(sold), sku, sum(on_hold), sum(kept)),
       sku, sale, NULL, NULL, NULL
FROM (
    SELECT sale, sku, held, sold, 0, 0 FROM sale_counts
    UNION ALL SELECT sale, sku, 0, 0, kept * (status = 'held')::integer, kept * (status = 'confirmed')::integer
    FROM lines WHERE sale IS NOT NULL
    UNION ALL SELECT sale, sku, 0, 0, 0, sold FROM pruned_lines WHERE sale <> ''
) sources (sale, sku, held, sold, on_hold, kept)
GROUP BY sale, sku HAVING sum(held) <> sum(on_hold) OR sum(sold) <> sum(kept)

UNION ALL
SELECT 'timeline', format('sale `%s` counts %s orders and %s lapses at %s, but has %s and %s',
                          sale, sum(orders), sum(lapses), at, sum(made), sum(lapsed)),
       NULL, sale, NULL, NULL, NULL
FROM (
    SELECT sale, at, orders, lapses, 0, 0 FROM sale_timeline
    UNION ALL SELECT sale, date_trunc('second', at), 0, 0, made, 1 - made
    FROM orders, LATERAL (SELECT DISTINCT unnest(sales)) its (sale), LATERAL (VALUES
        (created_at, 1), (coalesce(lapsed_at, CASE status WHEN 'expired' THEN expires_at END), 0)
    ) happened (at, made)
    WHERE sales IS NOT NULL AND sale IS NOT NULL AND at IS NOT NULL
) sources (sale, at, orders, lapses, made, lapsed)
    LEFT JOIN (SELECT sale, max(last_at) AS pruned_until FROM pruned_lines GROUP BY sale) pruned USING (sale)
GROUP BY sale, at, pruned_until
HAVING CASE WHEN at <= pruned_until THEN sum(orders) < sum(made) OR sum(lapses) < sum(lapsed)
            ELSE sum(orders) <> sum(made) OR sum(lapses) <> sum(lapsed) END

UNION ALL
SELECT 'timeline', format('sale `%s` counts other orders, lapses or refusals in the ten minutes from %s than in their seconds',
                          sale, period),
       NULL, sale, NULL, NULL, NULL
FROM (
    SELECT sale, at, -orders, -lapses, -refusals FROM sale_periods
    UNION ALL SELECT sale, at, orders, lapses, 0 FROM sale_timeline
    UNION ALL SELECT sale, at, 0, 0, orders FROM refusals_by_second
) sources (sale, at, orders, lapses, refusals), date_bin('10 min', at, 'epoch') period
GROUP BY sale, period HAVING (sum(orders), sum(lapses), sum(refusals)) <> (0, 0, 0)

UNION ALL
SELECT 'returns', format('order %s is %s, and has %s of %s of `%s` returned',
                         id, status, line.returned, line.quantity, line.sku),
       line.sku, NULL, NULL, buyer, id
FROM orders o, unnest(o.skus, o.quantities, o.returned) line (sku, quantity, returned)
WHERE o.returned IS NOT NULL
    AND line.returned NOT BETWEEN 0 AND CASE WHEN status = 'confirmed' THEN line.quantity ELSE 0 END

UNION ALL
SELECT 'hold', format('order %s is held with no expiry within 24 hours of its creation', id),
       NULL, NULL, NULL, buyer, id
FROM orders
WHERE status = 'held' AND (expires_at <= created_at + interval '24 hours') IS NOT TRUE
