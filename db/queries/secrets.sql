-- name: GetSecret :one
SELECT value FROM secrets WHERE name = @name;

-- name: EnsureSecret :one
-- Stores value unless the name is taken, and returns whichever is stored.
INSERT INTO secrets (name, value) VALUES (@name, @value)
ON CONFLICT (name) DO UPDATE SET name = excluded.name
RETURNING value;

-- name: ListSecretVersions :many
SELECT value, extract(epoch FROM now() - created_at)::float8 AS age_seconds
FROM secrets WHERE split_part(name, '/', 1) = @name::text ORDER BY created_at DESC;

-- name: AddSecretVersion :exec
-- Also removes the versions that were replaced over a day ago.
WITH removed AS (
    DELETE FROM secrets s WHERE split_part(s.name, '/', 1) = @name::text AND s.created_at < (
        SELECT max(o.created_at) FROM secrets o
        WHERE split_part(o.name, '/', 1) = @name::text AND o.created_at < now() - interval '1 day')
)
INSERT INTO secrets (name, value) VALUES (@name::text || '/' || gen_random_uuid()::text, @value);
