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
INSERT INTO nodes (name, world, host, port, certificate, server_name, start_zone, capacity, expires_at)
VALUES (@name, @world, @host, @port, @certificate, @server_name, @start_zone, @capacity,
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
SELECT n.id, n.host, n.port, n.certificate, n.server_name, n.start_zone, n.capacity, n.players, n.queued, n.saturated
FROM live_nodes n
WHERE n.world = @world AND NOT n.draining
ORDER BY n.players::float8 / greatest(n.capacity, 1),
         (SELECT count(*) FROM zone_copies c WHERE c.node_id = n.id),
         n.id;

-- name: LockDeadNodes :many
SELECT id, name FROM nodes WHERE expires_at <= now() ORDER BY id FOR UPDATE SKIP LOCKED;

-- name: LockNodeByName :one
SELECT id FROM nodes WHERE name = @name FOR UPDATE;

-- name: RemoveNode :exec
-- Raising the fences is what stops a node that is not really dead.
WITH held AS (
    SELECT id FROM characters WHERE node_id = @id::bigint ORDER BY id FOR NO KEY UPDATE
), freed AS (
    UPDATE characters c SET node_id = NULL, fence = fence + 1 FROM held WHERE c.id = held.id
)
DELETE FROM nodes WHERE nodes.id = @id::bigint;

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
