-- no-transaction
-- Adds the orders that were stored before buyer_totals had its triggers.
--
-- What is missing is worked out in one snapshot and stays right while sales go on, since they change
-- orders and totals together. It is committed in parts, so that no buyer waits for long, and a run
-- that is cut off can be repeated.
DO $$
DECLARE
    part total_row[];
BEGIN
    FOR part IN
        SELECT array_agg((sale, buyer, units)::total_row) FROM (
            SELECT sale, buyer, sum(units) AS units, row_number() OVER (ORDER BY sale, buyer) AS place
            FROM (
                SELECT c.sale COLLATE "C", buyer, c.units
                FROM orders, counted_units(status, buyer, sales, quantities, returned, counts_as) c
                WHERE sales IS NOT NULL
                UNION ALL SELECT sale, buyer, -units FROM buyer_totals
            ) both_sides
            GROUP BY sale, buyer
        ) missing
        GROUP BY place / 5000 ORDER BY place / 5000
    LOOP
        PERFORM add_to_totals(part);
        COMMIT;
    END LOOP;
END $$;
