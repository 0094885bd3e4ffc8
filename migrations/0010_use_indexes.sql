-- Names the indexes that were built beside the sales, and drops those that were left unfinished.

CALL lock_politely('orders, events');
DROP INDEX orders_by_buyer;

DO $$
DECLARE
    name text;
    built text[];
    leftover text;
BEGIN
    FOR name, built IN
        SELECT wanted.name, array_agg(indexrelid::regclass::text ORDER BY indisvalid DESC)
        FROM pg_index JOIN (VALUES
            ('orders_by_buyer', 'orders'::regclass, '%order_week(%'),
            ('holds_by_payment', 'orders', '%(confirmed_at > created_at)%'),
            ('events_by_order', 'events', '%event_orders(%')
        ) wanted (name, of_table, pattern) ON indrelid = of_table AND pg_get_indexdef(indexrelid) LIKE pattern
        GROUP BY 1
    LOOP
        EXECUTE format('ALTER INDEX %s RENAME TO %I', built[1], name);
        FOREACH leftover IN ARRAY built[2:] LOOP
            EXECUTE 'DROP INDEX ' || leftover;
        END LOOP;
    END LOOP;

    -- Instances of the first release add up a buyer's orders for every limit that they check.
    EXECUTE replace(
        pg_get_functiondef('load_batch'::regproc),
        'WHERE o.buyer = ANY',
        'WHERE order_week(o.created_at) = ANY (order_weeks()) AND o.buyer = ANY');
END $$;
