-- name: LockOperationCharacter :one
SELECT account_id, name, world, fence, (deleted_at IS NOT NULL)::boolean AS deleted FROM characters WHERE id = @id FOR NO KEY UPDATE;

-- name: KeepCharacter :one
-- The weakest lock, which holds up only a deletion and a change of name.
SELECT account_id, name, world FROM characters WHERE id = @id AND deleted_at IS NULL FOR KEY SHARE;

-- name: BeginOperation :execrows
-- Waits for any other transaction that has the key.
INSERT INTO plugin_operations (key, character_id, attempt, keyless, expires_at)
VALUES (@key, nullif(@character_id::bigint, 0), @attempt, @expires::boolean, now() + interval '7 days')
ON CONFLICT DO NOTHING;

-- name: FinishOperation :exec
UPDATE plugin_operations SET result = @result WHERE key = @key;

-- name: GetOperation :one
SELECT attempt, result FROM plugin_operations WHERE key = @key;

-- name: SweepOperations :exec
-- A caller's key stays for good, but not its result, which may name a player. JSON's
-- null reads as the zero value of any type.
WITH abandoned AS (
    DELETE FROM operation_requests WHERE created_at < now() - interval '10 minutes'
), expired AS (
    SELECT e.key, e.keyless FROM plugin_operations e WHERE e.expires_at < now() LIMIT 100000 FOR UPDATE SKIP LOCKED
), removed AS (
    DELETE FROM plugin_operations d WHERE d.key IN (SELECT expired.key FROM expired WHERE expired.keyless)
)
UPDATE plugin_operations o SET result = 'null', expires_at = NULL
WHERE o.key IN (SELECT expired.key FROM expired WHERE NOT expired.keyless);

-- name: InsertOperationRequest :execrows
INSERT INTO operation_requests (id, name, character_id, key, arguments)
SELECT @id, @name, c.id, @key, @arguments FROM characters c WHERE c.id = @character_id AND c.deleted_at IS NULL;

-- name: RouteOperationRequest :one
-- Addresses a request to its character's owner, or else to any node of its world,
-- and returns that node or 0. One that a node is running stays as it is.
WITH target AS (
    SELECT r.id, r.failure, coalesce(c.node_id, (
        SELECT n.id FROM live_nodes n WHERE n.world = c.world ORDER BY n.id = r.node_id DESC, n.draining, n.saturated, random() LIMIT 1
    )) AS node_id
    FROM operation_requests r JOIN characters c ON c.id = r.character_id
    WHERE r.id = @id
), routed AS (
    UPDATE operation_requests u SET node_id = target.node_id FROM target
    WHERE u.id = target.id AND u.id IN (
        SELECT f.id FROM operation_requests f WHERE f.id = target.id AND f.node_id IS DISTINCT FROM target.node_id FOR UPDATE SKIP LOCKED)
)
SELECT coalesce(target.node_id, 0)::bigint AS node_id, (target.failure IS NOT NULL)::boolean AS failed FROM target;

-- name: ListOperationRequests :many
-- An older one has no caller any more.
SELECT id, name, character_id, key, arguments FROM operation_requests
WHERE node_id = @node_id::bigint AND failure IS NULL AND created_at > now() - interval '15 seconds'
ORDER BY created_at LIMIT 256;

-- name: TakeOperationRequest :execrows
DELETE FROM operation_requests WHERE id = @id AND failure IS NULL;

-- name: FailOperationRequest :exec
UPDATE operation_requests SET failure = @failure::text, denied = @denied, kind = @kind, field = @field WHERE id = @id;

-- name: WithdrawOperationRequest :one
DELETE FROM operation_requests WHERE id = @id RETURNING failure, denied, kind, field;
