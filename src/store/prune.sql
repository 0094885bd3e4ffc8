-- Pruning. It goes along the feed from its start, and an order or an entry goes with its last event.
-- The `pruned_` tables keep what the audit and the rules still need of them.

-- The last event before the first that is newer.
CREATE FUNCTION last_event_before(before timestamptz) RETURNS bigint LANGUAGE sql STABLE SET enable_seqscan = off AS $$
    SELECT coalesce(
        (SELECT last_id - size FROM events WHERE last_id IS NOT NULL AND at >= before ORDER BY last_id LIMIT 1),
        (SELECT max(last_id) FROM events), 0)
$$;

-- The end of the next part: whole commits, with about `most` events, up to `last` and to every webhook's place.
CREATE FUNCTION end_of_part(after bigint, most bigint, last bigint) RETURNS bigint
LANGUAGE sql STABLE SET enable_seqscan = off AS $$
    SELECT max(last_id) FROM events
    WHERE last_id > end_of_part.after AND last_id <= least(
        last, (SELECT min(w.after) FROM webhooks w), (SELECT min(last_id) FROM events WHERE last_id >= end_of_part.after + most))
$$;

-- Those whose last event is in this part of the feed, unless they are held.
CREATE FUNCTION finished_orders(after bigint, until bigint) RETURNS orders[]
LANGUAGE plpgsql STABLE SET enable_seqscan = off SET enable_bitmapscan = on AS $$
DECLARE
    ids uuid[] := ARRAY(SELECT unnest(order_ids) FROM events WHERE last_id > after AND last_id <= until);
    found_rows orders[] := ARRAY(SELECT o FROM orders o WHERE id = ANY (ids) AND status <> 'held');
    -- The rest have had only the event that made them.
    changed uuid[] := ARRAY(
        SELECT id FROM unnest(found_rows) WHERE num_nonnulls(version, hold_seconds, returned) > 0);
BEGIN
    IF changed = '{}' THEN
        RETURN found_rows;
    END IF;
    RETURN ARRAY(
        SELECT o::orders FROM unnest(found_rows) o WHERE id NOT IN (
            SELECT later FROM (
                SELECT * FROM (
                    SELECT last_id, order_ids FROM events
                    WHERE event_orders(kinds, order_ids, details) && changed AND last_id IS NOT NULL OFFSET 0
                ) touching WHERE last_id > until
                UNION ALL SELECT last_id, order_ids FROM events WHERE last_id IS NULL
            ) commits, unnest(order_ids) later WHERE later IS NOT NULL));
END $$;

-- Those of the finished offers, and those that ended in this part of the feed with no offer.
CREATE FUNCTION finished_entries(after bigint, until bigint, gone orders[]) RETURNS entries[]
LANGUAGE plpgsql STABLE SET enable_seqscan = off AS $$
DECLARE
    ids uuid[] := ARRAY(
        SELECT entry_id FROM unnest(gone) WHERE entry_id IS NOT NULL
        UNION ALL
        SELECT (detail ->> 'entry_id')::uuid FROM events, unnest(kinds, details) one (kind, detail)
        WHERE last_id > after AND last_id <= until AND kinds && '{entry_cancelled,entry_closed}'
            AND kind IN ('entry_cancelled', 'entry_closed') AND detail ->> 'order_id' IS NULL);
BEGIN
    RETURN ARRAY(SELECT e FROM entries e WHERE id = ANY (ids));
END $$;

-- Takes the orders out of their buyers' totals, whose rows are brought together on the way. Where a limit
-- may still bind, what they counted stays, as era -1. So it does where a waiting entry carries the total,
-- which must never be too high.
CREATE FUNCTION carry_totals(gone orders[]) RETURNS void LANGUAGE plpgsql SET enable_seqscan = off AS $$
DECLARE
    counted buyer_totals[] := ARRAY(
        SELECT (sale, buyer, sum((quantity - coalesce(returned, 0))::bigint * coalesce(counts_as, 1) * is_paid::integer),
                era)::buyer_totals
        FROM (
            SELECT unnest(sales) AS sale, buyer, coalesce(era, 0) AS era, status = 'confirmed' AS is_paid,
                   unnest(quantities) AS quantity, unnest(returned) AS returned, unnest(counts_as) AS counts_as
            FROM unnest(gone) WHERE buyer IS NOT NULL AND sales IS NOT NULL
        ) lines WHERE sale IS NOT NULL GROUP BY sale, buyer, era);
    removed buyer_totals[];
BEGIN
    WITH touched AS (
        SELECT sale, buyer, unnest(ARRAY[0, era]) AS era FROM unnest(counted)
        -- One that was changed may have moved a total in any later era.
        UNION
        SELECT sale, unnest(buyers), of_era FROM (
            SELECT sale, array_agg(DISTINCT who) AS buyers
            FROM unnest(gone) o, unnest(o.sales) sale, unnest(o.past_buyers || o.buyer) who
            WHERE o.version IS NOT NULL AND sale IS NOT NULL GROUP BY sale
        ) changed, unnest(eras_of(sale)) of_era WHERE of_era >= 0
    ), deleted AS (
        DELETE FROM buyer_totals t USING touched
        WHERE (t.sale, t.era, t.buyer) = (touched.sale, touched.era, touched.buyer) RETURNING t)
    SELECT array_agg(t) INTO removed FROM deleted;
    PERFORM add_to_totals(ARRAY(
        SELECT (sale, buyer, sum(units), era)::buyer_totals FROM (
            SELECT sale, buyer, units, 0 FROM unnest(removed)
            UNION ALL SELECT sale, buyer, -units, 0 FROM unnest(counted)
            UNION ALL SELECT sale, buyer, units, -1 FROM unnest(counted) c JOIN sales USING (sale)
            WHERE NOT archived AND NOT cancelled AND (
                per_buyer_limit IS NOT NULL
                OR (waitlist_state).waiting > 0
                    AND (SELECT total > 0 FROM entries e
                         WHERE e.buyer = c.buyer AND e.sale = c.sale AND past_number(status, number) = 0))
        ) moves (sale, buyer, units, era)
        GROUP BY sale, era, buyer HAVING sum(units) <> 0 ORDER BY sale, era, buyer));
END $$;

CREATE FUNCTION delete_orders(gone orders[]) RETURNS void LANGUAGE plpgsql SET enable_seqscan = off AS $$
DECLARE
    deleted bigint;
BEGIN
    DELETE FROM orders o USING unnest(gone) r WHERE o.id = r.id AND o.version IS NOT DISTINCT FROM r.version;
    GET DIAGNOSTICS deleted = ROW_COUNT;
    PERFORM fence(deleted = cardinality(gone), 'an order has changed');
    DELETE FROM receipts WHERE order_id = ANY (ARRAY(SELECT id FROM unnest(gone)));
    INSERT INTO pruned_lines AS p
    SELECT coalesce(sale, ''), sku, coalesce(allocation, ''),
           sum((quantity - coalesce(returned, 0)) * (status = 'confirmed')::integer), max(last_at)
    FROM (
        SELECT status, allocation, greatest(created_at, lapsed_at, expires_at) AS last_at, unnest(sales) AS sale,
               unnest(skus) AS sku, unnest(quantities) AS quantity, unnest(returned) AS returned
        FROM unnest(gone)
    ) lines GROUP BY 1, 2, 3
    ON CONFLICT (sale, sku, allocation) DO UPDATE SET
        sold = p.sold + excluded.sold, last_at = greatest(p.last_at, excluded.last_at);
    PERFORM carry_totals(gone);
END $$;

CREATE FUNCTION delete_entries(ids uuid[]) RETURNS void LANGUAGE plpgsql SET enable_seqscan = off AS $$
BEGIN
    WITH deleted AS (DELETE FROM entries WHERE id = ANY (ids) RETURNING sale, rank)
    INSERT INTO pruned_lists AS p
    SELECT sale, count(*), count(*) FILTER (WHERE rank < first_late()) FROM deleted GROUP BY sale
    ON CONFLICT (sale) DO UPDATE SET entries = p.entries + excluded.entries, entrants = p.entrants + excluded.entrants;
END $$;

-- One at a time, and never across a webhook's seek.
CREATE FUNCTION lock_start_of_feed() RETURNS bigint LANGUAGE plpgsql AS $$
BEGIN
    PERFORM pg_advisory_xact_lock('webhooks'::regclass::oid::bigint);
    RETURN last_pruned_event();
END $$;

-- Prunes the next part of the feed, or with `dry_after` only counts the part after that event. `until` is
-- NULL if there is none. `entrants` says by sale how many it has found that must wait for their draw.
CREATE FUNCTION prune_part(
    dry_after bigint, most bigint, last bigint,
    OUT until bigint, OUT events bigint, OUT orders bigint, OUT entries bigint, OUT keys bigint, OUT entrants jsonb
) LANGUAGE plpgsql AS $$
DECLARE
    after bigint := coalesce(dry_after, lock_start_of_feed());
    gone orders[];
    ended entries[];
BEGIN
    until := end_of_part(after, most, last);
    gone := finished_orders(after, until);
    ended := finished_entries(after, until, gone);
    events := coalesce(until - after, 0);
    orders := cardinality(gone);
    entries := (SELECT count(*) FROM unnest(ended) WHERE rank >= first_late());
    keys := (SELECT count(key) FROM unnest(gone))
        + (SELECT count(*) FROM receipts WHERE order_id = ANY (ARRAY(SELECT id FROM unnest(gone))));
    entrants := (SELECT coalesce(jsonb_object_agg(sale, many), '{}') FROM (
        SELECT sale, count(*) AS many FROM unnest(ended) WHERE rank < first_late() GROUP BY sale) counted);
    IF dry_after IS NOT NULL OR until IS NULL THEN
        RETURN;
    END IF;
    PERFORM delete_orders(gone);
    PERFORM delete_entries(ARRAY(SELECT id FROM unnest(ended) WHERE rank >= first_late()));
    INSERT INTO spent_entrants SELECT sale, id FROM unnest(ended) WHERE rank < first_late() ON CONFLICT DO NOTHING;
    DELETE FROM events WHERE last_id >= after AND last_id < until;
    UPDATE events SET size = 0, kinds = '{}', order_ids = '{}', details = '{}', actors = NULL WHERE last_id = until;
END $$;

-- Some of a draw that is spent as a whole. From the first of these on, the draw is no longer shown.
CREATE FUNCTION prune_entrants(sale_name text, most bigint) RETURNS bigint
LANGUAGE plpgsql SET enable_seqscan = off AS $$
DECLARE
    ids uuid[];
BEGIN
    PERFORM lock_start_of_feed();
    ids := ARRAY(SELECT entry_id FROM spent_entrants WHERE sale = sale_name ORDER BY entry_id LIMIT most);
    DELETE FROM spent_entrants WHERE sale = sale_name AND entry_id = ANY (ids);
    -- There are never more tickets than entrants, so the last of them go together.
    DELETE FROM tickets WHERE ctid = ANY (ARRAY(SELECT ctid FROM tickets WHERE sale = sale_name ORDER BY rank LIMIT most));
    PERFORM delete_entries(ids);
    RETURN cardinality(ids);
END $$;

-- Looks at the next rows of both indexes of orders, and deletes those that find none. Gives where to go on.
CREATE FUNCTION prune_index(INOUT of_kind text, INOUT of_name text, INOUT of_id uuid, most bigint)
LANGUAGE plpgsql SET enable_seqscan = off AS $$
DECLARE
    next_rows order_index[] := ARRAY(
        SELECT (kind, name, id, ids)::order_index FROM (
            (SELECT kind, name, last_id AS id, ids FROM order_index
             WHERE (kind, name, last_id) > (of_kind, of_name, of_id) ORDER BY 1, 2, 3 LIMIT most)
            UNION ALL
            (SELECT kind, name, id, ARRAY[id] FROM amended_index
             WHERE (kind, name, id) > (of_kind, of_name, of_id) ORDER BY 1, 2, 3 LIMIT most)
        ) both_tables ORDER BY kind, name, id FETCH FIRST most ROWS WITH TIES);
    last_row order_index := next_rows[cardinality(next_rows)];
BEGIN
    WITH empty AS (
        SELECT * FROM unnest(next_rows) r
        WHERE (SELECT true FROM orders WHERE id BETWEEN r.ids[1] AND r.last_id AND array_position(r.ids, id) > 0 LIMIT 1) IS NULL
    ), of_new AS (
        DELETE FROM order_index i USING empty e
        WHERE (i.kind, i.name, i.last_id) = (e.kind, e.name, e.last_id) AND i.ids = e.ids
    ), of_amended AS (
        DELETE FROM amended_index i USING empty e WHERE (i.kind, i.name, i.id) = (e.kind, e.name, e.last_id))
    INSERT INTO pruned_names SELECT DISTINCT kind, name FROM empty ON CONFLICT DO NOTHING;
    of_kind := last_row.kind;
    of_name := last_row.name;
    of_id := last_row.last_id;
END $$;

-- name: now
-- Numbering locks the feed's readers out until its statement ends, so it is no part of `reach`, which is long.
SELECT books_now() FROM number_events()

-- name: reach
SELECT last_pruned_event() AS after, last_event_before($before) AS last

-- name: webhooks_behind
SELECT ARRAY(SELECT name FROM webhooks WHERE after < $last ORDER BY name)

-- name: forget_webhook
WITH forgotten AS (DELETE FROM webhooks WHERE name = $name RETURNING 1) SELECT EXISTS (SELECT FROM forgotten)

-- name: part
SELECT p.* FROM check_routines($routines_digest), prune_part($dry_after, $most, $last) p

-- name: spent_draws
-- Each with the entrants that it has left. `counted` are those that a dry run has found.
SELECT coalesce(jsonb_object_agg(sale, found), '{}') FROM (
    SELECT sale, sum(found) AS found FROM (
        SELECT sale, count(*) FROM spent_entrants GROUP BY sale
        UNION ALL SELECT key COLLATE "C", value::bigint FROM jsonb_each_text($counted)
    ) stored_and_counted (sale, found) GROUP BY sale
) spent JOIN sales USING (sale) LEFT JOIN pruned_lists p USING (sale)
WHERE ((waitlist_state).drawn_at IS NOT NULL OR cancelled) AND found + coalesce(p.entrants, 0) = (waitlist_state).entrants

-- name: entrants
SELECT prune_entrants($sale, $most) FROM check_routines($routines_digest)

-- name: index
SELECT p.* FROM check_routines($routines_digest), prune_index($kind, $name, $id, $most) p
