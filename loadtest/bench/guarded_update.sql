-- One order as one statement and one commit: the best that a commit per order can do.
WITH sold AS (
    UPDATE shelf SET units = units - 1 WHERE sku = 'hot' AND units > 0 RETURNING sku
)
INSERT INTO purchases (idempotency_key, sku, buyer, quantity)
SELECT gen_random_uuid()::text, sold.sku, md5(random()::text), 1 FROM sold;
