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

-- Purchases share the advisory lock, so a change of rules waits for those in flight and stops the
-- rest. FOR SHARE on the sale would do the same, but writes to the row for every commit.
-- Of a sale that comes with version 0, only the rules must be as they were.
CREATE FUNCTION check_sales(unwritten sales[], rules_change boolean) RETURNS void
LANGUAGE plpgsql STRICT AS $$
BEGIN
    IF rules_change THEN
        PERFORM pg_advisory_xact_lock('sales'::regclass::oid::bigint);
    ELSE
        PERFORM pg_advisory_xact_lock_shared('sales'::regclass::oid::bigint);
    END IF;
    PERFORM fence(count(*) = cardinality(unwritten), 'a sale has changed')
    FROM unnest(unwritten) r JOIN sales s ON s.sale = r.sale
    WHERE s.version = r.version OR r.version = 0 AND s.sealed_at IS NOT DISTINCT FROM r.sealed_at;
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
                cancelled = r.cancelled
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
SELECT sale FROM sales s WHERE cancelled AND (SELECT sum(held) FROM sale_counts WHERE sale = s.sale) > 0

-- name: with_busy_waitlists
SELECT s FROM sales s
WHERE (waitlist).offer_seconds IS NOT NULL
    AND ((waitlist_state).drawn_at IS NULL OR (waitlist_state).waiting + (waitlist_state).offered > 0)
