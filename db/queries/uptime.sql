-- name: RecordUptime :exec
-- Credits the current slot to each world that has a live node, once however
-- many processes ask.
INSERT INTO uptime (world, day, up_seconds, first_slot, last_slot)
SELECT DISTINCT n.world, (now() AT TIME ZONE 'UTC')::date, sqlc.arg(slot_seconds)::integer, slot.start, slot.start
FROM live_nodes n,
     (SELECT date_bin(sqlc.arg(slot_seconds)::integer * interval '1 second', now(), 'epoch') AS start) slot
ON CONFLICT (world, day) DO UPDATE
SET up_seconds = uptime.up_seconds + excluded.up_seconds, last_slot = excluded.last_slot
WHERE uptime.last_slot < excluded.last_slot;

-- name: UptimeDays :many
-- A day's watched time runs from when the world was first up until now.
SELECT w.name AS world, (d.day AT TIME ZONE 'UTC')::timestamptz AS day,
       coalesce(u.up_seconds, 0)::integer AS up_seconds,
       coalesce(extract(epoch FROM
           least(now(), (d.day + interval '1 day') AT TIME ZONE 'UTC')
           - greatest(coalesce(born.at, now()), d.day AT TIME ZONE 'UTC')), 0)::integer AS watched_seconds
FROM worlds w
CROSS JOIN LATERAL (SELECT min(first_slot) AS at FROM uptime WHERE world = w.name) born
CROSS JOIN (SELECT date_trunc('day', now() AT TIME ZONE 'UTC') - ago * interval '1 day' AS day
            FROM generate_series(0, sqlc.arg(days)::integer - 1) ago) d
LEFT JOIN uptime u ON u.world = w.name AND u.day = d.day::date
ORDER BY w.name, d.day;
