-- When SKUs ran out. `stock_falls` has when each one's stock last fell below a few small numbers, and
-- `sellouts` what that came to for a SKU as it left a sale.

CREATE FUNCTION note_stock_falls(names text[], marks bigint[], made_at timestamptz) RETURNS void
LANGUAGE plpgsql STRICT AS $$
BEGIN
    INSERT INTO stock_falls AS f SELECT *, made_at FROM unnest(names, marks)
    ON CONFLICT (sku, below) DO UPDATE SET at = greatest(f.at, excluded.at);
END $$;

-- NULL while it has stock. A bundle has been out since the first of the bounds that are still short.
CREATE FUNCTION ran_out_at(product skus) RETURNS timestamptz LANGUAGE plpgsql STABLE AS $$
BEGIN
    RETURN (
        SELECT min(coalesce(
            (SELECT at FROM stock_falls f WHERE f.sku = b.sku AND below > stock AND below <= per_unit
             ORDER BY below DESC LIMIT 1),
            -- No fall is kept of a part that a unit takes very many of.
            (SELECT max(last_ordered_at) FROM sale_counts c WHERE c.sale = product.sale AND c.sku = product.sku)))
        FROM bounds_of(product) b, stock_sums(b.sku) WHERE stock < per_unit);
END $$;

-- It must come before the SKUs are written.
CREATE FUNCTION keep_sellouts(changes skus[]) RETURNS void LANGUAGE plpgsql STRICT AS $$
DECLARE
    leaving skus;
    ran_out timestamptz;
BEGIN
    FOR leaving IN
        SELECT k.* FROM unnest(changes) r, LATERAL (SELECT * FROM skus WHERE sku = r.sku OFFSET 0) k
        WHERE k.sale IS NOT NULL AND k.sale IS DISTINCT FROM r.sale
    LOOP
        ran_out := ran_out_at(leaving);
        DELETE FROM sellouts WHERE sale = leaving.sale AND sku = leaving.sku;
        INSERT INTO sellouts SELECT leaving.sale, leaving.sku, ran_out WHERE ran_out IS NOT NULL;
    END LOOP;
END $$;

CREATE FUNCTION sold_out_in(sale_name text, product skus) RETURNS timestamptz LANGUAGE sql STABLE AS $$
    SELECT CASE WHEN product.sale = sale_name THEN ran_out_at(product)
                ELSE (SELECT at FROM sellouts WHERE sale = sale_name AND sku = product.sku) END
$$;
