-- How long a hold lasts that a buyer makes with a pass.
ALTER TABLE sales ADD hold_seconds bigint CONSTRAINT hold_is_positive CHECK (hold_seconds > 0);

-- Set once the shop has extended the hold.
ALTER TABLE orders ADD in_payment boolean;
UPDATE orders SET in_payment = true
WHERE status IN ('held', 'expired') AND expires_at > created_at + hold_seconds * interval '1 s';
