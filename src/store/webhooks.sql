-- `webhooks`: each endpoint's place in the feed.

-- name: add
INSERT INTO webhooks (name, after) VALUES ($name, number_events()) ON CONFLICT DO NOTHING

-- name: place
SELECT name, after, until, salt, failures,
       CASE WHEN enabled AND (retry_at > books_now()) IS NOT TRUE THEN number_events() END AS newest
FROM webhooks WHERE name = $name

-- name: begin_delivery
UPDATE webhooks SET until = $end
WHERE (name, salt, after) = ($name, $salt, $after) AND until IS NOT DISTINCT FROM $until RETURNING 1

-- name: end_delivery
UPDATE webhooks SET
    after = $end, until = NULL, failures = 0, retry_at = NULL,
    delivered_at = CASE WHEN $was_sent THEN books_now() ELSE delivered_at END
WHERE (name, salt, after) = ($name, $salt, $after) AND until IS NOT DISTINCT FROM $until RETURNING 1

-- name: fail_delivery
UPDATE webhooks SET
    failures = failures + 1, last_error = $cause, last_error_at = now,
    enabled = $pause_seconds IS NOT NULL, retry_at = now + make_interval(secs => $pause_seconds)
FROM books_now() now
WHERE (name, salt, after) = ($name, $salt, $after) AND until IS NOT DISTINCT FROM $until RETURNING 1

-- name: states
SELECT name, enabled, after::text, failures, delivered_at, retry_at, last_error, last_error_at, moved_by, moved_at,
       (SELECT coalesce(max(last_id), 0) FROM events) - after AS lag_events,
       greatest(0, date_part('epoch', books_now() - (
           SELECT at FROM events WHERE last_id > w.after ORDER BY last_id LIMIT 1))) AS lag_seconds
FROM webhooks w WHERE name = ANY ($names) ORDER BY name

-- name: seek
UPDATE webhooks SET
    after = $after, until = NULL, salt = DEFAULT, enabled = true, failures = 0, retry_at = NULL,
    moved_by = $actor, moved_at = books_now()
WHERE name = $name AND $after >= (SELECT lock_start_of_feed()) RETURNING 1

-- name: retry
UPDATE webhooks SET enabled = true, retry_at = NULL, moved_by = $actor, moved_at = books_now() WHERE name = $name
