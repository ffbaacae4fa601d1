-- name: EnsureWorld :exec
INSERT INTO worlds (name) VALUES (@name) ON CONFLICT DO NOTHING;

-- name: ListWorldLoads :many
SELECT w.name,
       count(n.id)::integer AS nodes,
       coalesce(sum(n.players), 0)::integer AS players,
       coalesce(sum(n.capacity), 0)::integer AS capacity,
       coalesce(sum(n.queued), 0)::integer AS queued
FROM worlds w
LEFT JOIN live_nodes n ON n.world = w.name
GROUP BY w.name
ORDER BY w.name;

-- name: RegisterNode :one
INSERT INTO nodes (name, world, host, port, private_addr, certificate, server_name, start_zone, content, capacity, expires_at)
VALUES (@name, @world, @host, @port, @private_addr, @certificate, @server_name, @start_zone, @content, @capacity,
        now() + make_interval(secs => @lease_seconds::float8))
RETURNING id;

-- name: RenewNode :execrows
UPDATE nodes
SET players = @players, queued = @queued, saturated = @saturated, heartbeat_at = now(),
    expires_at = now() + make_interval(secs => @lease_seconds::float8)
WHERE id = @id;

-- name: MarkNodeDraining :exec
UPDATE nodes SET draining = true WHERE id = @id;

-- name: ListOpenNodes :many
-- The nodes of a world that take players, least loaded first.
SELECT n.id, n.host, n.port, n.certificate, n.server_name, n.start_zone, n.content, n.capacity, n.players, n.queued, n.saturated
FROM live_nodes n
WHERE n.world = @world AND NOT n.draining
ORDER BY n.players::float8 / greatest(n.capacity, 1),
         (SELECT count(*) FROM zone_copies c WHERE c.node_id = n.id),
         n.id;

-- name: FindNodeAt :one
-- A node that has died may still have a lease beside the one that took its address.
SELECT name, private_addr, certificate FROM nodes
WHERE host = @host AND port = @port AND expires_at > now() ORDER BY id DESC LIMIT 1;

-- name: ListHeartbeats :many
SELECT id, name, heartbeat_at, extract(epoch FROM expires_at - heartbeat_at)::float8 AS lease_seconds
FROM nodes ORDER BY id;

-- name: LockSilentNode :execrows
-- Locks a node whose last heartbeat is still the given one. It is an UPDATE so that
-- it succeeds only if a heartbeat would.
UPDATE nodes n SET heartbeat_at = n.heartbeat_at
WHERE n.id = (SELECT s.id FROM nodes s WHERE s.id = @id AND s.heartbeat_at = @heartbeat_at FOR UPDATE SKIP LOCKED);

-- name: LockNodeByName :one
SELECT id FROM nodes WHERE name = @name FOR UPDATE;

-- name: RemoveNode :exec
-- Raising the fences is what stops a node that is not really dead. A character that
-- is locked is left for a later call.
WITH held AS (
    SELECT id FROM characters WHERE node_id = @id::bigint FOR NO KEY UPDATE SKIP LOCKED
), freed AS (
    UPDATE characters c SET node_id = NULL, fence = fence + 1 FROM held WHERE c.id = held.id
)
DELETE FROM nodes WHERE nodes.id = @id::bigint;

-- name: ListRemovedOwners :many
-- Nodes that are gone, but that a character still names. It steps through the index
-- from one node to the next, so its cost does not grow with the players.
WITH RECURSIVE owners AS (
    SELECT min(c.node_id) AS id FROM characters c
    UNION ALL
    SELECT (SELECT min(c.node_id) FROM characters c WHERE c.node_id > o.id) FROM owners o WHERE o.id IS NOT NULL
)
SELECT owners.id::bigint FROM owners WHERE owners.id IS NOT NULL AND NOT EXISTS (SELECT FROM nodes n WHERE n.id = owners.id);

-- name: ListCharactersOfNode :many
SELECT id FROM characters WHERE node_id = @node_id::bigint ORDER BY id LIMIT 10;

-- name: RenewProcess :exec
WITH dead AS (
    DELETE FROM processes d
    WHERE d.id IN (SELECT p.id FROM processes p WHERE p.expires_at <= now() AND p.id <> @id FOR UPDATE SKIP LOCKED)
)
INSERT INTO processes (id, expires_at) VALUES (@id, now() + make_interval(secs => @lease_seconds::float8))
ON CONFLICT (id) DO UPDATE SET expires_at = excluded.expires_at;

-- name: RemoveProcess :exec
DELETE FROM processes WHERE id = @id;

-- name: RecordCrash :exec
INSERT INTO crashes (node, zone, message, stack) VALUES (@node, @zone, @message, @stack);
