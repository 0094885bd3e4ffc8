-- `sales`: a sale's rules and its waitlist's state. `rule_changes`: when each rule last changed.

-- Those that are named, and those of the SKUs and of their bundles.
CREATE FUNCTION read_sales(names text[], products skus[]) RETURNS sales[] LANGUAGE plpgsql STABLE AS $$
DECLARE
    product skus;
BEGIN
    FOREACH product IN ARRAY coalesce(products, '{}') LOOP
        IF product.sale IS NOT NULL THEN
            names := names || product.sale;
        END IF;
        IF product.shown_in <> '{}' THEN
            names := names || product.shown_in;
        END IF;
    END LOOP;
    IF names = '{}' THEN
        RETURN NULL;
    END IF;
    RETURN ARRAY(SELECT s FROM sales s WHERE sale = ANY (names));
END $$;

-- Purchases share a sale's advisory lock, so a commit that `fences` them waits for those in flight and
-- stops the rest. FOR SHARE on the sale would do the same, but writes to the row for every commit. Sales
-- are spread over 1,024 such locks, so that a wide order cannot fill Postgres's table of them.
CREATE FUNCTION check_sales(unwritten sales[], fences text[]) RETURNS void LANGUAGE plpgsql STRICT AS $$
DECLARE
    family CONSTANT integer := 'sales'::regclass::oid::integer;
BEGIN
    PERFORM CASE WHEN bool_or(is_fence) THEN pg_advisory_xact_lock(family, number)
                 ELSE pg_advisory_xact_lock_shared(family, number) END
    FROM (
        SELECT hashtext(sale COLLATE "C") & 1023, false FROM unnest(unwritten)
        UNION ALL SELECT hashtext(sale COLLATE "C") & 1023, true FROM unnest(fences) sale
    ) locks (number, is_fence) GROUP BY number ORDER BY number;
    PERFORM fence(count(*) = cardinality(unwritten), 'a sale has changed')
    FROM unnest(unwritten) r JOIN sales s ON s.sale = r.sale
    WHERE (s.sealed_at, (s.waitlist_state).quiet_since) IS NOT DISTINCT FROM (r.sealed_at, (r.waitlist_state).quiet_since);
END $$;

CREATE FUNCTION write_sales(changes sales[], new_version bigint) RETURNS void LANGUAGE plpgsql STRICT AS $$
DECLARE
    r sales;
BEGIN
    FOREACH r IN ARRAY changes LOOP
        IF r.version = 0 THEN
            r.version := new_version;
            INSERT INTO sales VALUES (r.*);
        ELSE
            UPDATE sales SET
                version = new_version, sealed_at = r.sealed_at, waitlist_state = r.waitlist_state,
                per_buyer_limit = r.per_buyer_limit, per_order_limit = r.per_order_limit,
                presale_starts_at = r.presale_starts_at, starts_at = r.starts_at, ends_at = r.ends_at,
                paused = r.paused, archived = r.archived, waitlist = r.waitlist, hold_seconds = r.hold_seconds,
                cancelled = r.cancelled, due_at = r.due_at
            WHERE sale = r.sale AND version = r.version;
            PERFORM fence(FOUND, 'a sale has changed');
        END IF;
    END LOOP;
END $$;

-- The time is the commit's and not the load's, since purchases under the old rule land until now.
CREATE FUNCTION note_rule_changes(sale_names text[], rules text[]) RETURNS void LANGUAGE plpgsql STRICT AS $$
BEGIN
    INSERT INTO rule_changes SELECT *, (SELECT books_now()) FROM unnest(sale_names, rules)
    ON CONFLICT (sale, rule) DO UPDATE SET at = excluded.at;
END $$;

-- name: one
SELECT s FROM sales s WHERE sale = $sale

-- name: named
SELECT s FROM sales s WHERE sale = ANY ($sales)

-- name: page
SELECT s FROM sales s
WHERE archived = $archived AND sale > $after
    AND ($ended IS NULL OR $ended = ((cancelled OR ends_at <= (SELECT books_now())) IS TRUE))
    AND ($contains IS NULL OR strpos(lower(sale COLLATE "default"), lower($contains)) > 0)
ORDER BY sale LIMIT $limit

-- name: cancelled_with_holds
-- No hold outlasts its sale's cancellation by more than a day.
SELECT sale FROM sales s
WHERE cancelled AND sealed_at > (SELECT books_now()) - interval '25 hours'
    AND (SELECT sum(held) FROM sale_counts WHERE sale = s.sale) > 0

-- name: with_steps_due
SELECT at, s FROM books_now() at, LATERAL (SELECT s FROM sales s WHERE due_at <= at ORDER BY due_at LIMIT $limit) due

-- name: live_entries
SELECT coalesce(sum((waitlist_state).waiting), 0)::bigint, coalesce(sum((waitlist_state).offered), 0)::bigint
FROM sales WHERE (waitlist).offer_seconds IS NOT NULL
