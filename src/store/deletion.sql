-- Deleting a SKU, a sale or an allocation, with the rows of other tables that are only its own.

-- One thing that rests on a SKU or a sale, as a `Use`. An allocation's row has its own.
CREATE FUNCTION use_of(of_kind text, of_name text) RETURNS jsonb LANGUAGE plpgsql STABLE AS $$
BEGIN
    IF EXISTS (SELECT FROM order_index WHERE kind = of_kind AND name = of_name)
        OR EXISTS (SELECT FROM amended_index WHERE kind = of_kind AND name = of_name)
        OR EXISTS (SELECT FROM pruned_names WHERE kind = of_kind AND name = of_name) THEN
        RETURN '"order"';
    END IF;
    RETURN CASE of_kind
        WHEN 'sku' THEN coalesce(
            (SELECT '"entry"'::jsonb FROM entered_skus WHERE sku = of_name LIMIT 1),
            (SELECT jsonb_build_object('bundle', sku) FROM skus WHERE parts <> '{}' AND of_name = ANY (parts)
             ORDER BY sku LIMIT 1),
            (SELECT jsonb_build_object('allocation', allocation) FROM allocations WHERE of_name = ANY (skus)
             ORDER BY allocation LIMIT 1))
        WHEN 'sale' THEN coalesce(
            (SELECT '"entry"'::jsonb FROM sales WHERE sale = of_name AND (waitlist_state).joined > 0),
            (SELECT jsonb_build_object('sku', sku) FROM skus WHERE sale = of_name ORDER BY sku LIMIT 1))
    END;
END $$;

CREATE FUNCTION read_uses(kinds text[], names text[]) RETURNS jsonb LANGUAGE plpgsql STABLE STRICT AS $$
BEGIN
    RETURN (SELECT jsonb_agg(use_of(kind, name) ORDER BY place)
            FROM unnest(kinds, names) WITH ORDINALITY asked (kind, name, place));
END $$;

-- The commit has written its row by now, so no new use can land. One may have since the load.
CREATE FUNCTION delete_name(of_kind text, of_name text) RETURNS void LANGUAGE plpgsql STRICT AS $$
BEGIN
    PERFORM fence(use_of(of_kind, of_name) IS NULL, 'a name has come into use');
    CASE of_kind
    WHEN 'sku' THEN
        DELETE FROM refusals_by_sku WHERE sku = of_name;
        DELETE FROM receipts WHERE sku = of_name;
        DELETE FROM adjustments WHERE sku = of_name;
        DELETE FROM stock_falls WHERE sku = of_name;
        DELETE FROM sellouts WHERE sku = of_name;
        DELETE FROM stock WHERE sku = of_name;
        DELETE FROM skus WHERE sku = of_name;
    WHEN 'sale' THEN
        UPDATE skus SET shown_in = array_remove(shown_in, of_name) WHERE of_name = ANY (shown_in);
        DELETE FROM refusals_by_sku WHERE sale = of_name;
        DELETE FROM refusals_by_second WHERE sale = of_name;
        DELETE FROM sale_periods WHERE sale = of_name;
        DELETE FROM sellouts WHERE sale = of_name;
        DELETE FROM rule_changes WHERE sale = of_name;
        DELETE FROM sales WHERE sale = of_name;
    WHEN 'allocation' THEN
        DELETE FROM allocations WHERE allocation = of_name;
    END CASE;
END $$;
