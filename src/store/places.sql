-- `places`: each choice of each waiting entry. `entered_skus`: the SKUs that any has ever named.
-- `tickets`: the order of a draw with a public value.

-- A list's SKUs that may have stock. With `taken`, only that one and its bundles.
CREATE FUNCTION wanted_skus(sale_name text, taken text) RETURNS SETOF skus LANGUAGE plpgsql STABLE AS $$
DECLARE
    names text[];
BEGIN
    IF taken IS NULL THEN
        names := ARRAY(
            SELECT sku FROM entered_skus w WHERE sale = sale_name
                AND (parts <> '{}' OR (SELECT true FROM stock WHERE sku = w.sku AND stock > 0 LIMIT 1)));
    ELSE
        names := taken || ARRAY(SELECT sku FROM entered_skus WHERE sale = sale_name AND parts <> '{}' AND taken = ANY (parts));
    END IF;
    RETURN QUERY SELECT * FROM skus
    WHERE sku = ANY (names) AND (sale = sale_name) IS TRUE AND NOT archived AND NOT part_only;
END $$;

-- Narrows the search to the places that are worth judging; `decide` has the last word on each. A group is
-- the places that want one quantity of a SKU, and whose buyers have the same total. For each group that fits
-- or could save units, it gives the first, at most per_group. It probes the index for each, so the
-- entries that want something else, or are at their limit, cost nothing, however many they are.
CREATE FUNCTION candidates(s sales, taken text, per_group bigint, skips_saved boolean)
RETURNS TABLE (id uuid, rank uuid, fits boolean) LANGUAGE plpgsql STABLE SET enable_sort = off AS $$
DECLARE
    is_saving boolean := (s.waitlist).save_seconds > 0;
    eras integer[];
    product skus;
    in_stock bigint;
    largest bigint;
    last_rank uuid;
    size bigint;
    has bigint;
    room bigint;
    is_only boolean;
    turns_left bigint;
BEGIN
    FOR product IN SELECT * FROM wanted_skus(s.sale, taken) LOOP
        CONTINUE WHEN NOT EXISTS (SELECT FROM places WHERE sale = s.sale AND sku = product.sku);
        SELECT min(stock / per_unit),
               CASE WHEN is_saving AND min(stock) > 0 THEN min((stock + held + sold + allocated) / per_unit) END
        INTO in_stock, largest FROM bounds_of(product) b, stock_sums(b.sku);
        largest := least(coalesce(largest, in_stock), s.per_order_limit / nullif(product.counts_as, 0));
        last_rank := 'ffffffff-ffff-ffff-ffff-ffffffffffff';
        IF skips_saved AND is_saving THEN
            last_rank := coalesce((
                SELECT min(save.rank::text COLLATE "C")::uuid FROM unnest((s.waitlist_state).saves) save
                WHERE NOT is_over AND save.sku = ANY (product.sku || product.parts)), last_rank);
        END IF;

        size := 0;
        has := 0;
        LOOP
            -- Two probes, since Postgres would start a comparison of both columns at the first of that size.
            has := (SELECT total FROM places WHERE sale = s.sale AND sku = product.sku AND quantity = size AND total > has
                    ORDER BY total LIMIT 1);
            IF has IS NULL THEN
                SELECT quantity, total INTO size, has FROM places
                WHERE sale = s.sale AND sku = product.sku AND quantity > size AND quantity <= largest
                ORDER BY quantity, total LIMIT 1;
                EXIT WHEN NOT FOUND;
            END IF;
            -- The most that its buyer may have. NULL if there is no bound.
            room := s.per_buyer_limit - size * nullif(product.counts_as, 0);
            CONTINUE WHEN has > room;
            IF room IS NOT NULL AND eras IS NULL THEN
                eras := eras_of(s.sale);
            END IF;
            fits := size <= in_stock;
            -- The first that the stock cannot serve may save what is left.
            turns_left := in_stock / size + is_saving::integer;
            FOR id, rank, is_only IN
                SELECT p.entry_id, p.rank, p.is_only FROM places p
                WHERE p.sale = s.sale AND sku = product.sku AND quantity = size AND total = has AND p.rank <= last_rank
                    AND (room IS NULL OR room >= (SELECT units FROM total_of(p.sale, eras, p.buyer)))
                ORDER BY p.rank LIMIT per_group
            LOOP
                RETURN NEXT;
                -- One that has other choices may leave these units to the next.
                turns_left := turns_left - is_only::integer;
                EXIT WHEN turns_left = 0;
            END LOOP;
        END LOOP;
    END LOOP;
END $$;

-- In the list's order, as far as `turns` entries that fit.
CREATE FUNCTION first_candidates(s sales, turns bigint) RETURNS uuid[] LANGUAGE plpgsql STABLE AS $$
BEGIN
    RETURN ARRAY(
        SELECT id FROM (
            SELECT id, rank, count(nullif(bool_or(fits), false)) OVER (
                ORDER BY rank ROWS BETWEEN UNBOUNDED PRECEDING AND 1 PRECEDING) AS ahead
            FROM candidates(s, NULL, turns, true) GROUP BY id, rank
        ) counted WHERE ahead < turns ORDER BY rank);
END $$;

CREATE FUNCTION delete_places(gone places[]) RETURNS void LANGUAGE plpgsql STRICT AS $$
BEGIN
    DELETE FROM places WHERE ctid = ANY (ARRAY(
        SELECT (SELECT ctid FROM places
                WHERE (sale, sku, quantity, total, rank) = (r.sale, r.sku, r.quantity, r.total, r.rank))
        FROM unnest(gone) r));
END $$;

CREATE FUNCTION insert_places(rows places[]) RETURNS void LANGUAGE plpgsql STRICT AS $$
BEGIN
    INSERT INTO places SELECT * FROM unnest(rows);
END $$;

CREATE FUNCTION add_to_entered_skus(sale_names text[], sku_names text[], units bigint[]) RETURNS void
LANGUAGE plpgsql STRICT AS $$
BEGIN
    INSERT INTO entered_skus AS e
    SELECT sale, name, coalesce((SELECT parts FROM skus WHERE sku = name), '{}'), more
    FROM unnest(sale_names, sku_names, units) changes (sale, name, more)
    ON CONFLICT (sale, sku) DO UPDATE SET waitlisted = e.waitlisted + excluded.waitlisted WHERE excluded.waitlisted <> 0;
END $$;

CREATE FUNCTION insert_tickets(rows tickets[]) RETURNS void LANGUAGE plpgsql STRICT AS $$
BEGIN
    INSERT INTO tickets SELECT * FROM unnest(rows);
END $$;

-- name: samples
SELECT sku, array_agg(rank ORDER BY position) AS ranks, array_agg(position ORDER BY position) AS positions
FROM (
    SELECT sku, rank, dense_rank() OVER in_line AS position, lead(false, 1, true) OVER in_line AS is_last
    FROM places WHERE sale = $sale WINDOW in_line AS (PARTITION BY sku ORDER BY rank)
) waiting
WHERE position < 1000 OR is_last OR position % 10 = 0 AND position % (10 ^ (length(position::text) - 3))::bigint = 0
GROUP BY sku
