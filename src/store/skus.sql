-- `skus`: each SKU's sale, supply and terms.

-- A term that is a plain SKU's is sent as NULL. Postgres keeps a buffer for each other field of each
-- record, which would double the time of a load with many SKUs.
CREATE FUNCTION read_skus(names text[]) RETURNS skus[] LANGUAGE plpgsql STABLE STRICT AS $$
BEGIN
    RETURN ARRAY(
        SELECT (sku, sale, segments, supplied, nullif(parts, '{}'), nullif(quantities, '{}'), nullif(capped, true),
                nullif(counts_as, 1), nullif(archived, false), nullif(shown_in, '{}'), nullif(part_only, false))::skus
        FROM skus WHERE sku = ANY (names));
END $$;

-- For each sale, the parts of its bundles.
CREATE FUNCTION read_parts(sale_names text[]) RETURNS jsonb LANGUAGE plpgsql STABLE STRICT AS $$
BEGIN
    RETURN (SELECT jsonb_agg(ARRAY(SELECT DISTINCT unnest(parts) FROM skus WHERE sale = name ORDER BY 1) ORDER BY place)
            FROM unnest(sale_names) WITH ORDINALITY asked (name, place));
END $$;

-- A SKU's row has no version: whoever changes it also writes all of its stock rows.
CREATE FUNCTION write_skus(changes skus[]) RETURNS void LANGUAGE plpgsql STRICT AS $$
BEGIN
    INSERT INTO skus SELECT * FROM unnest(changes)
    ON CONFLICT (sku) DO UPDATE SET
        sale = excluded.sale, segments = excluded.segments, supplied = excluded.supplied,
        archived = excluded.archived, shown_in = excluded.shown_in, part_only = excluded.part_only;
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

-- The sales beside its own that have a waitlist which has not ended, and a SKU that shares units with it.
CREATE FUNCTION other_lists(product skus) RETURNS text[] LANGUAGE plpgsql STABLE AS $$
DECLARE
    names text[] := ARRAY(
        SELECT unnest(sale || shown_in) FROM skus WHERE sku = ANY (product.sku || product.parts)
        EXCEPT SELECT product.sale);
BEGIN
    RETURN ARRAY(
        SELECT sale FROM sales WHERE sale = ANY (names) AND (waitlist).offer_seconds IS NOT NULL
            AND NOT archived AND NOT cancelled AND (ends_at <= (SELECT books_now())) IS NOT TRUE);
END $$;

-- As `Outlook`. A plain SKU with no allocation costs no search.
CREATE FUNCTION outlook_of(product skus, allocated bigint)
RETURNS TABLE (own_wave_at timestamptz, parts_wave_at timestamptz, other_lists text[]) LANGUAGE sql STABLE AS $$
    SELECT CASE WHEN allocated > 0 THEN next_wave(ARRAY[product.sku]) END,
           next_wave(nullif(product.parts, '{}')),
           CASE WHEN product.parts <> '{}' OR product.shown_in <> '{}' THEN other_lists(product) END
$$;

-- name: one
SELECT k.*, counts.*, outlook.*, s AS sale_row
FROM skus k LEFT JOIN sales s USING (sale), counts_of(sku, parts) counts, outlook_of(k, allocated) outlook
WHERE sku = $sku

-- name: named
SELECT k.*, counts.*, s AS sale_row
FROM skus k LEFT JOIN sales s USING (sale), counts_of(sku, parts) counts WHERE sku = ANY ($skus)

-- name: named_without_sales
SELECT * FROM skus k, counts_of(sku, parts), outlook_of(k, allocated) WHERE sku = ANY ($skus)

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
) k LEFT JOIN sales s USING (sale), counts_of(sku, parts) counts, units_in_sale($sale, sku) in_sale
ORDER BY sku

-- name: of_sale
SELECT * FROM skus k, counts_of(sku, parts), outlook_of(k, allocated), units_in_sale($sale, sku)
WHERE sale = $sale AND NOT archived AND NOT part_only ORDER BY sku LIMIT $limit
