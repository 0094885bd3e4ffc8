-- The SKUs w1 to w:size, each with one unit in each of 64 segments.
INSERT INTO skus (sku, segments, supplied) SELECT 'w' || n, 64, 64 FROM generate_series(1, :size) AS n;
INSERT INTO adjustments (sku, delta, at) SELECT sku, supplied, '2024-01-01Z' FROM skus;
INSERT INTO stock (sku, segment, stock, held, sold, version)
SELECT sku, segment, 1, 0, 0, 1 FROM skus, generate_series(0, 63) AS segment;
