-- :size entries in a raffle that has yet to open, with the seed `bench`. In the order of the draw,
-- the first 55% want a size that never comes, or more of `nine` than ever comes at once.
INSERT INTO sales (sale, per_buyer_limit, starts_at, paused, version, waitlist, waitlist_state)
VALUES ('raffle', 4, '2200-01-01Z', false, 1,
        jsonb_populate_record(NULL::waitlist_rules, '{"offer_seconds": 3600, "wait_for_value": :waits, "save_seconds": 0}'),
        pg_temp.waitlist_state(:size));
INSERT INTO skus (sku, sale, segments, supplied) SELECT unnest('{eight,nine,ten}'::text[]), 'raffle', 1, 0;
INSERT INTO adjustments (sku, delta, at) SELECT sku, 0, '2024-01-01Z' FROM skus WHERE sale = 'raffle';
INSERT INTO stock (sku, segment, stock, held, sold, version) SELECT sku, 0, 0, 0, 0, 1 FROM skus WHERE sale = 'raffle';

INSERT INTO entries (id, status, sale, buyer, sku, quantity, created_at, number, rank)
SELECT id, 'waiting', 'raffle', 'buyer-' || n,
       CASE WHEN n % 2 = 0 THEN 'nine' WHEN is_ahead THEN 'eight' ELSE 'ten' END,
       CASE WHEN n % 2 = 0 AND is_ahead THEN 2 + n % 3 ELSE 1 END, now(), n,
       encode(CASE WHEN :waits THEN '\x0100000000000000' || int8send(n) ELSE '\x00' || substr(ticket, 1, 15) END,
              'hex')::uuid
FROM (SELECT n::bigint, gen_random_uuid() AS id FROM generate_series(1, :size) n) made,
     sha256(convert_to('bench::' || id, 'UTF8')) ticket, LATERAL (SELECT get_byte(ticket, 0) < 141) _ (is_ahead);

-- An older binary has neither table.
DO $$ BEGIN
    IF to_regclass('places') IS NOT NULL THEN
        INSERT INTO places
        SELECT rank, id, quantity, true, sale, sku, buyer, 0 FROM entries ORDER BY sale, sku, quantity, rank;
        INSERT INTO entered_skus SELECT sale, sku, '{}', sum(quantity) FROM entries GROUP BY 1, 2;
    END IF;
END $$;
