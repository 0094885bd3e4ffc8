-- The calls that an instance of 0.1.0 makes for a hold of one unit, in a sale with a limit.

CREATE TABLE loaded AS SELECT * FROM load_batch('', '{}', '{}', '{}', '{}', '{}', '{}', '{}', false);

CREATE PROCEDURE old_load(sku text, buyer text, ids uuid[] DEFAULT '{}') LANGUAGE sql AS $$
    DELETE FROM loaded;
    INSERT INTO loaded
    SELECT * FROM load_batch('', ids, '{}', '{}', ARRAY[sku], '{}', ARRAY[buyer], ARRAY[sku], false);
$$;

CREATE FUNCTION with_held(s stock_row, units integer) RETURNS stock_row[] LANGUAGE sql
RETURN ARRAY[(s.sku, s.segment, s.stock - units, s.held + units, s.sold, s.version)::stock_row];

CREATE PROCEDURE old_hold(id uuid, buyer text) LANGUAGE sql AS $$
    SELECT commit_batch(
        '', loaded_at, 600000, false, '{}', sale_rows, '{}', with_held(stock_rows[1], 1),
        ARRAY[(id, loaded_at, NULL, loaded_at + interval '600 s', 'held', 600, NULL, false, buyer, NULL,
               ARRAY[sku_rows[1].sku], '{1}', NULL, ARRAY[sku_rows[1].sale])::order_row],
        '{}', ARRAY[('sku', sku_rows[1].sku, ARRAY[id])::order_index_row], '{}', '{}',
        '{order_held}', ARRAY[id], '{NULL}')
    FROM loaded;
$$;

CREATE PROCEDURE old_cancel() LANGUAGE sql AS $$
    SELECT commit_batch(
        '', loaded_at, 600000, false, '{}', '{}', '{}', with_held(stock_rows[1], -1), '{}',
        ARRAY[jsonb_populate_record(order_rows[1], '{"status": "cancelled", "expires_at": null}')],
        '{}', '{}', '{}', '{order_cancelled}', ARRAY[order_rows[1].id], '{NULL}')
    FROM loaded;
$$;
