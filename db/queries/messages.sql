-- name: SendMessage :many
-- Returns the recipients that are playing. The lock skips one that is being deleted,
-- where the foreign key would fail the sender's whole transaction.
WITH recipients AS (
    SELECT c.id, c.node_id IS NOT NULL OR coalesce(c.moving_until > now(), false) AS playing
    FROM characters c WHERE c.id = ANY(@character_ids::bigint[]) AND c.deleted_at IS NULL
    ORDER BY c.id FOR KEY SHARE
), sent AS (
    INSERT INTO character_messages (character_id, kind, payload, expires_at)
    SELECT r.id, @kind, @payload, coalesce(sqlc.narg(now)::timestamptz, now()) + make_interval(secs => @keep_seconds::float8)
    FROM recipients r WHERE r.playing OR NOT @only_playing::boolean
)
SELECT recipients.id FROM recipients WHERE recipients.playing;

-- name: ListWaitingMessages :many
SELECT m.id, c.id AS character_id, c.fence, m.kind, m.payload
FROM characters c
CROSS JOIN LATERAL (
    SELECT w.id, w.kind, w.payload FROM character_messages w
    WHERE w.character_id = c.id AND w.kind = ANY(@kinds::text[]) AND w.expires_at > coalesce(sqlc.narg(now)::timestamptz, now())
    ORDER BY w.id LIMIT @each_limit::integer
) m
WHERE c.id IN (SELECT a.character_id FROM character_messages a WHERE a.character_id = ANY(@character_ids::bigint[]))
ORDER BY c.id, m.id;

-- name: RemoveSavedMessages :many
-- Returns the characters that are still under the same fence, and not saved that far yet.
WITH handled AS (
    SELECT unnest(@ids::bigint[]) AS id, unnest(@character_ids::bigint[]) AS character_id,
           unnest(@fences::bigint[]) AS fence, unnest(@versions::bigint[]) AS version
), held AS (
    SELECT h.id, h.character_id, c.state_version >= h.version AS saved
    FROM handled h JOIN characters c ON c.id = h.character_id AND c.fence = h.fence
), removed AS (
    DELETE FROM character_messages m USING held WHERE m.id = held.id AND held.saved
)
SELECT DISTINCT held.character_id::bigint FROM held WHERE NOT held.saved;

-- name: RemoveMessages :exec
DELETE FROM character_messages WHERE id = ANY(@ids::bigint[]);

-- name: SweepMessages :exec
DELETE FROM character_messages WHERE id IN (
    SELECT e.id FROM character_messages e WHERE e.expires_at < now() LIMIT $1 FOR UPDATE SKIP LOCKED
);
