-- name: InsertBroadcast :one
INSERT INTO mail_broadcasts (world, subject, text, items, last_id)
SELECT @world, @subject, @text, @items, coalesce(max(c.id), 0) FROM characters c
RETURNING mail_broadcasts.id;

-- name: WorldExists :one
SELECT EXISTS (SELECT FROM characters WHERE world = @world);

-- name: LockBroadcast :one
SELECT * FROM mail_broadcasts WHERE id = @id FOR NO KEY UPDATE;

-- name: GetBroadcast :one
SELECT * FROM mail_broadcasts WHERE id = @id;

-- name: DeliverBroadcast :many
-- To the characters whose ids are above after, up to and including until.
INSERT INTO mail_letters (kind, recipient_id, sender_name, subject, text, broadcast_id, expires_at)
SELECT 'staff', c.id, @sender_name, '', '', @broadcast_id::bigint, now() + make_interval(secs => @keep_seconds::float8)
FROM characters c
WHERE c.id > @after::bigint AND c.id <= @until::bigint AND c.deleted_at IS NULL AND @world::text IN ('', c.world)
FOR KEY SHARE OF c
RETURNING recipient_id::bigint;

-- name: EndOfBatch :one
SELECT coalesce((SELECT c.id FROM characters c WHERE c.id > @after::bigint ORDER BY c.id LIMIT 1 OFFSET sqlc.arg(skip)::integer), @last_id::bigint)::bigint;

-- name: AdvanceBroadcast :exec
UPDATE mail_broadcasts SET reached_id = @reached_id, delivered = delivered + @delivered::bigint WHERE id = @id;

-- name: WithdrawBroadcast :one
UPDATE mail_broadcasts SET withdrawn = true WHERE id = @id RETURNING subject;

-- name: ListBroadcasts :many
SELECT * FROM mail_broadcasts WHERE id < @before ORDER BY id DESC LIMIT @size;
