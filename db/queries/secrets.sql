-- name: GetSecret :one
SELECT value FROM secrets WHERE name = @name;

-- name: EnsureSecret :one
-- Stores value unless the name is taken, and returns whichever is stored.
INSERT INTO secrets (name, value) VALUES (@name, @value)
ON CONFLICT (name) DO UPDATE SET name = excluded.name
RETURNING value;
