-- name: GetWithdrawn :one
SELECT coalesce(sum(gold), 0)::bigint AS gold, coalesce(sum(items), 0)::bigint AS items FROM guild_withdrawals
WHERE guild_id = $1 AND account_id = $2 AND day >= (now() AT TIME ZONE 'UTC')::date;

-- name: AddWithdrawn :exec
-- A transaction that began before midnight may commit after one that began after it.
INSERT INTO guild_withdrawals AS w (guild_id, account_id, day, gold, items)
VALUES ($1, $2, (now() AT TIME ZONE 'UTC')::date, $3, $4)
ON CONFLICT (guild_id, account_id) DO UPDATE SET
    day = greatest(w.day, excluded.day),
    gold = excluded.gold + CASE WHEN w.day >= excluded.day THEN w.gold ELSE 0 END,
    items = excluded.items + CASE WHEN w.day >= excluded.day THEN w.items ELSE 0 END;

-- name: AddRemains :exec
INSERT INTO guild_remains (guild_id, character_id) VALUES ($1, $2);

-- name: ListRemains :many
SELECT guild_id FROM guild_remains WHERE character_id = $1 ORDER BY guild_id;

-- name: DeleteRemains :exec
DELETE FROM guild_remains WHERE guild_id = $1;
