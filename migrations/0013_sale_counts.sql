-- From here on a migration holds tables and data only, and no instance runs beside it. The functions
-- are in src/store, and `migrate` installs them in the same transaction.

SET LOCAL work_mem = '128MB';
SET LOCAL maintenance_work_mem = '256MB';

DROP TRIGGER totals_on_insert ON orders;
DROP TRIGGER totals_on_update ON orders;
DROP TRIGGER totals_on_delete ON orders;

-- Only the functions that define indexes stay.
DROP PROCEDURE lock_politely;
DROP FUNCTION
    add_to_totals, allocation_as_row, any_lapsed, check_lease, check_predecessor, check_sales,
    commit_batch, counted_units, entries_that_fit, entry_as_row, erase_some, fence, first_unranked,
    follow_orders, ids_of_keys, index_amended, insert_adjustments, insert_entries, insert_events,
    insert_orders, insert_receipts, insert_sellouts, insert_stock, load_batch, number_events,
    order_as_record, order_as_row, order_weeks, overdue_after, overdue_ends, pick_entries,
    read_allocations, read_entries, read_lapsed, read_orders, read_receipts, read_sales, read_skus,
    read_stock, read_terms, read_totals, sale_as_record, sales_to_read, stock_on_sale, terms_as_row,
    update_entries, update_orders, update_stock, write_allocations, write_sales, write_skus;
DROP TYPE
    adjustment_record, adjustment_row, allocation_row, entry_row, lapsed_row, order_change_row,
    order_index_row, order_record, order_row, order_width_row, pick_row, picked_row, receipt_row,
    sale_record, sale_row, sku_row, stock_columns, stock_record, stock_row, terms_row, total_row;

ALTER TABLE installation
    -- The signatures of the functions that `migrate` installed, and a digest of their source.
    ADD routines text[] NOT NULL DEFAULT '{}',
    ADD routines_digest text,
    -- Set when Postgres's clock has stepped back: the books' clock is ahead of it until this time.
    ADD clocks_meet_at timestamptz;

ALTER TABLE skus
    -- What one unit uses. The two run side by side.
    ADD parts text[] COLLATE "C" NOT NULL DEFAULT '{}',
    ADD quantities integer[] NOT NULL DEFAULT '{}' CONSTRAINT parts_are_positive CHECK (0 < ALL (quantities)),
    ADD capped boolean NOT NULL DEFAULT true,
    ADD counts_as integer NOT NULL DEFAULT 1 CONSTRAINT counts_as_not_negative CHECK (counts_as >= 0),
    ADD archived boolean NOT NULL DEFAULT false,
    -- The sales whose pages show a bundle with this part.
    ADD shown_in text[] COLLATE "C" NOT NULL DEFAULT '{}',
    ADD CONSTRAINT something_bounds_it CHECK (capped OR parts <> '{}');
UPDATE skus k SET
    parts = t.parts, quantities = t.quantities, capped = t.capped, counts_as = t.counts_as,
    archived = t.archived, shown_in = t.shown_in
FROM sku_terms t WHERE t.sku = k.sku;
DROP TABLE sku_terms;
CREATE INDEX skus_with_parts ON skus (sku) WHERE parts <> '{}';
CREATE INDEX skus_archived ON skus (sku) WHERE archived;

-- With no starts_at, a waitlist opens when its sale first runs. Those that are stored opened at once.
ALTER TYPE waitlist_state ADD ATTRIBUTE has_run boolean;
UPDATE sales SET waitlist_state.has_run = starts_at IS NULL WHERE (waitlist).offer_seconds IS NOT NULL;

-- When each of a sale's rules last changed. The audit holds only later orders to it.
CREATE TABLE rule_changes (
    sale text COLLATE "C",
    rule text COLLATE "C",
    at   timestamptz NOT NULL,
    PRIMARY KEY (sale, rule)
);
INSERT INTO rule_changes
SELECT sale, rule, at FROM sales, LATERAL (VALUES
    ('per_buyer_limit', limit_since), ('per_order_limit', rules_since), ('starts_at', rules_since)
) known (rule, at);
ALTER TABLE sales DROP limit_since, DROP rules_since;

-- The first release kept no time for a lapse that was undone.
UPDATE orders SET lapsed_at = created_at + hold_seconds * interval '1 s' WHERE reacquired AND lapsed_at IS NULL;

-- What a sale's own orders have of each SKU, as lines and less returns. Only the sums over `segment`
-- mean anything: a commit adds to the row of a segment that it has locked anyway, so none waits here.
CREATE TABLE sale_counts (
    sale             text COLLATE "C" NOT NULL,
    sku              text COLLATE "C" NOT NULL,
    segment          smallint NOT NULL,
    held             bigint NOT NULL,
    sold             bigint NOT NULL,
    first_ordered_at timestamptz NOT NULL,
    last_ordered_at  timestamptz NOT NULL
) WITH (fillfactor = 50);
INSERT INTO sale_counts
SELECT sale, sku, 0, coalesce(sum(quantity) FILTER (WHERE status = 'held'), 0),
       coalesce(sum(quantity - coalesce(returned, 0)) FILTER (WHERE status = 'confirmed'), 0),
       min(created_at), max(created_at)
FROM (
    SELECT status, created_at, unnest(sales), unnest(skus), unnest(quantities), unnest(returned)
    FROM orders WHERE sales IS NOT NULL
) line (status, created_at, sale, sku, quantity, returned)
WHERE sale IS NOT NULL GROUP BY sale, sku;
ALTER TABLE sale_counts ADD PRIMARY KEY (sale, sku, segment);

-- How many of a sale's orders were made, and how many lapsed, in each second. Only the sums over
-- `backend` mean anything: each connection adds to rows of its own, so none waits here.
CREATE TABLE sale_timeline (
    sale    text COLLATE "C" NOT NULL,
    at      timestamptz NOT NULL,
    backend integer NOT NULL,
    orders  integer NOT NULL,
    lapses  integer NOT NULL
) WITH (fillfactor = 90);
INSERT INTO sale_timeline
SELECT sale, date_bin('1 s', at, 'epoch'), 0, sum(orders), sum(lapses)
FROM (
    SELECT sale, created_at, 1, 0
    FROM orders, LATERAL (SELECT DISTINCT unnest(sales)) its (sale) WHERE sales IS NOT NULL
    UNION ALL
    SELECT sale, coalesce(lapsed_at, expires_at), 0, 1
    FROM orders, LATERAL (SELECT DISTINCT unnest(sales)) its (sale)
    WHERE sales IS NOT NULL AND (status = 'expired' OR lapsed_at IS NOT NULL)
) happened (sale, at, orders, lapses)
WHERE sale IS NOT NULL AND at IS NOT NULL GROUP BY 1, 2;
ALTER TABLE sale_timeline ADD PRIMARY KEY (sale, at, backend);
