-- name: MonitorNodes :many
SELECT id, name, world, host, port, capacity, players, draining, started_at,
       (expires_at > now())::boolean AS alive
FROM nodes ORDER BY world, name;

-- name: MonitorZones :many
SELECT id, node_id, zone, instance, number, players FROM zone_copies
WHERE node_id IN (SELECT n.id FROM nodes n) ORDER BY instance <> '', zone, number, id;

-- name: CountRestarts :many
SELECT node, zone, count(*)::integer AS restarts FROM crashes
WHERE at > now() - interval '1 day' GROUP BY node, zone;

-- name: ListCrashes :many
SELECT * FROM crashes
WHERE id < @before AND strpos(lower(node || ' ' || zone || ' ' || message), lower(@search::text)) > 0
ORDER BY id DESC LIMIT @row_limit;

-- name: RecordFigures :exec
-- Every web process hears the same reports, so the first to write a minute wins.
INSERT INTO figures (at, players, tick_ms, save_lag_ms, bytes_in, bytes_out)
VALUES (@at, @players, @tick_ms, @save_lag_ms, @bytes_in, @bytes_out)
ON CONFLICT DO NOTHING;

-- name: FiguresSince :many
SELECT * FROM figures WHERE at >= $1 ORDER BY at;

-- name: RecordRecentFigures :exec
INSERT INTO recent_figures (at, players, tick_ms, save_lag_ms, bytes_in, bytes_out)
SELECT f.at, f.players, f.tick_ms, f.save_lag_ms, f.bytes_in, f.bytes_out
FROM jsonb_populate_recordset(NULL::recent_figures, sqlc.arg(figures)::text::jsonb) f
ON CONFLICT DO NOTHING;

-- name: RecentFigures :many
SELECT * FROM recent_figures ORDER BY at DESC LIMIT $1;

-- name: SweepFigures :exec
-- The last seconds stay however old they are: their minute may not be stored yet.
WITH seconds AS (
    DELETE FROM recent_figures r WHERE r.at < (SELECT max(n.at) FROM recent_figures n) - interval '10 minutes'
)
DELETE FROM figures f WHERE f.at < now() - interval '2 days';

-- name: SweepCrashes :exec
-- A server that crashes in a loop must not fill the disk.
DELETE FROM crashes
WHERE at < now() - interval '30 days'
   OR id <= (SELECT id FROM crashes ORDER BY id DESC OFFSET sqlc.arg(keep)::integer LIMIT 1);
