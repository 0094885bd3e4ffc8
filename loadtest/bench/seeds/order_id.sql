-- Comes before every seed: the id of an order placed n seconds into 2024.
CREATE FUNCTION pg_temp.order_id(n bigint) RETURNS uuid LANGUAGE sql IMMUTABLE RETURN
    (lpad(to_hex((1704067200 + n) * 1000), 12, '0') || '70008000' || lpad(to_hex(n), 12, '0'))::uuid;
