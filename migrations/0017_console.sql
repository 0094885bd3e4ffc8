-- Whose keys made a commit's events: NULL for nobody's, one name if all are alike, and else one for each.
-- Earlier releases kept an actor in the event's details.
ALTER TABLE events ADD actors text[];

-- The order whose return or exchange wrote the units off.
ALTER TABLE adjustments ADD order_id uuid;

-- It has no buyer because that one was erased.
ALTER TABLE orders ADD erased boolean;

ALTER TABLE webhooks ADD delivered_at timestamptz;

-- What went on sale at its release. These two run side by side.
ALTER TABLE allocations
    ADD released_skus text[] COLLATE "C" NOT NULL DEFAULT '{}',
    ADD released_quantities bigint[] NOT NULL DEFAULT '{}';
UPDATE allocations a SET released_skus = told.skus, released_quantities = told.quantities
FROM (
    SELECT at, detail ->> 'allocation' AS allocation, array_agg(sku ORDER BY sku COLLATE "C") AS skus,
           array_agg(quantity ORDER BY sku COLLATE "C") AS quantities
    FROM events, unnest(kinds, details) one (kind, detail),
         jsonb_to_recordset(detail -> 'items') item (sku text, quantity bigint)
    WHERE 'allocation_released' = ANY (kinds) AND kind = 'allocation_released' GROUP BY 1, 2
) told
WHERE told.allocation = a.allocation AND told.at = a.released_at
    AND EXISTS (SELECT FROM allocations WHERE released_at IS NOT NULL);

-- When a SKU's stock last fell below so many units. From now on, `sellouts` has only the SKUs that were
-- sold out as they left a sale.
CREATE TABLE stock_falls (
    sku   text COLLATE "C",
    below bigint,
    at    timestamptz NOT NULL,
    PRIMARY KEY (sku, below)
);
INSERT INTO stock_falls
SELECT sku, 1, greatest(first.at, latest.at)
FROM (SELECT sku, max(at) AS at FROM sellouts GROUP BY sku) first
     LEFT JOIN (SELECT sku, max(last_ordered_at) AS at FROM sale_counts GROUP BY sku) latest USING (sku);
DELETE FROM sellouts s USING skus k WHERE k.sku = s.sku AND (k.sale = s.sale OR s.sale = ANY (k.shown_in));
