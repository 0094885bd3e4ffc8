-- `buyer_totals`: what each buyer counts in each sale. And the erasure of a buyer.

-- The eras in which the sale has totals: mostly one, and one for each quarter of a million events while it
-- has had no limit.
CREATE FUNCTION eras_of(sale_name text) RETURNS integer[] LANGUAGE plpgsql STABLE SET enable_seqscan = off AS $$
DECLARE
    eras integer[] := '{}';
    next_era integer := -2;
BEGIN
    LOOP
        next_era := (SELECT era FROM buyer_totals WHERE sale = sale_name AND era > next_era ORDER BY era LIMIT 1);
        EXIT WHEN next_era IS NULL;
        eras := eras || next_era;
    END LOOP;
    RETURN eras;
END $$;

-- One row, also for a buyer who has none. With `era = ANY`, Postgres would read the whole sale's.
CREATE FUNCTION total_of(sale_name text, eras integer[], who text) RETURNS TABLE (units bigint)
LANGUAGE sql STABLE AS $$
    SELECT coalesce(sum(units), 0)::bigint FROM unnest(eras) asked, LATERAL (
        SELECT units FROM buyer_totals WHERE sale = sale_name AND era = asked AND buyer = who OFFSET 0) in_era
$$;

-- Only in the sales that have a limit. With `zeros`, also for the buyers who have none.
CREATE FUNCTION read_totals(sale_names text[], buyers text[], zeros boolean) RETURNS buyer_totals[]
LANGUAGE plpgsql STABLE STRICT AS $$
DECLARE
    name text;
    names text[];
    eras integer[];
    totals buyer_totals[];
BEGIN
    FOR name IN SELECT sale FROM sales WHERE sale = ANY (sale_names) AND per_buyer_limit IS NOT NULL LOOP
        names := ARRAY(
            SELECT DISTINCT buyer COLLATE "C" FROM unnest(sale_names, buyers) pairs (sale, buyer) WHERE sale = name);
        IF zeros THEN
            totals := totals || ARRAY(SELECT (name, buyer, 0, 0)::buyer_totals FROM unnest(names) buyer);
        END IF;
        eras := eras_of(name);
        totals := totals || ARRAY(
            SELECT (name, who, sum(units), 0)::buyer_totals FROM unnest(eras) asked, unnest(names) who, LATERAL (
                SELECT units FROM buyer_totals WHERE sale = name AND era = asked AND buyer = who OFFSET 0) in_era
            GROUP BY who);
    END LOOP;
    RETURN totals;
END $$;

CREATE FUNCTION add_to_totals(changes buyer_totals[]) RETURNS void LANGUAGE plpgsql STRICT AS $$
BEGIN
    INSERT INTO buyer_totals AS t SELECT * FROM unnest(changes)
    ON CONFLICT (sale, era, buyer) DO UPDATE SET units = t.units + excluded.units;
END $$;

-- A sum that is not zero is that of an order which has been made since the erasure's read.
CREATE FUNCTION delete_totals(who text) RETURNS void LANGUAGE plpgsql STRICT SET enable_seqscan = off AS $$
BEGIN
    WITH theirs AS (
        SELECT t.* FROM sales s, unnest(eras_of(s.sale)) asked, LATERAL (
            SELECT * FROM buyer_totals WHERE sale = s.sale AND era = asked AND buyer = who FOR UPDATE) t
    ), gone AS (
        SELECT sale, era FROM theirs
        WHERE era < 0 OR sale IN (SELECT sale FROM theirs WHERE era >= 0 GROUP BY sale HAVING sum(units) = 0))
    DELETE FROM buyer_totals t USING gone WHERE (t.sale, t.era, t.buyer) = (gone.sale, gone.era, who);
END $$;

-- A drop fills these tables faster than they are analysed, so the plan must not rest on their size.
-- No hold lasts more than a day.
CREATE FUNCTION buyer_in_sale(
    who text, sale_name text, at timestamptz, OUT units bigint, OUT entry entries, OUT holds orders[]
) LANGUAGE plpgsql STABLE SET enable_seqscan = off SET plan_cache_mode = force_generic_plan AS $$
DECLARE
    earliest timestamptz := at - interval '24 hours';
    total_eras integer[] := eras_of(sale_name);
    eras integer[] := order_eras();
BEGIN
    units := (SELECT * FROM total_of(sale_name, total_eras, who));
    entry := (
        SELECT e FROM (SELECT e FROM entries e WHERE buyer = who AND sale = sale_name OFFSET 0) theirs
        ORDER BY (e).number DESC LIMIT 1);
    holds := ARRAY(
        SELECT o FROM (
            SELECT o FROM orders o
            WHERE coalesce(era, 0) = ANY (eras) AND buyer = who AND created_at >= earliest OFFSET 0) recent
        WHERE (o).status = 'held' AND (o).expires_at > at AND sale_name = ANY ((o).sales)
        ORDER BY (o).id);
END $$;

-- name: in_sale
SELECT * FROM buyer_in_sale($buyer, $sale, $now)

-- name: totals
SELECT sale, units, per_buyer_limit FROM sales, eras_of(sale) eras, total_of(sale, eras, $buyer)
WHERE units > 0 ORDER BY sale LIMIT $limit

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
