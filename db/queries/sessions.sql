-- name: InsertSession :one
WITH oldest AS (
    DELETE FROM sessions WHERE id IN (
        SELECT s.id FROM sessions s WHERE s.account_id = @account_id ORDER BY s.id DESC OFFSET @keep
    )
), login AS (
    INSERT INTO logins (account_id, address, port, ok, provider) VALUES (@account_id, @address, @port, true, @provider)
)
INSERT INTO sessions (account_id, epoch, port, token_hash, address, user_agent, expires_at, proved_at)
VALUES (@account_id, @epoch, @port, @token_hash, @address, @user_agent, now() + make_interval(secs => @seconds::float8),
        CASE WHEN @proved::boolean THEN now() END)
RETURNING id, expires_at;

-- name: FindSession :one
SELECT s.id, (s.seen_at < now() - interval '1 minute')::boolean AS stale,
       coalesce(s.proved_at > now() - interval '10 minutes', false)::boolean AS proved, sqlc.embed(a)
FROM sessions s JOIN account_details a ON a.id = s.account_id AND a.epoch = s.epoch
WHERE (s.id = @id OR s.token_hash = @token_hash) AND s.port = @port AND s.expires_at > now();

-- name: FindSessions :many
SELECT s.id, coalesce(s.proved_at > now() - interval '10 minutes', false)::boolean AS proved, sqlc.embed(a)
FROM sessions s JOIN account_details a ON a.id = s.account_id AND a.epoch = s.epoch
WHERE s.id = ANY(@ids::bigint[]) AND s.expires_at > now();

-- name: TouchSession :exec
UPDATE sessions SET seen_at = now(), address = $2 WHERE id = $1;

-- name: ShareSession :execrows
UPDATE sessions SET token_hash = $2, shared = true WHERE id = $1;

-- name: ListOwnSessions :many
SELECT id, port, (token_hash IS NOT NULL AND NOT shared)::boolean AS api, address, user_agent, created_at, seen_at
FROM sessions
WHERE account_id = @account_id AND expires_at > now() AND (@before::bigint = 0 OR id < @before)
ORDER BY id DESC;

-- name: DeleteOwnSession :execrows
-- Also voids the play tokens and tickets that came from the session, none of which
-- outlives the entry.
WITH ended AS (
    DELETE FROM sessions s WHERE s.account_id = $1 AND s.id = $2 RETURNING s.id
)
INSERT INTO spent_tokens (id, expires_at) SELECT 'session ' || ended.id, now() + interval '1 hour' FROM ended
ON CONFLICT (id) DO UPDATE SET expires_at = excluded.expires_at;

-- name: RaiseEpoch :exec
UPDATE accounts SET epoch = epoch + 1 WHERE id = $1;

-- name: CarrySessionOver :execrows
UPDATE sessions s SET epoch = a.epoch FROM accounts a WHERE s.id = $1 AND a.id = s.account_id AND a.epoch = s.epoch + 1;

-- name: AccountIsPlaying :one
SELECT EXISTS (SELECT FROM characters WHERE account_id = $1 AND (node_id IS NOT NULL OR moving_until > now()));

-- name: DeleteOtherSessions :exec
DELETE FROM sessions WHERE account_id = $1 AND id <> $2;

-- name: FindCookie :one
SELECT data FROM cookies WHERE hash = $1 AND expires_at > now();

-- name: SaveCookie :exec
INSERT INTO cookies (hash, data, expires_at) VALUES ($1, $2, $3)
ON CONFLICT (hash) DO UPDATE SET data = excluded.data, expires_at = excluded.expires_at;

-- name: DeleteCookie :exec
DELETE FROM cookies WHERE hash = $1;
