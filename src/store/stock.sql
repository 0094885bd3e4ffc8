-- `stock`: a SKU's counts, in a versioned row for each segment.

-- By column: Postgres keeps a buffer for each field of each record that it sends, and a wide order
-- reads over 100,000 segments.
CREATE FUNCTION read_stock(
    names text[], OUT stock_skus text[], OUT stock bigint[], OUT held bigint[], OUT sold bigint[],
    OUT allocated bigint[], OUT shortfall bigint[], OUT versions bigint[]
) LANGUAGE plpgsql STABLE STRICT AS $$
BEGIN
    SELECT array_agg(s.sku), array_agg(s.stock), array_agg(s.held), array_agg(s.sold),
           array_agg(s.allocated), array_agg(s.shortfall), array_agg(s.version)
    INTO stock_skus, stock, held, sold, allocated, shortfall, versions
    FROM (SELECT * FROM stock WHERE sku = ANY (names) ORDER BY sku, segment) s;
END $$;

CREATE FUNCTION insert_stock(rows stock[], new_version bigint) RETURNS void LANGUAGE plpgsql STRICT AS $$
BEGIN
    INSERT INTO stock (sku, segment, stock, held, sold, allocated, shortfall, version)
    SELECT sku, segment, stock, held, sold, allocated, shortfall, new_version FROM unnest(rows);
END $$;

-- A row that somebody else has locked fails the commit at once, and keeps no other row waiting.
CREATE FUNCTION update_stock(changes stock[], new_version bigint) RETURNS void LANGUAGE plpgsql STRICT AS $$
DECLARE
    written bigint;
BEGIN
    UPDATE stock s SET
        stock = r.stock, held = r.held, sold = r.sold, allocated = r.allocated, shortfall = r.shortfall,
        version = new_version
    FROM unnest(changes) r
    WHERE s.ctid = (
        SELECT ctid FROM stock WHERE sku = r.sku AND segment = r.segment AND version = r.version
        FOR NO KEY UPDATE SKIP LOCKED);
    GET DIAGNOSTICS written = ROW_COUNT;
    -- A PERFORM is a query of its own, and nearly every commit comes here.
    IF written <> cardinality(changes) THEN
        PERFORM fence(false, 'stock has changed');
    END IF;
END $$;

-- The sums over a SKU's segments.
CREATE FUNCTION stock_sums(name text)
RETURNS TABLE (stock bigint, held bigint, sold bigint, allocated bigint, shortfall bigint)
LANGUAGE sql STABLE AS $$
    SELECT sum(stock)::bigint, sum(held)::bigint, sum(sold)::bigint, sum(allocated)::bigint,
           sum(shortfall)::bigint
    FROM stock WHERE sku = name
$$;

-- What one unit takes out of stock: of its parts, and of its own cap.
CREATE FUNCTION bounds_of(product skus) RETURNS TABLE (sku text, per_unit integer) LANGUAGE sql IMMUTABLE AS $$
    SELECT unnest(product.parts), unnest(product.quantities)
    UNION ALL SELECT product.sku, 1 WHERE product.capped
$$;
