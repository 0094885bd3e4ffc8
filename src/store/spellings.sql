-- Other spellings of a buyer or a reference. An index in any letter case would slow every purchase, so
-- these walk the exact ones, a letter at a time.

-- The first stored name of this kind that does not come before `start`.
CREATE FUNCTION first_name_from(kind text, start text, eras integer[]) RETURNS text
LANGUAGE plpgsql STABLE STRICT SET enable_seqscan = off SET plan_cache_mode = force_generic_plan AS $$
BEGIN
    IF kind = 'reference' THEN
        RETURN (SELECT min(reference) FROM orders WHERE reference >= start);
    END IF;
    RETURN least(
        (SELECT min(buyer) FROM entries WHERE buyer >= start),
        (SELECT min((SELECT buyer FROM orders WHERE coalesce(era, 0) = asked AND buyer >= start ORDER BY 1 LIMIT 1))
         FROM unnest(eras) asked));
END $$;

-- `lowers` and `uppers` have each letter of the name in that case. A stored name may also start with a
-- space, or end with some.
CREATE FUNCTION spellings(kind text, lowers text[], uppers text[], most integer) RETURNS text[]
LANGUAGE plpgsql STABLE STRICT AS $$
DECLARE
    eras integer[] := order_eras();
    starts text[] := ARRAY['', ' '];
BEGIN
    FOR place IN 1..cardinality(lowers) LOOP
        starts := ARRAY(
            SELECT longer FROM (
                SELECT DISTINCT start || letter AS longer
                FROM unnest(starts) start, unnest(ARRAY[lowers[place], uppers[place]]) letter OFFSET 0
            ) either WHERE starts_with(first_name_from(kind, longer, eras), longer) LIMIT most);
    END LOOP;
    RETURN ARRAY(
        SELECT DISTINCT name COLLATE "C"
        FROM unnest(starts) start, unnest(ARRAY[start, start || ' ']) sought, first_name_from(kind, sought, eras) name
        WHERE rtrim(name) = start ORDER BY 1 LIMIT most);
END $$;

-- name: both
SELECT spellings('buyer', $lowers, $uppers, $most) AS buyers, spellings('reference', $lowers, $uppers, $most) AS "references"
