-- The commit. Any of its functions may raise, and then none of it is written. Rows carry the version
-- that was loaded, 0 if they are new, and get the commit's own.

CREATE FUNCTION fence(ok boolean, what text) RETURNS void LANGUAGE plpgsql AS $$
BEGIN
    IF ok IS NOT TRUE THEN
        RAISE serialization_failure USING MESSAGE = 'fenced: ' || what;
    END IF;
END $$;

-- A migration locks this table first, so it waits for the commits that have passed here, and stops the rest.
CREATE FUNCTION check_routines(digest text) RETURNS void LANGUAGE plpgsql AS $$
BEGIN
    IF digest IS DISTINCT FROM (SELECT routines_digest FROM installation) THEN
        RAISE object_not_in_prerequisite_state USING MESSAGE = 'another release has migrated the database';
    END IF;
END $$;

-- Windows and holds were judged at loaded_at, which no version covers.
CREATE FUNCTION check_lease(loaded_at timestamptz, lease_ms bigint) RETURNS void LANGUAGE plpgsql AS $$
DECLARE
    age interval := books_now() - loaded_at;
BEGIN
    IF age NOT BETWEEN '0' AND lease_ms * interval '1 ms' THEN
        PERFORM fence(false, 'the lease is over, or the clock has stepped back');
    END IF;
END $$;

-- name: commit
-- Postgres calls these in order, so every commit locks the tables in one order.
SELECT check_routines($routines_digest),
       check_sales($unwritten_sales, $fencing_sales),
       check_lease($loaded_at, $lease_ms),
       write_sales($written_sales, $version),
       note_rule_changes($changed_rule_sales, $changed_rules),
       write_allocations($allocations, $version),
       keep_sellouts($skus),
       write_skus($skus),
       insert_stock($new_stock, $version),
       update_stock($changed_stock, $version),
       update_orders($changed_orders, $version),
       index_amended($amended_index),
       insert_orders($new_orders, $order_index),
       add_to_totals($totals),
       add_to_sale_counts($sale_counts),
       add_to_timeline($sale_timeline),
       note_stock_falls($fallen_skus, $fallen_below, $loaded_at),
       insert_adjustments($adjustments),
       insert_receipts($receipts),
       update_entries($changed_entries),
       insert_entries($new_entries),
       delete_places($left_places),
       insert_places($new_places),
       add_to_entered_skus($entered_sales, $entered_skus, $waitlisted),
       insert_tickets($tickets),
       delete_name($deleted_kind, $deleted_name),
       insert_events($event_kinds, $event_orders, $event_details, $event_actors, $loaded_at)
