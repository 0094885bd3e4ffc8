CALL lock_politely('orders');
DROP INDEX orders_by_buyer;

DO $$
DECLARE
    built text[] := ARRAY(
        SELECT indexrelid::regclass::text FROM pg_index
        WHERE indrelid = 'orders'::regclass AND pg_get_indexdef(indexrelid) LIKE '%order_week(%'
        ORDER BY indisvalid DESC);
    leftover text;
BEGIN
    EXECUTE format('ALTER INDEX %s RENAME TO orders_by_buyer', built[1]);
    FOREACH leftover IN ARRAY built[2:] LOOP
        EXECUTE 'DROP INDEX ' || leftover;
    END LOOP;

    -- Instances of the first release add up a buyer's orders for every limit that they check.
    EXECUTE replace(
        pg_get_functiondef('load_batch'::regproc),
        'WHERE o.buyer = ANY',
        'WHERE order_week(o.created_at) = ANY (order_weeks()) AND o.buyer = ANY');
END $$;
