-- `events`: the feed, with a row for each commit.

CREATE FUNCTION insert_events(
    new_kinds event_kind[], new_order_ids uuid[], new_details jsonb[], new_actors text[], made_at timestamptz
) RETURNS void LANGUAGE plpgsql STRICT AS $$
BEGIN
    INSERT INTO events (at, size, kinds, order_ids, details, actors)
    VALUES (made_at, cardinality(new_kinds), new_kinds, new_order_ids, new_details, nullif(new_actors, '{}'));
END $$;

-- Gives ids to the committed events that have none, and returns the last id. A change that rests on
-- another was inserted after that one's commit, so it has the higher serial and gets the higher id.
CREATE FUNCTION number_events() RETURNS bigint LANGUAGE plpgsql
SET enable_seqscan = off SET enable_bitmapscan = off SET jit = off AS $$
DECLARE
    fresh record;
BEGIN
    IF EXISTS (SELECT FROM events WHERE last_id IS NULL) THEN
        PERFORM pg_advisory_xact_lock('events'::regclass::oid::bigint);
        FOR fresh IN
            SELECT serial, (SELECT coalesce(max(last_id), 0) FROM events)
                + sum(size) OVER (ORDER BY serial) AS last_id
            FROM events WHERE last_id IS NULL
        LOOP
            UPDATE events SET last_id = fresh.last_id WHERE serial = fresh.serial;
        END LOOP;
    END IF;
    RETURN (SELECT coalesce(max(last_id), 0) FROM events);
END $$;

-- A prune leaves the last of its rows, emptied, so that ids go on from there.
CREATE FUNCTION last_pruned_event() RETURNS bigint LANGUAGE plpgsql SET enable_seqscan = off AS $$
BEGIN
    RETURN coalesce((SELECT last_id - size FROM events WHERE last_id IS NOT NULL ORDER BY last_id LIMIT 1), 0);
END $$;

-- name: last_pruned
SELECT last_pruned_event()

-- name: number
SELECT number_events()

-- name: time_of
SELECT at FROM events WHERE last_id >= $id AND $id > 0 ORDER BY last_id LIMIT 1

-- name: page_after
SELECT last_id - size + place AS id, kind, at, order_id, one.details,
       CASE cardinality(actors) WHEN 1 THEN actors[1] ELSE actor END AS actor
FROM events e, unnest(kinds, order_ids, e.details, actors) WITH ORDINALITY one (kind, order_id, details, actor, place)
WHERE last_id > $after
    AND last_id <= coalesce((SELECT min(last_id) FROM events WHERE last_id >= $after + $span), $after + $span)
    AND last_id - size + place BETWEEN $after + 1 AND $after + $span AND kind = ANY ($kinds)

-- name: page_of_order
-- OFFSET 0 keeps the planner from walking the whole feed in order.
SELECT last_id - size + place AS id, kind, at, order_id, one.details,
       CASE cardinality(actors) WHEN 1 THEN actors[1] ELSE actor END AS actor
FROM (
    SELECT * FROM (
        SELECT * FROM events
        WHERE event_orders(kinds, order_ids, details) && ARRAY[$order, order_moment($order)] AND last_id IS NOT NULL
        OFFSET 0
    ) touching WHERE last_id > $after AND $order = ANY (order_ids) ORDER BY last_id LIMIT $limit + 1
) e, unnest(kinds, order_ids, e.details, actors) WITH ORDINALITY one (kind, order_id, details, actor, place)
WHERE last_id - size + place > $after AND order_id = $order ORDER BY id LIMIT $limit

-- name: complete_page
-- Adds to each event of `page` what its order or its entry keeps. It ends early past max_lines.
SELECT * FROM (
    SELECT page.*, o.presale, o.allocation, o.first_expiry,
           coalesce(o.buyers[turn], n.buyer) AS buyer, coalesce(o.reference, n.reference) AS reference,
           o.buyers[turn - (details ->> 'transferred')::boolean::integer] AS previous_buyer,
           CASE WHEN details -> 'items' IS NULL THEN o.skus END AS skus,
           CASE WHEN details -> 'items' IS NULL THEN o.quantities END AS quantities,
           sum(coalesce(jsonb_array_length(details -> 'items'), cardinality(o.skus), 0)
               + coalesce(jsonb_array_length(details -> 'previous_items'), 0)) OVER (
               ORDER BY page.id ROWS BETWEEN UNBOUNDED PRECEDING AND 1 PRECEDING) AS lines
    FROM page LEFT JOIN LATERAL (
        SELECT array_append(past_buyers, buyer) AS buyers, 1 + coalesce((details ->> 'transfers')::integer, 0) AS turn,
               reference, presale, allocation,
               created_at + hold_seconds * interval '1 s' AS first_expiry,
               coalesce(first_skus, skus) AS skus, coalesce(first_quantities, quantities) AS quantities
        FROM orders WHERE id = page.order_id OFFSET 0
    ) o ON true LEFT JOIN LATERAL (
        SELECT buyer, reference FROM entries
        WHERE page.order_id IS NULL AND id = (details ->> 'entry_id')::uuid OFFSET 0
    ) n ON true
) counted WHERE coalesce(lines, 0) < $max_lines ORDER BY id
