-- `entries`: the waitlists' entries. A row has no version: whoever changes one also moves its sale's.

-- The kinds are those of `Pick`.
CREATE FUNCTION pick_entries(sale_name text, kind text, most integer, taken text) RETURNS uuid[]
LANGUAGE plpgsql STABLE SET enable_sort = off AS $$
DECLARE
    s sales := (SELECT sales FROM sales WHERE sale = sale_name);
    turns bigint := greatest(0, least(most, (s.waitlist).max_offers - (s.waitlist_state).offered));
BEGIN
    CASE kind
    WHEN 'claims' THEN
        RETURN ARRAY(SELECT id FROM candidates(s, taken, 1, false) GROUP BY rank, id ORDER BY rank);
    WHEN 'turns' THEN
        RETURN first_candidates(s, turns);
    WHEN 'unranked' THEN
        RETURN ARRAY(
            SELECT id FROM entries
            WHERE sale = sale_name AND (s.waitlist).wait_for_value AND number > 0 AND number > (s.waitlist_state).ranked
                AND number <= least((s.waitlist_state).entrants, (s.waitlist_state).ranked + most)
            ORDER BY number);
    WHEN 'waiting' THEN
        RETURN ARRAY(
            SELECT entry_id FROM (
                SELECT entry_id, rank FROM places WHERE sale = sale_name ORDER BY sku, quantity, total, rank LIMIT most) first
            GROUP BY rank, entry_id ORDER BY rank);
    END CASE;
END $$;

-- Entries by id, by their buyer while they are live, and by pick. It also gives what comes with them:
-- their sales, and for candidates, their SKUs, the parts of those, and their buyers' totals.
CREATE FUNCTION read_entries(
    entry_ids uuid[], live_sales text[], live_buyers text[],
    pick_sales text[], pick_kinds text[], pick_sizes integer[], pick_skus text[],
    OUT entry_rows entries[], OUT picked jsonb, OUT sale_names text[], OUT sku_names text[],
    OUT totals buyer_totals[]
) LANGUAGE plpgsql STABLE STRICT AS $$
DECLARE
    ids uuid[];
    candidate_ids uuid[];
BEGIN
    picked := '[]';
    FOR pick IN 1..cardinality(pick_sales) LOOP
        ids := pick_entries(pick_sales[pick], pick_kinds[pick], pick_sizes[pick], pick_skus[pick]);
        picked := picked || jsonb_build_array(ids);
        entry_ids := entry_ids || ids;
        IF pick_kinds[pick] IN ('claims', 'turns') THEN
            candidate_ids := candidate_ids || ids;
        END IF;
    END LOOP;
    entry_rows := ARRAY(
        SELECT e FROM entries e WHERE id = ANY (entry_ids)
        UNION ALL
        SELECT e FROM unnest(live_sales, live_buyers) asked (sale, buyer), LATERAL (
            SELECT e FROM entries e
            WHERE e.buyer = asked.buyer AND e.sale = asked.sale AND past_number(status, number) = 0
            OFFSET 0) live);
    sale_names := ARRAY(SELECT DISTINCT sale FROM unnest(entry_rows));
    IF candidate_ids <> '{}' THEN
        SELECT read_totals(array_agg(sale), array_agg(buyer), true) INTO totals FROM entries WHERE id = ANY (candidate_ids);
        sku_names := ARRAY(SELECT DISTINCT unnest(sku || choice_skus) FROM entries WHERE id = ANY (candidate_ids));
        sku_names := sku_names || ARRAY(SELECT unnest(parts) FROM skus WHERE sku = ANY (sku_names));
    END IF;
END $$;

CREATE FUNCTION insert_entries(rows entries[]) RETURNS void LANGUAGE plpgsql STRICT AS $$
BEGIN
    INSERT INTO entries SELECT * FROM unnest(rows);
END $$;

-- It leaves the buyer and the reference alone, which may have been erased since the load, and the rank.
CREATE FUNCTION update_entries(changes entries[]) RETURNS void LANGUAGE plpgsql STRICT AS $$
DECLARE
    written bigint;
BEGIN
    UPDATE entries e SET
        status = r.status, sku = r.sku, quantity = r.quantity, order_id = r.order_id, total = r.total,
        changed = r.changed, choice_skus = r.choice_skus, choice_quantities = r.choice_quantities
    FROM unnest(changes) r WHERE e.ctid = (SELECT ctid FROM entries WHERE id = r.id);
    GET DIAGNOSTICS written = ROW_COUNT;
    PERFORM fence(written = cardinality(changes), 'an entry has changed');
END $$;

CREATE FUNCTION erase_entries(ids uuid[]) RETURNS void LANGUAGE plpgsql STRICT SET enable_seqscan = off AS $$
DECLARE
    written bigint;
BEGIN
    UPDATE entries SET buyer = NULL, reference = NULL WHERE id = ANY (ids) AND num_nonnulls(buyer) = 1;
    GET DIAGNOSTICS written = ROW_COUNT;
    PERFORM fence(written = cardinality(ids), 'an entry has been erased');
END $$;

-- name: one
SELECT e FROM entries e WHERE id = $id

-- name: page
-- A part for each index: by buyer; all or the waiting; and by any other status.
SELECT e FROM (
    (SELECT e FROM entries e
     WHERE buyer = $buyer AND sale = $sale AND number + 0 > $after
         AND ($statuses = '{}' OR status = ANY ($statuses)))
    UNION ALL
    (SELECT e FROM entries e
     WHERE $buyer IS NULL AND sale = $sale AND number > 0 AND number > $after
         AND ($statuses = '{}' OR 'waiting' = ANY ($statuses)
              AND (SELECT (waitlist_state).waiting > 0 FROM sales WHERE sale = $sale))
         AND ($statuses = '{}' OR status = 'waiting')
     ORDER BY number LIMIT $limit)
    UNION ALL
    SELECT e FROM unnest($statuses) asked, LATERAL (
        SELECT e FROM entries e
        WHERE $buyer IS NULL AND sale = $sale AND status <> 'waiting' AND status = asked AND number > $after
        ORDER BY number LIMIT $limit) others
) found ORDER BY (e).number LIMIT $limit

-- name: numbered
SELECT e, s FROM entries e JOIN sales s USING (sale) WHERE sale = $sale AND number > 0 AND number = $number

-- name: in_turn
-- Those that were ranked as they joined, or else by the draw, and then those that came late, by their number.
SELECT e FROM sales s, LATERAL (
    (SELECT e, rank FROM entries e
     WHERE sale = $sale AND rank < first_late() AND rank < '01000000-0000-0000-0000-000000000000'
         AND rank > $after_rank AND status = 'waiting'
     ORDER BY rank LIMIT $limit)
    UNION ALL
    (SELECT e, t.rank FROM tickets t, LATERAL (SELECT e FROM entries e WHERE id = t.entry_id OFFSET 0) its
     WHERE t.sale = $sale AND t.rank > $after_rank AND (e).status = 'waiting'
     ORDER BY t.rank LIMIT $limit)
    UNION ALL
    (SELECT e, rank FROM entries e
     WHERE sale = $sale AND number > 0 AND number > greatest((s.waitlist_state).entrants, $after) AND status = 'waiting'
     ORDER BY number LIMIT $limit)
) found
WHERE s.sale = $sale AND (s.waitlist_state).drawn_at IS NOT NULL AND (s.waitlist_state).waiting > 0
ORDER BY found.rank LIMIT $limit

-- name: of_buyer
SELECT e, s FROM entries e JOIN sales s USING (sale) WHERE buyer = $buyer
ORDER BY created_at DESC, number DESC LIMIT $limit

-- name: live_of_buyer
SELECT id FROM entries WHERE buyer = $buyer AND past_number(status, number) = 0

-- name: polled
SELECT id, status, sale, sku, rank, coalesce(weight, 1) AS weight,
       CASE status WHEN 'offered' THEN (SELECT expires_at FROM orders WHERE id = order_id) END AS expires_at,
       (SELECT (waitlist_state).changes FROM sales WHERE sale = e.sale) AS changes
FROM unnest($ids) asked, LATERAL (SELECT * FROM entries WHERE id = asked OFFSET 0) e

-- name: changed
SELECT ARRAY(SELECT id FROM entries WHERE sale = $sale AND changed > $after ORDER BY changed LIMIT $limit),
       (waitlist_state).changes
FROM sales WHERE sale = $sale

-- name: rank
SELECT rank, coalesce(weight, 1) FROM entries WHERE id = $id AND sale = $sale

-- name: drawn
-- Those that were ranked as they joined, or else by the draw. It gives no row at all if a prune has begun on them.
SELECT coalesce(array_agg(id ORDER BY rank), '{}'), coalesce(array_agg(weight ORDER BY rank), '{}') FROM (
    (SELECT rank, id, coalesce(weight, 1) AS weight FROM entries
     WHERE sale = $sale AND rank < first_late() AND rank < '01000000-0000-0000-0000-000000000000' AND rank > $after
     ORDER BY rank LIMIT $limit)
    UNION ALL
    (SELECT rank, entry_id, weight FROM tickets WHERE sale = $sale AND rank > $after ORDER BY rank LIMIT $limit)
    ORDER BY rank LIMIT $limit
) page HAVING NOT EXISTS (SELECT FROM pruned_lists WHERE sale = $sale AND entrants > 0)
