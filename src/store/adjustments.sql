-- `adjustments`: the ledger of supply.

CREATE FUNCTION insert_adjustments(rows adjustments[]) RETURNS void LANGUAGE plpgsql STRICT AS $$
BEGIN
    INSERT INTO adjustments (sku, delta, deferred, reason, actor, at, order_id)
    SELECT sku, delta, deferred, reason, actor, at, order_id FROM unnest(rows);
END $$;

-- name: page
-- Asking for a range of the whole index keeps the planner from walking back through every SKU's ids.
SELECT id, delta, deferred, reason, actor, at, order_id FROM adjustments
WHERE sku >= $sku AND (sku, id) < ($sku, $before) ORDER BY sku DESC, id DESC LIMIT $limit

-- name: written_off
SELECT sku, sum(deferred - delta)::bigint FROM adjustments WHERE sku = ANY ($skus) AND delta < deferred GROUP BY sku
