-- The buyer `guest` has bought :size units of `regular`, one to an order, in a sale whose limit is
-- far off. The orders have no keys, so that the hot SKU meets no larger index of keys than in `hot`.
INSERT INTO sales (sale, per_buyer_limit, paused, version) VALUES ('limited', 1e9, false, 1);
INSERT INTO skus (sku, sale, segments, supplied) VALUES ('regular', 'limited', 1, 1e9);
INSERT INTO adjustments (sku, delta, at) SELECT sku, supplied, '2024-01-01Z' FROM skus;
INSERT INTO stock (sku, segment, stock, held, sold, version)
SELECT sku, 0, supplied - :size, 0, :size, 1 FROM skus;

INSERT INTO orders (id, created_at, confirmed_at, status, buyer, skus, quantities, sales)
SELECT pg_temp.order_id(n), at, at, 'confirmed', 'guest', '{regular}', '{1}', '{limited}'
FROM generate_series(0, :size - 1) AS n, to_timestamp(1704067200 + n) AS at;

INSERT INTO order_index (kind, name, last_id, ids)
SELECT kind, name, pg_temp.order_id(max(n)), array_agg(pg_temp.order_id(n) ORDER BY n)
FROM generate_series(0, :size - 1) AS n,
     (VALUES ('sku', 'regular'), ('sale', 'limited')) AS names (kind, name)
GROUP BY kind, name, n / 100;
