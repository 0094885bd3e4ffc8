-- Waitlists, their entries and their offers. The columns are those of audit.sql, and the entry.
SELECT 'waitlist', format('the waitlist of sale `%s` counts %s entries, made early, waiting and offered, but has %s',
                          sale, stored, found),
       NULL, sale, NULL, NULL, NULL, NULL
FROM (
    SELECT sale, ARRAY[(waitlist_state).joined, (waitlist_state).entrants, (waitlist_state).waiting,
                       (waitlist_state).offered] AS stored
    FROM sales WHERE (waitlist).offer_seconds IS NOT NULL
) lists FULL JOIN (
    SELECT sale, ARRAY[count(*), count(*) FILTER (WHERE rank < first_late()),
                       count(*) FILTER (WHERE status = 'waiting'), count(*) FILTER (WHERE status = 'offered')] AS found
    FROM entries GROUP BY sale
) counted USING (sale)
WHERE stored IS DISTINCT FROM coalesce(found, '{0,0,0,0}')

UNION ALL
SELECT 'places', format('entry %s has %s places for %s of `%s`, and should have %s',
                        id, sum(stored), quantity, sku, sum(wanted)),
       sku, sale, NULL, buyer, NULL, id
FROM (
    SELECT entry_id, sale, buyer, rank, is_only, sku, quantity, 1, 0 FROM places
    UNION ALL
    SELECT id, sale, buyer, rank, choice_skus IS NULL,
           unnest(coalesce(choice_skus, ARRAY[sku])), unnest(coalesce(choice_quantities, ARRAY[quantity])), 0, 1
    FROM entries WHERE status = 'waiting'
) sources (id, sale, buyer, rank, is_only, sku, quantity, stored, wanted)
GROUP BY id, sale, buyer, rank, is_only, sku, quantity HAVING sum(stored) <> sum(wanted)

UNION ALL
SELECT 'offer', format('entry %s has %s of `%s`, which is none of its choices', id, quantity, sku),
       sku, sale, NULL, buyer, order_id, id
FROM entries
WHERE choice_skus IS NOT NULL AND (sku, quantity) NOT IN (SELECT unnest(choice_skus), unnest(choice_quantities))

UNION ALL
SELECT 'offer', format('entry %s is %s with order %s, but order %s is %s, for entry %s',
                       e.id, e.status, e.order_id, o.id, o.status, o.entry_id),
       e.sku, e.sale, NULL, coalesce(e.buyer, o.buyer), coalesce(o.id, e.order_id), coalesce(e.id, o.entry_id)
FROM (SELECT entries.*, cancelled AS is_called_off FROM entries LEFT JOIN sales USING (sale) WHERE order_id IS NOT NULL) e
    FULL JOIN (SELECT * FROM orders WHERE entry_id IS NOT NULL) o ON o.id = e.order_id
WHERE (e.id, e.buyer, e.status::text, ARRAY[e.sku], ARRAY[e.quantity]) IS DISTINCT FROM (
    o.entry_id, (array_append(o.past_buyers, o.buyer))[1],
    CASE o.status WHEN 'held' THEN 'offered' WHEN 'confirmed' THEN 'bought' WHEN 'expired' THEN 'lapsed'
                  ELSE CASE WHEN e.status = 'closed' AND e.is_called_off THEN 'closed' ELSE 'cancelled' END END,
    coalesce(o.first_skus, o.skus), coalesce(o.first_quantities, o.quantities)::bigint[])

UNION ALL
SELECT 'draw', format('entry %s %s', id, finding.detail), sku, sale, NULL, buyer, order_id, id
FROM entries JOIN sales USING (sale), LATERAL (VALUES
    ((waitlist_state).drawn_at IS NULL AND order_id IS NOT NULL, 'had an offer before the draw'),
    (CASE get_byte(uuid_send(rank), 0)
        WHEN 0 THEN substr(uuid_send(rank), 2) <> (
            SELECT substr(sha256(convert_to(concat(
                (waitlist_state).seed, ':', (waitlist_state).public_value, ':', id, ':' || nullif(try, 1)), 'UTF8')), 1, 15)
            FROM generate_series(1, coalesce(weight, 1)) try ORDER BY 1 LIMIT 1)
        ELSE substr(uuid_send(rank), 9) <> int8send(number)
            OR rank < first_late() AND (waitlist_state).drawn_at IS NOT NULL
     END, 'is not in the place that the draw or its arrival gives it')
) finding (wrong, detail)
WHERE finding.wrong
