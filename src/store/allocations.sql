-- `allocations`: a versioned row each, with what is left of every SKU.

CREATE FUNCTION read_allocations(names text[]) RETURNS allocations[] LANGUAGE plpgsql STABLE STRICT AS $$
BEGIN
    RETURN ARRAY(SELECT a FROM allocations a WHERE allocation = ANY (names));
END $$;

-- Those that list one of the SKUs, and wait only for a job to release them.
CREATE FUNCTION due_allocations(sku_names text[], at timestamptz) RETURNS allocations[]
LANGUAGE plpgsql STABLE STRICT AS $$
BEGIN
    RETURN ARRAY(SELECT a FROM allocations a WHERE release_at <= at AND released_at IS NULL AND skus && sku_names);
END $$;

-- The next announced release of some of these SKUs.
CREATE FUNCTION next_wave(sku_names text[]) RETURNS timestamptz LANGUAGE plpgsql STABLE STRICT AS $$
BEGIN
    RETURN (
        SELECT min(release_at) FROM allocations, unnest(sku_names) name
        WHERE release_at IS NOT NULL AND released_at IS NULL AND announce
            AND remaining[array_position(skus, name)] > 0);
END $$;

CREATE FUNCTION write_allocations(changes allocations[], new_version bigint) RETURNS void
LANGUAGE plpgsql STRICT AS $$
DECLARE
    r allocations;
BEGIN
    FOREACH r IN ARRAY changes LOOP
        IF r.version = 0 THEN
            r.version := new_version;
            INSERT INTO allocations VALUES (r.*);
        ELSE
            UPDATE allocations SET
                version = new_version, released_at = r.released_at, release_at = r.release_at, announce = r.announce,
                skus = r.skus, quantities = r.quantities, remaining = r.remaining, ordered = r.ordered,
                released_skus = r.released_skus, released_quantities = r.released_quantities
            WHERE allocation = r.allocation AND version = r.version;
            PERFORM fence(FOUND, 'an allocation has changed');
        END IF;
    END LOOP;
END $$;

-- name: one
SELECT a FROM allocations a WHERE allocation = $allocation

-- name: next_releases
SELECT allocation, release_at FROM allocations WHERE release_at IS NOT NULL AND released_at IS NULL
ORDER BY release_at LIMIT $limit

-- name: page
-- Each comes with whether another follows it. Wide ones end the page early.
SELECT a, more FROM (
    SELECT a, lead(true, 1, false) OVER in_order AS more,
           sum(cardinality(skus)) OVER in_order - cardinality(skus) AS lines_before
    FROM allocations a
    WHERE allocation > $after
        AND ($sku IS NULL OR $sku = ANY (skus))
        AND ($sku_or_parts IS NULL OR skus && (SELECT sku || parts FROM skus WHERE sku = $sku_or_parts))
        AND ($sale IS NULL OR EXISTS (SELECT FROM skus k WHERE k.sku = ANY (a.skus) AND k.sale = $sale)
             OR skus && ARRAY(SELECT DISTINCT unnest(parts) FROM skus WHERE sale = $sale AND parts <> '{}'))
        AND ($contains IS NULL OR strpos(lower(allocation COLLATE "default"), lower($contains)) > 0)
    WINDOW in_order AS (ORDER BY allocation) ORDER BY allocation LIMIT $limit
) page WHERE lines_before < $max_lines ORDER BY (a).allocation
