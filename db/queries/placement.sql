-- name: LockWorld :exec
-- Makes placement decisions in one world take turns.
SELECT FROM worlds WHERE name = @name FOR NO KEY UPDATE;

-- name: ListCopiesOfZone :many
SELECT id, number, node_id, capacity, players
FROM zone_copies
WHERE world = @world AND zone = @zone AND instance = @instance
ORDER BY number;

-- name: AddZoneCopy :one
-- It adds none to a node that has been removed.
INSERT INTO zone_copies (world, zone, instance, number, node_id, capacity)
SELECT @world, @zone, @instance, @number, n.id, @capacity FROM nodes n WHERE n.id = @node_id FOR KEY SHARE
RETURNING id;

-- name: FirstCopyExists :one
SELECT EXISTS (SELECT FROM zone_copies WHERE world = @world AND zone = @zone AND instance = '' AND number = 1);

-- name: RemoveZoneCopy :exec
DELETE FROM zone_copies WHERE id = @id;

-- name: RemoveAbandonedCopies :many
-- Removes the copies whose node is gone, and returns the zones of those that are locked.
WITH abandoned AS (
    SELECT c.id, c.zone FROM zone_copies c WHERE NOT EXISTS (SELECT FROM nodes n WHERE n.id = c.node_id)
), removed AS (
    DELETE FROM zone_copies d
    WHERE d.id IN (SELECT f.id FROM zone_copies f WHERE f.id IN (SELECT abandoned.id FROM abandoned) FOR UPDATE SKIP LOCKED)
    RETURNING d.id
)
SELECT DISTINCT abandoned.zone FROM abandoned WHERE abandoned.id NOT IN (SELECT removed.id FROM removed);

-- name: CountZoneCopies :exec
-- Also removes a copy that was placed on the node, but that nobody came to. On a
-- draining node, nobody will.
WITH running AS (
    SELECT unnest(@ids::bigint[]) AS id, unnest(@players::integer[]) AS players
), counted AS (
    UPDATE zone_copies c SET players = running.players
    FROM running WHERE c.id = running.id AND c.players <> running.players
)
DELETE FROM zone_copies z
WHERE z.node_id = @node_id AND z.id <> ALL (@ids::bigint[])
  AND (z.wanted_at < now() - interval '30 seconds' OR (SELECT n.draining FROM nodes n WHERE n.id = @node_id));

-- name: WantZoneCopy :exec
UPDATE zone_copies SET wanted_at = now() WHERE id = @id;

-- name: LoadZoneState :one
SELECT state FROM zone_states WHERE world = @world AND zone = @zone;

-- name: SaveZoneState :execrows
-- The copy's row is the fence: it or its node's is gone once the node has lost the zone.
INSERT INTO zone_states (world, zone, state)
SELECT c.world, c.zone, @state FROM zone_copies c JOIN nodes n ON n.id = c.node_id WHERE c.id = @copy_id FOR KEY SHARE OF c
ON CONFLICT (world, zone) DO UPDATE SET state = excluded.state, saved_at = now();
