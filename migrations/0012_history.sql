-- What tells a shop what happened: webhooks, a SKU's history and a sale's report. And erasure.

CREATE INDEX adjustments_by_sku ON adjustments (sku, id);

-- Each endpoint's place in the feed. Its URL and secrets are settings, and are not stored.
CREATE TABLE webhooks (
    name          text COLLATE "C" PRIMARY KEY,
    -- The events up to this id are done with.
    after         bigint NOT NULL,
    -- The last event of the delivery that is under way, fixed before it is first sent.
    until         bigint,
    -- Part of each delivery's id. A seek draws a new one, so that a replay is not taken for a retry.
    salt          uuid NOT NULL DEFAULT gen_random_uuid(),
    enabled       boolean NOT NULL DEFAULT true,
    -- Since the last success.
    failures      bigint NOT NULL DEFAULT 0,
    retry_at      timestamptz,
    last_error    text,
    last_error_at timestamptz,
    moved_by      text,
    moved_at      timestamptz
) WITH (fillfactor = 10);

-- When an order first took the last unit of a SKU that the sale shows, as a line or as a part.
CREATE TABLE sellouts (
    sale text COLLATE "C",
    sku  text COLLATE "C",
    at   timestamptz NOT NULL,
    PRIMARY KEY (sale, sku)
);

CREATE FUNCTION insert_sellouts(sales text[], skus text[], made_at timestamptz) RETURNS void
LANGUAGE plpgsql STRICT AS $$
BEGIN
    INSERT INTO sellouts SELECT *, made_at FROM unnest(sales, skus) ON CONFLICT DO NOTHING;
END $$;

-- Each instance adds what it has counted, once a second.
CREATE TABLE refusals_by_sku (
    sale   text COLLATE "C",
    sku    text COLLATE "C",
    code   text COLLATE "C",
    orders bigint NOT NULL,
    units  bigint NOT NULL,
    PRIMARY KEY (sale, sku, code)
) WITH (fillfactor = 50);

CREATE TABLE refusals_by_second (
    sale   text COLLATE "C",
    at     timestamptz,
    orders bigint NOT NULL,
    PRIMARY KEY (sale, at)
);

ALTER TYPE event_kind ADD VALUE 'buyer_erased';

-- Erases some of a buyer's orders and entries, and says whether none is left. It passes over a locked
-- order and a live entry. The new version fences a commit that was decided on an order as it was.
-- Events keep no buyer or reference of their own, and the triggers on orders lower the totals.
CREATE FUNCTION erase_some(
    who text, actor text, new_version bigint,
    OUT erased_orders bigint, OUT erased_entries bigint, OUT is_done boolean
) LANGUAGE plpgsql SET enable_seqscan = off SET enable_bitmapscan = off SET lock_timeout = '100ms' AS $$
DECLARE
    most CONSTANT integer := 1000;
    most_lines CONSTANT integer := 20000;
    weeks timestamptz[] := order_weeks();
    seen bigint;
    ids uuid[];
BEGIN
    SELECT count(*), array_agg(id) FILTER (WHERE lines <= most_lines) INTO seen, ids FROM (
        SELECT id, sum(cardinality(skus)) OVER (ROWS UNBOUNDED PRECEDING) AS lines
        FROM orders WHERE order_week(created_at) = ANY (weeks) AND buyer = who LIMIT most) found;
    WITH erased AS (
        UPDATE orders SET buyer = NULL, reference = NULL, version = new_version
        WHERE id = ANY (ARRAY(
            SELECT id FROM orders WHERE id = ANY (ids) AND (entry_id IS NULL OR status <> 'held')
            FOR NO KEY UPDATE SKIP LOCKED))
        RETURNING entry_id)
    SELECT count(*), array_remove(array_agg(entry_id), NULL) INTO erased_orders, ids FROM erased;

    -- An entry that had an offer goes with that order, so that the two always agree.
    UPDATE entries SET buyer = NULL, reference = NULL WHERE id = ANY (ids || ARRAY(
        SELECT id FROM entries WHERE buyer = who AND order_id IS NULL AND status <> 'waiting' LIMIT most));
    GET DIAGNOSTICS erased_entries = ROW_COUNT;

    is_done := seen < most AND erased_orders = seen AND NOT EXISTS (SELECT FROM entries WHERE buyer = who);
    IF is_done THEN
        DELETE FROM buyer_totals WHERE sale = ANY (ARRAY(SELECT sale FROM sales)) AND buyer = who AND units = 0;
    END IF;
    IF erased_orders + erased_entries > 0 THEN
        PERFORM insert_events('{buyer_erased}', '{NULL}', ARRAY[jsonb_build_object(
            'orders', erased_orders, 'entries', erased_entries, 'actor', actor)], clock_timestamp());
    END IF;
END $$;
