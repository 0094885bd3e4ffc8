ALTER TYPE event_kind ADD VALUE 'order_exchanged';
ALTER TYPE event_kind ADD VALUE 'sale_cancelled';
ALTER TYPE event_kind ADD VALUE 'allocation_changed';
ALTER TYPE event_kind ADD VALUE 'entry_saving';
ALTER TYPE event_kind ADD VALUE 'sku_deleted';
ALTER TYPE event_kind ADD VALUE 'sale_deleted';
ALTER TYPE event_kind ADD VALUE 'allocation_deleted';

ALTER TABLE orders
    -- Its last amendment came after its payment.
    ADD exchanged boolean,
    -- Whose it was before each transfer. An element is NULL for nobody's, and once erased.
    ADD past_buyers text[] COLLATE "C";
CREATE INDEX orders_by_past_buyer ON orders USING gin (past_buyers) WITH (fastupdate = off)
WHERE past_buyers IS NOT NULL;

ALTER TABLE sales ADD cancelled boolean NOT NULL DEFAULT false;
CREATE INDEX sales_cancelled ON sales (sealed_at) WHERE cancelled;

ALTER TABLE skus ADD part_only boolean NOT NULL DEFAULT false;

-- What a receipt is deleted with: the SKU of an imported delivery, or the order that was changed.
ALTER TABLE receipts ADD sku text COLLATE "C", ADD order_id uuid;
CREATE INDEX receipts_by_sku ON receipts (sku) WHERE sku IS NOT NULL;
CREATE INDEX receipts_by_order ON receipts (order_id) WHERE order_id IS NOT NULL;

ALTER TABLE allocations
    ADD release_at timestamptz,
    ADD announce boolean NOT NULL DEFAULT false,
    -- Every SKU that an order on it has taken, as a line or as a part.
    ADD ordered text[] COLLATE "C" NOT NULL DEFAULT '{}';
CREATE INDEX allocations_by_release ON allocations (release_at) WHERE release_at IS NOT NULL AND released_at IS NULL;
UPDATE allocations a SET ordered = taken.skus
FROM (
    SELECT allocation, array_agg(DISTINCT name) AS skus
    FROM (SELECT DISTINCT allocation, unnest(skus) AS sku FROM orders WHERE allocation IS NOT NULL) lines
         JOIN skus USING (sku), unnest(sku || parts) name
    GROUP BY allocation
) taken WHERE taken.allocation = a.allocation AND EXISTS (SELECT FROM allocations);

-- The units of `sku` are kept for the entry that has `rank`.
CREATE TYPE waitlist_save AS (sku text, rank uuid, since timestamptz, is_over boolean);
ALTER TYPE waitlist_state ADD ATTRIBUTE saves waitlist_save[];
ALTER TYPE waitlist_rules ADD ATTRIBUTE save_seconds bigint;
UPDATE sales SET waitlist_state.saves = '{}', waitlist.save_seconds = 0 WHERE (waitlist).offer_seconds IS NOT NULL;

ALTER TABLE entries
    -- These two run side by side, best first. NULL with a single choice, which is `sku` and `quantity`.
    ADD choice_skus text[] COLLATE "C",
    ADD choice_quantities bigint[],
    -- NULL for 1.
    ADD weight bigint,
    -- While it waits, at most what its buyer counts in the sale. NULL for 0.
    ADD total bigint,
    DROP CONSTRAINT offer_has_its_order,
    ADD CONSTRAINT offer_has_its_order
        CHECK (status IN ('cancelled', 'closed') OR (order_id IS NULL) = (status = 'waiting'));

-- A row for each choice of each waiting entry. The searches of a list go through these.
CREATE TABLE places (
    rank     uuid NOT NULL,
    entry_id uuid NOT NULL,
    quantity bigint NOT NULL,
    -- Its entry has no other.
    is_only  boolean NOT NULL,
    sale     text COLLATE "C" NOT NULL,
    sku      text COLLATE "C" NOT NULL,
    buyer    text COLLATE "C" NOT NULL,
    total    bigint NOT NULL
);
UPDATE entries e SET total = units FROM buyer_totals t
WHERE status = 'waiting' AND (t.sale, t.buyer) = (e.sale, e.buyer) AND units > 0;
INSERT INTO places
SELECT rank, id, quantity, true, sale, sku, buyer, coalesce(total, 0) FROM entries WHERE status = 'waiting';
ALTER TABLE places ADD PRIMARY KEY (sale, sku, quantity, total, rank);
DROP INDEX entries_waiting;

-- The SKUs that a list's entries have ever named, which therefore cannot be deleted.
CREATE TABLE entered_skus (
    sale       text COLLATE "C",
    sku        text COLLATE "C" REFERENCES skus,
    parts      text[] COLLATE "C" NOT NULL,
    -- The units of the entries that have it first, and wait or were closed with no offer.
    waitlisted bigint NOT NULL,
    PRIMARY KEY (sale, sku)
) WITH (fillfactor = 50);
CREATE INDEX entered_skus_by_sku ON entered_skus (sku);
CREATE INDEX entered_bundles ON entered_skus (sale) WHERE parts <> '{}';
INSERT INTO entered_skus
SELECT named.sale, sku, parts, sum(units) FROM (
    SELECT sale, sku, quantity * (status IN ('waiting', 'closed'))::integer FROM entries
    UNION ALL
    SELECT detail ->> 'sale', detail ->> 'previous_sku', 0 FROM events, unnest(details) detail
    WHERE EXISTS (SELECT FROM sales WHERE (waitlist_state).switches > 0) AND detail ? 'previous_sku'
) named (sale, sku, units) JOIN skus USING (sku) GROUP BY 1, 2, 3;
