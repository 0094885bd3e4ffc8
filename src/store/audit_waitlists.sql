-- Waitlists, their entries and their offers. The columns are those of audit.sql, and the entry.
WITH ranked AS NOT MATERIALIZED (
    SELECT e.*, (s.waitlist_state).drawn_at, s.cancelled AS is_called_off, proper.rank AS proper_rank,
           get_byte(uuid_send(e.rank), 0) = 1 AND e.number <= (s.waitlist_state).ranked AS has_ticket
    FROM entries e LEFT JOIN sales s USING (sale), LATERAL (SELECT encode(CASE
        WHEN get_byte(uuid_send(e.rank), 0) = 0 OR e.rank < first_late() AND e.number <= (s.waitlist_state).ranked THEN (
            SELECT '\x00' || substr(sha256(convert_to(concat(
                (s.waitlist_state).seed, ':', (s.waitlist_state).public_value, ':', e.id, ':' || nullif(try, 1)), 'UTF8')), 1, 15)
            FROM generate_series(1, coalesce(e.weight, 1)) try ORDER BY 1 LIMIT 1)
        ELSE substr(uuid_send(e.rank), 1, 8) || int8send(e.number)
    END, 'hex')::uuid) proper (rank)
)
SELECT 'waitlist', format('the waitlist of sale `%s` counts %s entries, made early, waiting and offered, but has %s',
                          sale, stored, found),
       NULL, sale, NULL, NULL, NULL::uuid, NULL::uuid
FROM (
    SELECT sale, ARRAY[(waitlist_state).joined - coalesce(p.entries, 0), (waitlist_state).entrants - coalesce(p.entrants, 0),
                       (waitlist_state).waiting, (waitlist_state).offered] AS stored
    FROM sales LEFT JOIN pruned_lists p USING (sale) WHERE (waitlist).offer_seconds IS NOT NULL
) lists FULL JOIN (
    SELECT sale, ARRAY[count(*), count(*) FILTER (WHERE rank < first_late()),
                       count(*) FILTER (WHERE status = 'waiting'), count(*) FILTER (WHERE status = 'offered')] AS found
    FROM entries GROUP BY sale
) counted USING (sale)
WHERE stored IS DISTINCT FROM coalesce(found, '{0,0,0,0}')

-- Pruned entries stay in that count.
UNION ALL
SELECT 'waitlist', format('sale `%s` counts %s of `%s` as waitlisted, but its entries add up to %s',
                          sale, sum(stored), sku, sum(wanted)),
       sku, sale, NULL, NULL, NULL, NULL
FROM (
    SELECT sale, sku, waitlisted, 0 FROM entered_skus
    UNION ALL SELECT sale, sku, 0, quantity FROM entries WHERE status IN ('waiting', 'closed') AND order_id IS NULL
) sources (sale, sku, stored, wanted)
GROUP BY sale, sku
HAVING sum(stored) < sum(wanted) OR sum(stored) > sum(wanted) AND sale NOT IN (SELECT sale FROM pruned_lists)

UNION ALL
SELECT 'places', format('entry %s has %s places for %s of `%s`, and should have %s',
                        id, sum(stored), quantity, sku, sum(wanted)),
       sku, sale, NULL, buyer, NULL, id
FROM (
    SELECT entry_id, sale, buyer, total, rank, is_only, sku, quantity, 1, 0 FROM places
    UNION ALL
    SELECT id, sale, buyer, coalesce(total, 0), CASE WHEN has_ticket THEN proper_rank ELSE rank END, choice_skus IS NULL,
           unnest(coalesce(choice_skus, ARRAY[sku])), unnest(coalesce(choice_quantities, ARRAY[quantity])), 0, 1
    FROM ranked WHERE status = 'waiting'
) sources (id, sale, buyer, total, rank, is_only, sku, quantity, stored, wanted)
GROUP BY id, sale, buyer, total, rank, is_only, sku, quantity HAVING sum(stored) <> sum(wanted)

UNION ALL
SELECT 'offer', format('entry %s has %s of `%s`, which is none of its choices', id, quantity, sku),
       sku, sale, NULL, buyer, order_id, id
FROM entries
WHERE choice_skus IS NOT NULL AND (sku, quantity) NOT IN (SELECT unnest(choice_skus), unnest(choice_quantities))

UNION ALL
SELECT 'offer', format('entry %s is %s with order %s, but order %s is %s, for entry %s',
                       e.id, e.status, e.order_id, o.id, o.status, o.entry_id),
       e.sku, e.sale, NULL, coalesce(e.buyer, o.buyer), coalesce(o.id, e.order_id), coalesce(e.id, o.entry_id)
FROM (
    SELECT * FROM ranked r
    WHERE order_id IS NOT NULL AND NOT EXISTS (SELECT FROM spent_entrants WHERE sale = r.sale AND entry_id = r.id)
) e FULL JOIN (SELECT * FROM orders WHERE entry_id IS NOT NULL) o ON o.id = e.order_id
WHERE (e.id, e.buyer, e.status::text, ARRAY[e.sku], ARRAY[e.quantity]) IS DISTINCT FROM (
    o.entry_id, (array_append(o.past_buyers, o.buyer))[1],
    CASE o.status WHEN 'held' THEN 'offered' WHEN 'confirmed' THEN 'bought' WHEN 'expired' THEN 'lapsed'
                  ELSE CASE WHEN e.status = 'closed' AND e.is_called_off THEN 'closed' ELSE 'cancelled' END END,
    coalesce(o.first_skus, o.skus), coalesce(o.first_quantities, o.quantities)::bigint[])

UNION ALL
SELECT 'draw', format('entry %s %s', e.id, finding.detail), e.sku, e.sale, NULL, e.buyer, e.order_id, e.id
FROM ranked e LEFT JOIN tickets t ON t.entry_id = e.id, LATERAL (VALUES
    (drawn_at IS NULL AND order_id IS NOT NULL, 'had an offer before the draw'),
    (CASE WHEN has_ticket THEN (t.rank, t.weight) IS DISTINCT FROM (proper_rank, coalesce(e.weight, 1))
                               AND e.sale NOT IN (SELECT sale FROM pruned_lists WHERE entrants > 0)
          ELSE e.rank <> proper_rank OR get_byte(uuid_send(e.rank), 0) = 1 AND drawn_at IS NOT NULL
     END, 'is not in the place that the draw or its arrival gives it')
) finding (wrong, detail)
WHERE finding.wrong
