-- `receipts`: the idempotency keys of all but purchases, each with a digest of its request.

CREATE FUNCTION read_receipts(keys uuid[]) RETURNS receipts[] LANGUAGE plpgsql STABLE STRICT AS $$
BEGIN
    RETURN ARRAY(SELECT r FROM receipts r WHERE key = ANY (keys));
END $$;

CREATE FUNCTION insert_receipts(rows receipts[]) RETURNS void LANGUAGE plpgsql STRICT AS $$
BEGIN
    INSERT INTO receipts SELECT * FROM unnest(rows);
END $$;

-- name: named
SELECT key, fingerprint FROM receipts WHERE key = ANY ($keys)
