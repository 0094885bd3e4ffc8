-- 1,000 keyed orders in one commit, with no rules, HTTP or events: about what one writer can store.
-- As in the service, ids rise with time, while keys and buyers are random.
WITH sold AS (
    UPDATE shelf SET units = units - 1000 WHERE sku = 'hot' AND units >= 1000 RETURNING sku, units
)
INSERT INTO purchases (id, idempotency_key, sku, buyer, quantity)
SELECT lpad(to_hex(1000000000 - sold.units + place), 32, '0')::uuid, md5(random()::text), sold.sku,
       substr(md5(random()::text), 20), 1
FROM sold, generate_series(1, 1000) AS place;
