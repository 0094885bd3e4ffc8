-- `skus`: each SKU's sale, supply and terms.

CREATE FUNCTION read_skus(names text[]) RETURNS skus[] LANGUAGE plpgsql STABLE STRICT AS $$
BEGIN
    RETURN ARRAY(SELECT k FROM skus k WHERE sku = ANY (names));
END $$;

-- A SKU's row has no version: whoever changes it also writes all of its stock rows.
CREATE FUNCTION write_skus(changes skus[]) RETURNS void LANGUAGE plpgsql STRICT AS $$
BEGIN
    INSERT INTO skus SELECT * FROM unnest(changes)
    ON CONFLICT (sku) DO UPDATE SET
        sale = excluded.sale, segments = excluded.segments, supplied = excluded.supplied,
        archived = excluded.archived, shown_in = excluded.shown_in;
END $$;

-- Each SKU that is named, with its counts and those of its parts.
CREATE FUNCTION counted_skus(names text[]) RETURNS TABLE (
    product skus, stock bigint, held bigint, sold bigint, allocated bigint, shortfall bigint, parts jsonb
) LANGUAGE sql STABLE AS $$
    SELECT k, own.*, CASE WHEN k.parts <> '{}' THEN (
        SELECT jsonb_agg(sums ORDER BY place)
        FROM unnest(k.parts) WITH ORDINALITY p (part, place), stock_sums(part) sums) END
    FROM skus k, stock_sums(k.sku) own WHERE k.sku = ANY (names)
$$;

-- name: named
SELECT * FROM counted_skus($skus)

-- name: named_with_sales
SELECT *, (SELECT s FROM sales s WHERE sale = (product).sale) AS sale FROM counted_skus($skus)

-- name: one
SELECT *, (SELECT s FROM sales s WHERE sale = (product).sale) AS sale FROM counted_skus(ARRAY[$sku])

-- name: page
-- The page is chosen before its counts are added up. No prefix must mean no range: until it has
-- statistics, as just after an import, Postgres takes any range to be narrow, and sorts all of it.
WITH page AS MATERIALIZED (
    SELECT ARRAY(
        SELECT sku FROM skus
        WHERE sku > $after AND archived = $archived
            AND ($prefix = '' OR sku BETWEEN $prefix AND $last_with_prefix)
            AND ($sale IS NULL OR sale = $sale)
            AND ($contains IS NULL OR strpos(lower(sku COLLATE "default"), lower($contains)) > 0)
            AND ($uses IS NULL OR parts <> '{}' AND $uses = ANY (parts))
        ORDER BY sku LIMIT $limit) AS names)
SELECT counted.*, (SELECT s FROM sales s WHERE sale = (product).sale) AS sale,
       (SELECT units_in_sale($sale, names) FROM page) -> (product).sku AS in_sale
FROM page, counted_skus(names) counted ORDER BY (product).sku

-- name: of_sale
WITH page AS MATERIALIZED (
    SELECT ARRAY(SELECT sku FROM skus WHERE sale = $sale AND NOT archived ORDER BY sku LIMIT $limit) AS names)
SELECT counted.*, (SELECT units_in_sale($sale, names) FROM page) -> (product).sku AS in_sale
FROM page, counted_skus(names) counted ORDER BY (product).sku
