-- `refusals_by_sku` and `refusals_by_second`: the purchases that each sale turned away.

-- name: add
-- In the order of the primary keys, so that two instances do not deadlock.
WITH refused AS (
    SELECT k.sale, k.sku, to_timestamp(second) AS at, code, orders, units
    FROM json_array_elements($counts::json) pair,
         json_to_record(pair -> 0) what (second bigint, code text, sale text, skus text[]),
         json_to_record(pair -> 1) counts (orders bigint, units bigint),
         LATERAL (
             SELECT k.* FROM unnest(what.skus) WITH ORDINALITY line (sku, place),
                  LATERAL (SELECT sku, sale FROM skus WHERE sku = line.sku OFFSET 0) k
             WHERE k.sale = coalesce(what.sale, k.sale) ORDER BY place LIMIT 1) k
), by_sku AS (
    INSERT INTO refusals_by_sku AS t
    SELECT sale, sku, code, sum(orders), sum(units) FROM refused GROUP BY 1, 2, 3 ORDER BY 1, 2, 3
    ON CONFLICT (sale, sku, code) DO UPDATE SET orders = t.orders + excluded.orders, units = t.units + excluded.units
), by_period AS (
    INSERT INTO sale_periods AS p
    SELECT sale, date_bin('10 min', at, 'epoch'), pg_backend_pid(), 0, 0, sum(orders) FROM refused GROUP BY 1, 2
    ON CONFLICT (sale, at, backend) DO UPDATE SET refusals = p.refusals + excluded.refusals
)
INSERT INTO refusals_by_second AS t SELECT sale, at, sum(orders) FROM refused GROUP BY 1, 2 ORDER BY 1, 2
ON CONFLICT (sale, at) DO UPDATE SET orders = t.orders + excluded.orders
