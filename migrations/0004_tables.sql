-- New columns and tables. Instances of the first release may still be running: they name every
-- column that they use, except those of `skus`, which therefore gets none.

-- A lock that has to wait makes every sale wait behind it, so ask briefly and again.
CREATE PROCEDURE lock_politely(tables text) LANGUAGE plpgsql SET lock_timeout = '50ms' AS $$
BEGIN
    LOOP
        BEGIN
            EXECUTE 'LOCK TABLE ' || tables;
            RETURN;
        EXCEPTION WHEN lock_not_available THEN
            PERFORM pg_sleep(0.25);
        END;
    END LOOP;
END $$;
CALL lock_politely('sales, skus, stock, orders, adjustments');

CREATE TYPE waitlist_rules AS (offer_seconds bigint, max_offers bigint, wait_for_value boolean);
CREATE TYPE waitlist_state AS (
    seed text, public_value text, drawn_at timestamptz, joined bigint, entrants bigint, waiting bigint,
    offered bigint, changes bigint, switches bigint
);

ALTER TABLE sales
    ADD per_order_limit bigint CONSTRAINT order_limit_is_positive CHECK (per_order_limit > 0),
    ADD presale_starts_at timestamptz,
    ADD archived boolean NOT NULL DEFAULT false,
    -- When the row was last written with every purchase in flight fenced.
    ADD sealed_at timestamptz,
    -- For the audit: an order that was taken later was judged by the rules as they stand.
    ADD rules_since timestamptz NOT NULL DEFAULT now(),
    ADD waitlist waitlist_rules,
    ADD waitlist_state waitlist_state,
    ADD CONSTRAINT waitlist_is_whole CHECK (num_nulls(waitlist, waitlist_state) <> 1),
    ADD CONSTRAINT entries_not_negative CHECK (least((waitlist_state).waiting, (waitlist_state).offered) >= 0),
    ADD CONSTRAINT presale_comes_first CHECK (presale_starts_at < starts_at);

CREATE INDEX sales_with_waitlist ON sales (sale) WHERE (waitlist).offer_seconds IS NOT NULL;

-- A plain SKU has no row here.
CREATE TABLE sku_terms (
    sku        text COLLATE "C" PRIMARY KEY REFERENCES skus,
    -- What one unit uses. The two run side by side.
    parts      text[] COLLATE "C" NOT NULL,
    quantities integer[] NOT NULL CONSTRAINT parts_are_positive CHECK (0 < ALL (quantities)),
    capped     boolean NOT NULL,
    counts_as  integer NOT NULL CONSTRAINT counts_as_not_negative CHECK (counts_as >= 0),
    archived   boolean NOT NULL,
    -- The sales whose pages show a bundle with this part.
    shown_in   text[] COLLATE "C" NOT NULL,
    CONSTRAINT something_bounds_it CHECK (capped OR parts <> '{}')
);

ALTER TABLE stock
    -- Units that are left in allocations. They are not part of `held` here, though the API shows them so.
    ADD allocated bigint NOT NULL DEFAULT 0 CONSTRAINT allocated_not_negative CHECK (allocated >= 0),
    -- How many of the units that are out do not exist, and are written off as they come back.
    ADD shortfall bigint NOT NULL DEFAULT 0 CONSTRAINT shortfall_not_negative CHECK (shortfall >= 0);

-- The three arrays run side by side, in the order of the SKUs.
CREATE TABLE allocations (
    allocation  text COLLATE "C" PRIMARY KEY,
    created_at  timestamptz NOT NULL,
    released_at timestamptz,
    version     bigint NOT NULL,
    skus        text[] COLLATE "C" NOT NULL,
    quantities  bigint[] NOT NULL,
    remaining   bigint[] NOT NULL CONSTRAINT remaining_not_negative CHECK (0 <= ALL (remaining)),
    CONSTRAINT counts_match_skus
        CHECK (cardinality(quantities) = cardinality(skus) AND cardinality(remaining) = cardinality(skus)),
    CONSTRAINT released_is_empty CHECK (released_at IS NULL OR 0 = ALL (remaining))
) WITH (fillfactor = 50);

-- Each is NULL in an order that has no use for it.
ALTER TABLE orders
    ADD version bigint,
    ADD presale boolean,
    ADD allocation text COLLATE "C",
    ADD entry_id uuid,
    -- When it expired, if it has been reacquired or cancelled since.
    ADD lapsed_at timestamptz,
    -- What a unit of each line counts against limits, if not 1.
    ADD counts_as integer[],
    -- The event that made an order stores no lines, which keeps a purchase cheap, so an amendment
    -- keeps the first lines here.
    ADD amended_at timestamptz,
    ADD first_skus text[] COLLATE "C",
    ADD first_quantities integer[];

-- `deferred` is what a row adds to the SKU's shortfall, or takes from it.
ALTER TABLE adjustments ADD actor text, ADD deferred bigint NOT NULL DEFAULT 0;

-- Buyers are indexed by week first, so that a sale works on a few warm pages however many orders
-- came before it. A lookup asks each week.
CREATE FUNCTION order_week(created_at timestamptz) RETURNS timestamptz LANGUAGE sql IMMUTABLE
RETURN date_bin('7 days', created_at, '2024-01-01Z');

CREATE FUNCTION order_weeks() RETURNS timestamptz[] LANGUAGE plpgsql STABLE SET enable_seqscan = off AS $$
BEGIN
    RETURN ARRAY(
        WITH RECURSIVE weeks (week) AS (
            SELECT min(order_week(created_at)) FROM orders WHERE buyer IS NOT NULL
            UNION ALL
            SELECT (SELECT min(order_week(created_at)) FROM orders
                    WHERE buyer IS NOT NULL AND order_week(created_at) > week)
            FROM weeks WHERE week IS NOT NULL)
        SELECT week FROM weeks WHERE week IS NOT NULL);
END $$;

-- As order_index, for the lines that amendments gave. Their orders are old, and would fall inside the
-- ranges of that table's rows.
CREATE TABLE amended_index (
    kind text COLLATE "C",
    name text COLLATE "C",
    id   uuid,
    PRIMARY KEY (kind, name, id)
);

-- The part of an id that all the orders of one commit share.
CREATE FUNCTION order_moment(id uuid) RETURNS uuid LANGUAGE sql IMMUTABLE
RETURN (left(id::text, 19) || '0000-000000000000')::uuid;

-- What finds a commit's events by order: the id of each order that it changed, and one moment for all
-- that it made. So a purchase costs no index entry of its own.
CREATE FUNCTION event_orders(kinds event_kind[], order_ids uuid[], details jsonb[]) RETURNS uuid[]
LANGUAGE sql IMMUTABLE RETURN (
    SELECT array_remove(
        array_agg(id) FILTER (WHERE NOT is_made) || order_moment((array_agg(id) FILTER (WHERE is_made))[1]), NULL)
    FROM (SELECT id, kind IN ('order_held', 'order_confirmed') AND detail IS NULL AS is_made
          FROM (SELECT unnest(order_ids), unnest(kinds), unnest(details)) one (id, kind, detail)) marked);

ALTER TYPE event_kind ADD VALUE 'order_amended';
ALTER TYPE event_kind ADD VALUE 'allocation_created';
ALTER TYPE event_kind ADD VALUE 'allocation_released';

-- A buyer's held and confirmed units in a sale, less returns. Triggers keep it, so it is right
-- whichever release wrote the order.
CREATE TABLE buyer_totals (
    sale  text COLLATE "C",
    buyer text COLLATE "C",
    units bigint NOT NULL,
    PRIMARY KEY (sale, buyer)
) WITH (fillfactor = 90);

CREATE FUNCTION counted_units(
    status order_status, buyer text, sales text[], quantities integer[], returned integer[],
    counts_as integer[]
) RETURNS TABLE (sale text, units bigint) LANGUAGE sql IMMUTABLE AS $$
    SELECT line.sale, (line.quantity - coalesce(line.returned, 0))::bigint * coalesce(line.counts_as, 1)
    FROM (SELECT unnest(sales), unnest(quantities), unnest(returned), unnest(counts_as))
        line (sale, quantity, returned, counts_as)
    WHERE line.sale IS NOT NULL AND buyer IS NOT NULL AND status IN ('held', 'confirmed')
$$;

-- In the order of the primary key, so that two commits do not deadlock.
CREATE FUNCTION add_to_totals(changes total_row[]) RETURNS void LANGUAGE plpgsql AS $$
BEGIN
    IF cardinality(changes) > 0 THEN
        INSERT INTO buyer_totals AS t
        SELECT sale COLLATE "C", buyer COLLATE "C", sum(units) FROM unnest(changes)
        GROUP BY 1, 2 HAVING sum(units) <> 0 ORDER BY 1, 2
        ON CONFLICT (sale, buyer) DO UPDATE SET units = t.units + excluded.units;
    END IF;
END $$;

CREATE FUNCTION follow_orders() RETURNS trigger LANGUAGE plpgsql AS $$
DECLARE
    changes total_row[] := '{}';
BEGIN
    IF TG_OP = 'INSERT' THEN
        IF NOT EXISTS (SELECT FROM after WHERE sales IS NOT NULL) THEN
            RETURN NULL;
        END IF;
    ELSE
        changes := ARRAY(
            SELECT (c.sale, buyer, -c.units)::total_row
            FROM before, counted_units(status, buyer, sales, quantities, returned, counts_as) c
            WHERE sales IS NOT NULL);
    END IF;
    IF TG_OP <> 'DELETE' THEN
        changes := changes || ARRAY(
            SELECT (c.sale, buyer, c.units)::total_row
            FROM after, counted_units(status, buyer, sales, quantities, returned, counts_as) c
            WHERE sales IS NOT NULL);
    END IF;
    PERFORM add_to_totals(changes);
    RETURN NULL;
END $$;
CREATE TRIGGER totals_on_insert AFTER INSERT ON orders REFERENCING NEW TABLE AS after
FOR EACH STATEMENT EXECUTE FUNCTION follow_orders();
CREATE TRIGGER totals_on_update AFTER UPDATE ON orders REFERENCING OLD TABLE AS before NEW TABLE AS after
FOR EACH STATEMENT EXECUTE FUNCTION follow_orders();
CREATE TRIGGER totals_on_delete AFTER DELETE ON orders REFERENCING OLD TABLE AS before
FOR EACH STATEMENT EXECUTE FUNCTION follow_orders();
