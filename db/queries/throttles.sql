-- name: CountThrottle :one
INSERT INTO throttles AS t (key, count, ends_at)
VALUES (@key, 1, now() + make_interval(secs => @seconds::float8))
ON CONFLICT (key) DO UPDATE SET
    count   = CASE WHEN t.ends_at > now() THEN t.count + 1 ELSE 1 END,
    ends_at = CASE WHEN t.ends_at > now() THEN t.ends_at ELSE excluded.ends_at END
RETURNING count, extract(epoch FROM ends_at - now())::float8 AS seconds_left;

-- name: GetThrottle :one
SELECT count, extract(epoch FROM ends_at - now())::float8 AS seconds_left
FROM throttles WHERE key = $1 AND ends_at > now();

-- name: ClearThrottle :exec
DELETE FROM throttles WHERE key = @key OR (key > @key || '@' AND key < @key || 'A');

-- name: SweepThrottles :exec
DELETE FROM throttles WHERE ends_at < now();
