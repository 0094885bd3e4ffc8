-- `skus`: each SKU's sale, supply and terms.

-- A term that is a plain SKU's is sent as NULL. Postgres keeps a buffer for each other field of each
-- record, which would double the time of a load with many SKUs.
CREATE FUNCTION read_skus(names text[]) RETURNS skus[] LANGUAGE plpgsql STABLE STRICT AS $$
BEGIN
    RETURN ARRAY(
        SELECT (sku, sale, segments, supplied, nullif(parts, '{}'), nullif(quantities, '{}'), nullif(capped, true),
                nullif(counts_as, 1), nullif(archived, false), nullif(shown_in, '{}'))::skus
        FROM skus WHERE sku = ANY (names));
END $$;

-- A SKU's row has no version: whoever changes it also writes all of its stock rows.
CREATE FUNCTION write_skus(changes skus[]) RETURNS void LANGUAGE plpgsql STRICT AS $$
BEGIN
    INSERT INTO skus SELECT * FROM unnest(changes)
    ON CONFLICT (sku) DO UPDATE SET
        sale = excluded.sale, segments = excluded.segments, supplied = excluded.supplied,
        archived = excluded.archived, shown_in = excluded.shown_in;
END $$;

-- A SKU's counts, and those of its parts.
CREATE FUNCTION counts_of(name text, parts text[]) RETURNS TABLE (
    stock bigint, held bigint, sold bigint, allocated bigint, shortfall bigint, part_counts jsonb
) LANGUAGE sql STABLE AS $$
    SELECT own.*, CASE WHEN parts <> '{}' THEN (
        SELECT jsonb_agg(sums ORDER BY place)
        FROM unnest(parts) WITH ORDINALITY p (part, place), stock_sums(part) sums) END
    FROM stock_sums(name) own
$$;

-- name: one
SELECT k.*, counts.*, s AS sale_row
FROM skus k LEFT JOIN sales s USING (sale), counts_of(sku, parts) counts WHERE sku = $sku

-- name: named
SELECT k.*, counts.*, s AS sale_row
FROM skus k LEFT JOIN sales s USING (sale), counts_of(sku, parts) counts WHERE sku = ANY ($skus)

-- name: named_without_sales
SELECT * FROM skus, counts_of(sku, parts) WHERE sku = ANY ($skus)

-- name: page
-- The page is chosen before its counts are added up. No prefix must mean no range: until it has
-- statistics, as just after an import, Postgres takes any range to be narrow, and sorts all of it.
SELECT k.*, counts.*, s AS sale_row, in_sale.*
FROM (
    SELECT * FROM skus
    WHERE sku > $after AND archived = $archived
        AND ($prefix = '' OR sku BETWEEN $prefix AND $last_with_prefix)
        AND ($sale IS NULL OR sale = $sale)
        AND ($contains IS NULL OR strpos(lower(sku COLLATE "default"), lower($contains)) > 0)
        AND ($uses IS NULL OR parts <> '{}' AND $uses = ANY (parts))
    ORDER BY sku LIMIT $limit
) k LEFT JOIN sales s USING (sale), counts_of(sku, parts) counts, units_in_sale($sale, sku, shown_in) in_sale
ORDER BY sku

-- name: of_sale
SELECT * FROM skus, counts_of(sku, parts), units_in_sale($sale, sku, shown_in)
WHERE sale = $sale AND NOT archived ORDER BY sku LIMIT $limit
