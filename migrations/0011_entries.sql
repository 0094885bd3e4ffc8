-- The waitlists' entries, and their part of a load and a commit.

ALTER TYPE event_kind ADD VALUE 'entry_joined';
ALTER TYPE event_kind ADD VALUE 'entry_changed';
ALTER TYPE event_kind ADD VALUE 'entry_offered';
ALTER TYPE event_kind ADD VALUE 'entry_bought';
ALTER TYPE event_kind ADD VALUE 'entry_lapsed';
ALTER TYPE event_kind ADD VALUE 'entry_cancelled';
ALTER TYPE event_kind ADD VALUE 'entry_closed';
ALTER TYPE event_kind ADD VALUE 'sale_value_given';
ALTER TYPE event_kind ADD VALUE 'sale_drawn';

CREATE TYPE entry_status AS ENUM ('waiting', 'offered', 'bought', 'lapsed', 'cancelled', 'closed');

-- A row has no version: whoever changes one also moves its sale's.
CREATE TABLE entries (
    id         uuid PRIMARY KEY,
    status     entry_status NOT NULL,
    sale       text COLLATE "C" NOT NULL,
    -- NULL once erased.
    buyer      text COLLATE "C",
    sku        text COLLATE "C" NOT NULL,
    quantity   bigint NOT NULL CONSTRAINT quantity_is_positive CHECK (quantity > 0),
    reference  text COLLATE "C",
    order_id   uuid,
    created_at timestamptz NOT NULL,
    -- Counts a sale's entries as they arrive.
    number     bigint NOT NULL,
    -- The list's order. 00 and the start of its ticket if it was made before the opening, or 01 and
    -- its number until the ticket is known. 02 and its number if it was made later.
    rank       uuid NOT NULL,
    -- The list's count of changes at its own last one.
    changed    bigint,
    CONSTRAINT live_entry_has_its_buyer CHECK (buyer IS NOT NULL OR status NOT IN ('waiting', 'offered')),
    CONSTRAINT offer_has_its_order CHECK (
        status = 'cancelled' OR (order_id IS NULL) = (status IN ('waiting', 'closed')))
);

CREATE FUNCTION first_unranked() RETURNS uuid LANGUAGE sql IMMUTABLE
RETURN '01000000-0000-0000-0000-000000000000'::uuid;
CREATE FUNCTION first_late() RETURNS uuid LANGUAGE sql IMMUTABLE
RETURN '02000000-0000-0000-0000-000000000000'::uuid;

-- 0 for a buyer's one live entry, and different for each of the rest.
CREATE FUNCTION past_number(status entry_status, number bigint) RETURNS bigint LANGUAGE sql IMMUTABLE
RETURN CASE WHEN status IN ('waiting', 'offered') THEN 0 ELSE number END;

-- Each index that starts with the sale has a condition that only its own statements meet. A plan that
-- was made for an empty list would otherwise walk a full one along the wrong index.
CREATE UNIQUE INDEX one_live_entry_per_buyer ON entries (buyer, sale, past_number(status, number));
CREATE INDEX entries_waiting ON entries (sale, sku, quantity, rank) WHERE status = 'waiting';
CREATE INDEX entries_drawn ON entries (sale, rank) WHERE rank < first_late();
CREATE INDEX entries_by_number ON entries (sale, number) WHERE number > 0;
CREATE INDEX entries_by_status ON entries (sale, status, number) WHERE status <> 'waiting';
CREATE INDEX entries_by_change ON entries (sale, changed) WHERE changed IS NOT NULL;

CREATE TYPE entry_row AS (
    id uuid, status entry_status, sale text, buyer text, sku text, quantity bigint, reference text,
    order_id uuid, created_at timestamptz, number bigint, rank uuid, changed bigint
);
CREATE TYPE pick_row AS (sale text, kind text, most integer);
CREATE TYPE picked_row AS (ids uuid[]);

CREATE FUNCTION entry_as_row(e entries) RETURNS entry_row LANGUAGE sql IMMUTABLE AS $$
    SELECT ROW(
        e.id, e.status, e.sale, e.buyer, e.sku, e.quantity, e.reference, e.order_id, e.created_at,
        e.number, e.rank, e.changed
    )::entry_row
$$;

-- What can be bought now: the least over a SKU's own cap and its parts.
CREATE FUNCTION stock_on_sale(wanted text) RETURNS bigint LANGUAGE plpgsql STABLE AS $$
BEGIN
    RETURN (
        SELECT min((SELECT sum(stock)::bigint FROM stock WHERE sku = part) / per_unit)
        FROM (SELECT unnest(parts), unnest(quantities) FROM sku_terms WHERE sku = wanted
              UNION ALL
              SELECT wanted, 1 WHERE NOT EXISTS (SELECT FROM sku_terms WHERE sku = wanted AND NOT capped)
        ) bounds (part, per_unit));
END $$;

-- For each SKU and quantity that the stock and the limits allow, the first entries: at most per_group,
-- and no more than the stock could serve. It probes the index for each, so the entries that want
-- something else cost nothing, however many they are.
CREATE FUNCTION entries_that_fit(s sales, per_group bigint) RETURNS TABLE (id uuid, rank uuid)
LANGUAGE plpgsql STABLE SET enable_sort = off AS $$
DECLARE
    wanted text := '';
    size bigint;
    in_stock bigint;
    weight bigint;
BEGIN
    LOOP
        wanted := (SELECT sku FROM entries WHERE sale = s.sale AND status = 'waiting' AND sku > wanted
                   ORDER BY sku LIMIT 1);
        EXIT WHEN wanted IS NULL;
        SELECT coalesce(counts_as, 1), stock_on_sale(wanted) INTO weight, in_stock
        FROM skus k LEFT JOIN sku_terms USING (sku)
        WHERE sku = wanted AND k.sale = s.sale AND archived IS NOT TRUE;
        CONTINUE WHEN NOT FOUND;
        size := 0;
        LOOP
            size := (
                SELECT quantity FROM entries
                WHERE sale = s.sale AND status = 'waiting' AND sku = wanted AND quantity > size
                    AND quantity <= least(in_stock, least(s.per_order_limit, s.per_buyer_limit) / nullif(weight, 0))
                ORDER BY quantity LIMIT 1);
            EXIT WHEN size IS NULL;
            RETURN QUERY
                SELECT e.id, e.rank FROM entries e
                WHERE e.sale = s.sale AND status = 'waiting' AND sku = wanted AND quantity = size
                    AND (weight = 0 OR s.per_buyer_limit IS NULL OR s.per_buyer_limit - quantity * weight >= coalesce(
                        (SELECT t.units FROM buyer_totals t WHERE t.sale = e.sale AND t.buyer = e.buyer), 0))
                ORDER BY e.rank LIMIT least(per_group, in_stock / size);
        END LOOP;
    END LOOP;
END $$;

CREATE FUNCTION pick_entries(pick pick_row) RETURNS uuid[] LANGUAGE plpgsql STABLE SET enable_sort = off AS $$
DECLARE
    s sales := (SELECT sales FROM sales WHERE sale = pick.sale);
    turns bigint := greatest(0, least(pick.most, (s.waitlist).max_offers - (s.waitlist_state).offered));
BEGIN
    CASE pick.kind
    WHEN 'claims' THEN
        RETURN ARRAY(SELECT id FROM entries_that_fit(s, 1) ORDER BY rank);
    WHEN 'turns' THEN
        RETURN ARRAY(SELECT id FROM entries_that_fit(s, turns) ORDER BY rank LIMIT turns);
    WHEN 'unranked' THEN
        RETURN ARRAY(
            SELECT id FROM entries WHERE sale = pick.sale AND rank > first_unranked() AND rank < first_late()
            ORDER BY rank LIMIT pick.most);
    WHEN 'waiting' THEN
        RETURN ARRAY(
            SELECT id FROM entries WHERE sale = pick.sale AND status = 'waiting'
            ORDER BY sku, quantity, rank LIMIT pick.most);
    END CASE;
END $$;

-- Also gives what comes with the entries: their sales, and for those that fit, their SKUs, the parts
-- of those, and their buyers' totals.
CREATE FUNCTION read_entries(
    entry_ids uuid[], live_sales text[], live_buyers text[], picks pick_row[],
    OUT entry_rows entry_row[], OUT picked picked_row[], OUT sale_names text[], OUT sku_names text[],
    OUT totals total_row[]
) LANGUAGE plpgsql STABLE STRICT AS $$
DECLARE
    pick pick_row;
    ids uuid[];
    fitting uuid[];
BEGIN
    FOREACH pick IN ARRAY picks LOOP
        ids := pick_entries(pick);
        picked := picked || ROW(ids)::picked_row;
        entry_ids := entry_ids || ids;
        fitting := fitting || CASE WHEN pick.kind IN ('claims', 'turns') THEN ids END;
    END LOOP;
    entry_rows := ARRAY(
        SELECT entry_as_row(e) FROM entries e WHERE id = ANY (entry_ids)
        UNION ALL
        SELECT fields FROM unnest(live_sales, live_buyers) asked (sale, buyer), LATERAL (
            SELECT entry_as_row(e) AS fields FROM entries e
            WHERE e.buyer = asked.buyer AND e.sale = asked.sale AND past_number(status, number) = 0
            OFFSET 0) live);
    sale_names := ARRAY(SELECT DISTINCT sale FROM unnest(entry_rows));
    IF fitting <> '{}' THEN
        SELECT array_agg(DISTINCT sku), array_agg((sale, buyer, coalesce(
            (SELECT units FROM buyer_totals t WHERE t.sale = e.sale AND t.buyer = e.buyer), 0))::total_row)
        INTO sku_names, totals FROM entries e WHERE id = ANY (fitting);
        sku_names := sku_names || ARRAY(SELECT unnest(parts) FROM sku_terms WHERE sku = ANY (sku_names));
    END IF;
END $$;

CREATE FUNCTION update_entries(changes entry_row[]) RETURNS void LANGUAGE plpgsql STRICT AS $$
DECLARE
    written bigint;
BEGIN
    UPDATE entries e SET
        status = r.status, sku = r.sku, quantity = r.quantity, order_id = r.order_id, rank = r.rank,
        changed = r.changed
    FROM unnest(changes) r WHERE e.ctid = (SELECT ctid FROM entries WHERE id = r.id);
    GET DIAGNOSTICS written = ROW_COUNT;
    PERFORM fence(written = cardinality(changes), 'an entry has changed');
END $$;

CREATE FUNCTION insert_entries(rows entry_row[]) RETURNS void LANGUAGE plpgsql STRICT AS $$
BEGIN
    INSERT INTO entries (
        id, status, sale, buyer, sku, quantity, reference, order_id, created_at, number, rank, changed
    ) SELECT * FROM unnest(rows);
END $$;
