SET LOCAL maintenance_work_mem = '512MB';

-- Buyers are indexed by era first, so that a sale works on a few warm pages however many orders came
-- before. A lookup asks each era. NULL is era 0.
ALTER TABLE orders ADD era integer;
DROP INDEX orders_by_buyer;
DROP FUNCTION order_week;
CREATE INDEX orders_by_buyer ON orders (coalesce(era, 0), buyer, created_at) WHERE buyer IS NOT NULL;

-- Only the sums over `era` mean anything. A sale with a limit writes era 0, so that a check reads one row.
-- Era -1 has what pruned orders counted.
ALTER TABLE buyer_totals ADD era integer NOT NULL DEFAULT 0, DROP CONSTRAINT buyer_totals_pkey;
ALTER TABLE buyer_totals ADD PRIMARY KEY (sale, era, buyer);

ALTER TYPE waitlist_state ADD ATTRIBUTE quiet_since timestamptz, ADD ATTRIBUTE ranked bigint;
-- When its waitlist next needs a step. NULL if it waits for nothing but a change.
ALTER TABLE sales ADD due_at timestamptz;
UPDATE sales SET
    waitlist_state.ranked = 0,
    waitlist_state.quiet_since = CASE WHEN (waitlist_state).waiting = 0 THEN now() END,
    due_at = least(
        CASE WHEN (waitlist_state).drawn_at IS NULL THEN CASE
            WHEN (waitlist_state).public_value IS NOT NULL THEN 'epoch'
            WHEN NOT (waitlist).wait_for_value
                THEN coalesce(starts_at, CASE WHEN (waitlist_state).has_run THEN timestamptz 'epoch' END)
        END END,
        CASE WHEN (waitlist_state).waiting > 0 THEN CASE
            WHEN archived THEN 'epoch'
            WHEN (waitlist_state).drawn_at IS NOT NULL AND NOT paused
                AND ((waitlist_state).offered >= (waitlist).max_offers) IS NOT TRUE THEN 'epoch'
            ELSE ends_at
        END END)
WHERE (waitlist).offer_seconds IS NOT NULL;
CREATE INDEX sales_by_step ON sales (due_at) WHERE due_at IS NOT NULL;

-- The entrants of each draw that has waited for a public value, in its order. Their own rows keep the rank
-- that they joined with.
CREATE TABLE tickets (
    rank     uuid NOT NULL,
    entry_id uuid NOT NULL,
    weight   bigint NOT NULL,
    sale     text COLLATE "C" NOT NULL,
    PRIMARY KEY (sale, rank)
);

-- `sale_timeline` and `refusals_by_second` again, by ten minutes, for the report of a long sale.
CREATE TABLE sale_periods (
    sale     text COLLATE "C" NOT NULL,
    at       timestamptz NOT NULL,
    backend  integer NOT NULL,
    orders   bigint NOT NULL,
    lapses   bigint NOT NULL,
    refusals bigint NOT NULL,
    PRIMARY KEY (sale, at, backend)
) WITH (fillfactor = 50);
INSERT INTO sale_periods
SELECT sale, date_bin('10 min', at, 'epoch'), 0, sum(orders), sum(lapses), sum(refusals) FROM (
    SELECT sale, at, orders, lapses, 0 FROM sale_timeline
    UNION ALL SELECT sale, at, 0, 0, orders FROM refusals_by_second
) seconds (sale, at, orders, lapses, refusals) GROUP BY 1, 2;

-- What pruned orders had of each SKU, for the audit. '' is no sale, or no allocation.
CREATE TABLE pruned_lines (
    sale       text COLLATE "C",
    sku        text COLLATE "C",
    allocation text COLLATE "C",
    sold       bigint NOT NULL,
    -- None of them was made, or lapsed, later.
    last_at    timestamptz NOT NULL,
    PRIMARY KEY (sale, sku, allocation)
) WITH (fillfactor = 50);

-- The SKUs and sales that pruned orders had named, which still cannot be deleted.
CREATE TABLE pruned_names (
    kind text COLLATE "C",
    name text COLLATE "C",
    PRIMARY KEY (kind, name)
);

-- How many of a list's entries have been pruned, and how many of those were in its draw.
CREATE TABLE pruned_lists (
    sale     text COLLATE "C" PRIMARY KEY,
    entries  bigint NOT NULL,
    entrants bigint NOT NULL
);

-- Entrants whose events and offers have been pruned. They wait for the rest of their draw.
CREATE TABLE spent_entrants (
    sale     text COLLATE "C",
    entry_id uuid,
    PRIMARY KEY (sale, entry_id)
);
