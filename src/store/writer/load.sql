-- The load. Its functions are STABLE, so they all see the statement's one snapshot.

-- name: load
-- The clock is read after the snapshot is taken, so nothing that is loaded is newer. OFFSET 0 has each
-- inner function called only once.
SELECT at, skus, (segments).*, (found).*, entry_rows AS entries, picked,
       read_sales($sales || sale_names, skus) AS sales,
       read_allocations($allocations)
           || due_allocations(CASE WHEN 0 < ANY ((segments).allocated) THEN $skus || sku_names END, at) AS allocations,
       read_receipts($receipts) AS receipts,
       totals || read_totals($total_sales, $total_buyers, false) AS totals,
       read_uses($use_kinds, $use_names) AS uses,
       read_parts($part_sales) AS parts,
       any_lapsed($floor, at),
       read_lapsed($lapsed_skus, $lapsed_sales, $lapsed_buyers, $floor, at, $max_lapsed) AS lapsed
FROM (
    SELECT books_now() AS at, e.*,
           read_skus($skus || sku_names) AS skus,
           read_stock($skus || sku_names) AS segments,
           read_orders($order_ids || ids_of_keys($order_keys), $max_order_lines) AS found
    FROM read_entries($entry_ids, $live_sales, $live_buyers, $pick_sales, $pick_kinds, $pick_sizes, $pick_skus) e
    OFFSET 0
) first
