-- The books' clock. It is Postgres's, but never runs backwards: after a step back it goes on from where
-- it was, a tenth slower, until Postgres's has caught up.

CREATE FUNCTION books_now() RETURNS timestamptz LANGUAGE plpgsql STABLE AS $$
DECLARE
    at timestamptz := clock_timestamp();
BEGIN
    RETURN greatest(at, at + ((SELECT clocks_meet_at FROM installation) - at) / 10);
END $$;

-- name: now
SELECT books_now(), current_setting('transaction_read_only')::boolean, routines_digest FROM installation

-- name: go_on_from
-- It waits for no standby, which may be missing just after a failover. Any commit that has used the
-- new time comes later in the log.
UPDATE installation SET
    clocks_meet_at = greatest(clocks_meet_at, clock_timestamp() + ($reached - clock_timestamp()) * 10)
RETURNING set_config('synchronous_commit', 'off', true)

-- name: stored_ahead
-- A time after all that is stored, if some of that is ahead of the clock. Refusals are kept by the second.
SELECT max(at) + interval '1 s' FROM (
    (SELECT at FROM events ORDER BY serial DESC LIMIT 1000)
    UNION ALL
    SELECT greatest(sealed_at, (SELECT max(at) FROM refusals_by_second WHERE sale = s.sale)) FROM sales s
) stored WHERE at > (SELECT books_now())
