-- `buyer_totals`: what each buyer counts in each sale. And the erasure of a buyer.

CREATE FUNCTION read_totals(sale_names text[], buyers text[]) RETURNS buyer_totals[]
LANGUAGE plpgsql STABLE STRICT AS $$
BEGIN
    RETURN ARRAY(
        SELECT t FROM unnest(sale_names, buyers) asked (sale, buyer), LATERAL (
            SELECT t FROM buyer_totals t WHERE sale = asked.sale AND buyer = asked.buyer OFFSET 0) stored);
END $$;

CREATE FUNCTION add_to_totals(changes buyer_totals[]) RETURNS void LANGUAGE plpgsql STRICT AS $$
BEGIN
    INSERT INTO buyer_totals AS t SELECT * FROM unnest(changes)
    ON CONFLICT (sale, buyer) DO UPDATE SET units = t.units + excluded.units;
END $$;

-- A total that is not zero is that of an order which has been made since the erasure's read.
CREATE FUNCTION delete_totals(who text) RETURNS void LANGUAGE plpgsql STRICT SET enable_seqscan = off AS $$
BEGIN
    DELETE FROM buyer_totals WHERE sale = ANY (ARRAY(SELECT sale FROM sales)) AND buyer = who AND units = 0;
END $$;

-- A drop fills these tables faster than they are analysed, so the plan must not rest on their size.
-- No hold lasts more than a day.
CREATE FUNCTION buyer_in_sale(
    who text, sale_name text, at timestamptz, OUT units bigint, OUT entry entries, OUT holds orders[]
) LANGUAGE plpgsql STABLE SET enable_seqscan = off SET plan_cache_mode = force_generic_plan AS $$
DECLARE
    earliest timestamptz := at - interval '24 hours';
BEGIN
    units := coalesce((SELECT t.units FROM buyer_totals t WHERE sale = sale_name AND buyer = who), 0);
    entry := (
        SELECT e FROM (SELECT e FROM entries e WHERE buyer = who AND sale = sale_name OFFSET 0) theirs
        ORDER BY (e).number DESC LIMIT 1);
    holds := ARRAY(
        SELECT o FROM (
            SELECT o FROM orders o
            WHERE order_week(created_at) IN (order_week(earliest), order_week(at + interval '24 hours'))
                AND buyer = who AND created_at >= earliest OFFSET 0) recent
        WHERE (o).status = 'held' AND (o).expires_at > at AND sale_name = ANY ((o).sales)
        ORDER BY (o).id);
END $$;

-- name: in_sale
SELECT * FROM buyer_in_sale($buyer, $sale, $now)

-- name: totals
SELECT sale, units, per_buyer_limit FROM sales s, LATERAL (
    SELECT units FROM buyer_totals WHERE sale = s.sale AND buyer = $buyer AND units > 0 OFFSET 0) t
ORDER BY sale LIMIT $limit

-- name: read_for_erasure
SELECT books_now() AS at, order_rows AS orders, entries, has_more OR cardinality(entries) = $most AS has_more
FROM unlocked_orders($buyer, $most, $max_lines),
     (SELECT ARRAY(SELECT e FROM entries e WHERE buyer = $buyer LIMIT $most) AS entries) theirs

-- name: erase
-- Like a batch's commit, it is written whole or fenced, and finds rows by their keys. The orders' new
-- version fences a commit that was decided on them as they were.
SELECT set_config('lock_timeout', '100ms', true),
       set_config('enable_seqscan', 'off', true),
       set_config('enable_hashjoin', 'off', true),
       check_routines($routines_digest),
       update_orders($orders, $version),
       add_to_totals($totals),
       delete_totals($wholly_erased),
       erase_entries($entry_ids),
       insert_events($event_kinds, $event_orders, $event_details, $event_actors, $at)
