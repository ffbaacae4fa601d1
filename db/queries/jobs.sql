-- name: ScheduleJob :exec
INSERT INTO plugin_jobs (kind, payload, due_at) VALUES (@kind, @payload, @due_at);

-- name: ScheduleRepeatingJob :exec
-- A job whose interval has been shortened does not wait out the old one.
INSERT INTO plugin_jobs AS j (kind, repeating, due_at)
VALUES (@kind, true, to_timestamp(
    (floor(extract(epoch FROM coalesce(sqlc.narg(now)::timestamptz, now()))::float8 / @seconds::float8) + 1) * @seconds::float8))
ON CONFLICT (kind) WHERE repeating DO UPDATE SET due_at = least(j.due_at, excluded.due_at);

-- name: ClaimJob :one
UPDATE plugin_jobs j SET node_id = @node_id::bigint, attempts = j.attempts + 1
WHERE j.id = (
    SELECT d.id FROM plugin_jobs d
    WHERE d.due_at <= coalesce(sqlc.narg(now)::timestamptz, now()) AND d.kind = ANY(@kinds::text[]) AND d.id <> ALL(@running::bigint[])
      AND (d.node_id IS NULL OR d.node_id = @node_id::bigint OR NOT EXISTS (SELECT FROM nodes n WHERE n.id = d.node_id))
    ORDER BY d.due_at, d.id LIMIT 1 FOR UPDATE SKIP LOCKED
)
RETURNING j.id, j.kind, j.payload, j.key, j.attempts, coalesce(sqlc.narg(now)::timestamptz, now())::timestamptz AS now;

-- name: RetryJob :exec
UPDATE plugin_jobs
SET node_id = NULL, failure = @failure, due_at = coalesce(sqlc.narg(now)::timestamptz, now()) + make_interval(secs => @seconds::float8)
WHERE id = @id AND node_id = @node_id::bigint;

-- name: RepeatJob :exec
UPDATE plugin_jobs
SET node_id = NULL, key = DEFAULT, attempts = 0, failure = '', due_at = to_timestamp(
    (floor(extract(epoch FROM coalesce(sqlc.narg(now)::timestamptz, now()))::float8 / @seconds::float8) + 1) * @seconds::float8)
WHERE id = @id AND node_id = @node_id::bigint;

-- name: RemoveJob :exec
DELETE FROM plugin_jobs WHERE id = @id;
