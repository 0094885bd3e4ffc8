-- Fills a newly migrated database with :size keyed orders, one a second from the start of 2024.
-- Whatever their number, a commit has 10 orders, a buyer 5, a SKU 50 and a sale 50 SKUs, so a lookup
-- finds as much in a large database as in a small one. Keys and buyers are random, as the
-- load's are. The feed has the event that made each order, and every commit has an adjustment.
SET LOCAL maintenance_work_mem = '512MB';
SET LOCAL work_mem = '128MB';

CREATE TEMP VIEW commits AS
SELECT number, 's' || number % (:size / 50) AS sku, 'sale-' || number % (:size / 50) / 50 AS sale
FROM generate_series(0::bigint, :size / 10 - 1) AS number;

-- Building an index in one go is several times faster than growing it.
CREATE TEMP TABLE dropped AS
SELECT indexrelid::regclass::text AS name, pg_get_indexdef(indexrelid) AS definition
FROM pg_index WHERE indrelid = 'orders'::regclass AND NOT indisprimary;
DO $$ BEGIN EXECUTE (SELECT string_agg('DROP INDEX ' || name, ';') FROM dropped); END $$;

INSERT INTO orders (
    id, created_at, confirmed_at, status, hold_seconds, key, buyer, reference, skus, quantities, sales
)
SELECT pg_temp.order_id(n), at, CASE WHEN status = 'confirmed' THEN at END, status,
       CASE WHEN status <> 'confirmed' THEN 600 END, md5(n::text)::uuid,
       left(md5((n % (:size / 5))::text), 16), 'cart-' || n, ARRAY[sku], '{1}', ARRAY[sale]
FROM commits, generate_series(number * 10, number * 10 + 9) AS n, LATERAL (
    SELECT to_timestamp(1704067200 + n) AS at,
           (CASE n % 20 WHEN 1 THEN 'cancelled' WHEN 2 THEN 'expired' ELSE 'confirmed' END)::order_status
) AS story (at, status);

DO $$ BEGIN EXECUTE (SELECT string_agg(definition, ';') FROM dropped); END $$;

INSERT INTO order_index (kind, name, last_id, ids)
SELECT kind, name, ids[10], ids
FROM commits,
     LATERAL (
         SELECT array_agg(pg_temp.order_id(n)) FROM generate_series(number * 10, number * 10 + 9) AS n
     ) AS batch (ids),
     LATERAL (VALUES ('sku', sku), ('sale', sale)) AS names (kind, name);

INSERT INTO events (last_id, at, size, kinds, order_ids, details)
SELECT number * 10 + 10, to_timestamp(1704067200 + number * 10), 10, array_fill('order_confirmed'::event_kind, '{10}'),
       ARRAY(SELECT pg_temp.order_id(n) FROM generate_series(number * 10, number * 10 + 9) AS n),
       array_fill(NULL::jsonb, '{10}')
FROM commits;

INSERT INTO sales (sale, paused, version) SELECT DISTINCT sale, false, 1 FROM commits;
INSERT INTO skus (sku, sale, segments, supplied) SELECT DISTINCT sku, sale, 1, 100 FROM commits;
INSERT INTO adjustments (sku, delta, at) SELECT sku, supplied, '2024-01-01Z' FROM skus;
INSERT INTO adjustments (sku, delta, at) SELECT sku, 0, '2024-01-01Z' FROM commits;
INSERT INTO stock (sku, segment, stock, held, sold, version)
SELECT skus[1], 0, 100 - count(*), 0, count(*), 1 FROM orders WHERE status = 'confirmed' GROUP BY 1;
