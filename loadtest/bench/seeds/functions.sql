-- Comes before every seed.

-- The id of an order placed n seconds into 2024.
CREATE OR REPLACE FUNCTION pg_temp.order_id(n bigint) RETURNS uuid LANGUAGE sql IMMUTABLE RETURN
    (lpad(to_hex((1704067200 + n) * 1000), 12, '0') || '70008000' || lpad(to_hex(n), 12, '0'))::uuid;

-- That of a list with the seed `bench`, on which all wait for the draw. An older binary has fewer fields.
CREATE OR REPLACE FUNCTION pg_temp.waitlist_state(entries bigint) RETURNS waitlist_state LANGUAGE sql RETURN
    jsonb_populate_record(NULL::waitlist_state, jsonb_build_object(
        'seed', 'bench', 'joined', entries, 'entrants', entries, 'waiting', entries, 'offered', 0,
        'changes', 0, 'switches', 0, 'has_run', false, 'saves', '[]'::jsonb, 'ranked', 0));
