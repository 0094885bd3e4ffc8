-- `leases`: the Postgres lock. Each statement locks its rows in key order, so none deadlock.

-- name: take
-- Answers with one flag per key, in key order, NULL if refused. A small answer fits the socket's
-- buffer, so a frozen client cannot keep the statement, and its row locks, from finishing.
-- If the clock has stepped back since the last call, the row's times are moved back as far.
WITH asked AS (
    INSERT INTO leases AS lease (key, owner, asked_at, expires_at)
    SELECT key, $owner, clock_timestamp(), clock_timestamp() + make_interval(secs => $lease_seconds)
    FROM unnest($keys::text[]) AS key
    ORDER BY key COLLATE "C"
    ON CONFLICT (key) DO UPDATE SET (asked_at, owner, expires_at, waiters) = (
        SELECT now,
               CASE WHEN granted THEN $owner ELSE lease.owner END,
               CASE WHEN granted THEN now + make_interval(secs => $lease_seconds) ELSE ends_at END,
               CASE WHEN granted THEN array_remove(waiting, mine)
                    WHEN mine = ANY (waiting) THEN waiting
                    ELSE waiting || mine END
        FROM (SELECT clock_timestamp() AS now, lease.asked_at) AS clock,
        LATERAL (SELECT greatest(clock.asked_at - now, '0') AS step) AS s,
        LATERAL (SELECT lease.expires_at - step AS ends_at,
                        ($owner, now + make_interval(secs => $place_seconds))::lease_place AS mine) AS m,
        LATERAL (SELECT ARRAY(
            SELECT CASE WHEN place.owner = $owner THEN mine ELSE (place.owner, place.until - step)::lease_place END
            FROM unnest(lease.waiters) AS place
            WHERE place.until - step > now
        ) AS waiting OFFSET 0) AS w,
        LATERAL (SELECT CASE WHEN ends_at > now THEN lease.owner = $owner
                             ELSE coalesce((waiting[1]).owner = $owner, true) END AS granted) AS g
    )
    RETURNING key, CASE WHEN owner = $owner AND expires_at > asked_at THEN waiters <> '{}' END AS others_wait
)
SELECT coalesce(array_agg(others_wait ORDER BY key), '{}') FROM asked

-- name: release
UPDATE leases SET
    expires_at = CASE WHEN owner = $owner THEN '-infinity' ELSE expires_at END,
    waiters = ARRAY(SELECT place FROM unnest(waiters) AS place WHERE place.owner <> $owner)
WHERE key = ANY (ARRAY(SELECT key FROM leases WHERE key = ANY ($keys) ORDER BY key FOR UPDATE))

-- name: prune
DELETE FROM leases WHERE key = ANY (ARRAY(
    SELECT key FROM leases
    WHERE expires_at < clock_timestamp() AND NOT EXISTS (SELECT FROM unnest(waiters) WHERE until > clock_timestamp())
    LIMIT 50000 FOR UPDATE SKIP LOCKED))
