-- `places`: each choice of each waiting entry. `entered_skus`: the SKUs that any has ever named.

-- Narrows the search to the places that are worth judging; `decide` has the last word on each. For each
-- SKU and quantity that fits or could save units, it gives the first, at most per_group. It probes the
-- index for each, so the entries that want something else cost nothing, however many they are.
CREATE FUNCTION candidates(s sales, per_group bigint, skips_saved boolean)
RETURNS TABLE (id uuid, rank uuid, fits boolean) LANGUAGE plpgsql STABLE SET enable_sort = off AS $$
DECLARE
    is_saving boolean := (s.waitlist).save_seconds > 0;
    product skus;
    wanted text := '';
    in_stock bigint;
    largest bigint;
    last_rank uuid;
    size bigint;
    is_only boolean;
    turns_left bigint;
BEGIN
    LOOP
        wanted := (SELECT sku FROM places WHERE sale = s.sale AND sku > wanted ORDER BY sku LIMIT 1);
        EXIT WHEN wanted IS NULL;
        SELECT * INTO product FROM skus
        WHERE sku = wanted AND (sale = s.sale) IS TRUE AND NOT archived AND NOT part_only;
        CONTINUE WHEN NOT FOUND;
        SELECT min(stock / per_unit),
               CASE WHEN is_saving AND min(stock) > 0 THEN min((stock + held + sold + allocated) / per_unit) END
        INTO in_stock, largest FROM bounds_of(product) b, stock_sums(b.sku);
        largest := least(
            coalesce(largest, in_stock), least(s.per_order_limit, s.per_buyer_limit) / nullif(product.counts_as, 0));
        CONTINUE WHEN largest = 0;
        last_rank := 'ffffffff-ffff-ffff-ffff-ffffffffffff';
        IF skips_saved AND is_saving THEN
            last_rank := coalesce((
                SELECT min(save.rank::text COLLATE "C")::uuid FROM unnest((s.waitlist_state).saves) save
                WHERE NOT is_over AND save.sku = ANY (wanted || product.parts)), last_rank);
        END IF;

        size := 0;
        LOOP
            size := (SELECT quantity FROM places
                     WHERE sale = s.sale AND sku = wanted AND quantity > size AND quantity <= largest
                     ORDER BY quantity LIMIT 1);
            EXIT WHEN size IS NULL;
            fits := size <= in_stock;
            -- The first that the stock cannot serve may save what is left.
            turns_left := in_stock / size + is_saving::integer;
            FOR id, rank, is_only IN
                SELECT p.entry_id, p.rank, p.is_only FROM places p
                WHERE p.sale = s.sale AND sku = wanted AND quantity = size AND p.rank <= last_rank
                    AND (product.counts_as = 0 OR s.per_buyer_limit IS NULL
                         OR s.per_buyer_limit - size * product.counts_as >= coalesce(
                             (SELECT t.units FROM buyer_totals t WHERE t.sale = p.sale AND t.buyer = p.buyer), 0))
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
            FROM candidates(s, turns, true) GROUP BY id, rank
        ) counted WHERE ahead < turns ORDER BY rank);
END $$;

CREATE FUNCTION delete_places(gone places[]) RETURNS void LANGUAGE plpgsql STRICT AS $$
BEGIN
    DELETE FROM places WHERE ctid = ANY (ARRAY(
        SELECT (SELECT ctid FROM places WHERE (sale, sku, quantity, rank) = (r.sale, r.sku, r.quantity, r.rank))
        FROM unnest(gone) r));
END $$;

CREATE FUNCTION insert_places(rows places[]) RETURNS void LANGUAGE plpgsql STRICT AS $$
BEGIN
    INSERT INTO places SELECT * FROM unnest(rows);
    INSERT INTO entered_skus SELECT DISTINCT sku FROM unnest(rows) ON CONFLICT DO NOTHING;
END $$;

-- name: samples
SELECT sku, array_agg(rank ORDER BY position) AS ranks, array_agg(position ORDER BY position) AS positions
FROM (
    SELECT sku, rank, dense_rank() OVER in_line AS position, lead(false, 1, true) OVER in_line AS is_last
    FROM places WHERE sale = $sale WINDOW in_line AS (PARTITION BY sku ORDER BY rank)
) waiting
WHERE position < 1000 OR is_last OR position % 10 = 0 AND position % (10 ^ (length(position::text) - 3))::bigint = 0
GROUP BY sku
