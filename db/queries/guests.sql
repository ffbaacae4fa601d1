-- name: EndGuest :execrows
WITH credential AS (DELETE FROM linked_logins l WHERE l.account_id = $1 AND l.provider = 'guest')
UPDATE accounts SET guest = false WHERE accounts.id = $1 AND guest;

-- name: RenameAccount :exec
UPDATE accounts SET username = $2, username_key = $3, username_shape = $4 WHERE id = $1;

-- name: IsLimitedGuest :one
SELECT EXISTS (SELECT FROM account_details WHERE id = $1 AND limited_guest);

-- name: ListPlayingGuests :many
SELECT DISTINCT c.account_id FROM characters c JOIN accounts a ON a.id = c.account_id
WHERE a.guest AND (c.node_id IS NOT NULL OR c.moving_until > now());

-- name: UnusedGuests :many
-- A sanction keeps an account, as it does when its owner asks to delete it.
SELECT a.id FROM accounts a
CROSS JOIN LATERAL (
    SELECT max(c.played_at) AS played_at, count(c.node_id) AS online FROM characters c WHERE c.account_id = a.id
) play
WHERE a.guest AND a.id BETWEEN @from_id::bigint AND @to_id::bigint AND a.password_hash = '' AND play.online = 0
  AND a.created_at < now() - make_interval(days => @unplayed_days::int)
  AND greatest(a.created_at, play.played_at,
               (SELECT max(l.used_at) FROM linked_logins l WHERE l.account_id = a.id),
               (SELECT max(s.seen_at) FROM sessions s WHERE s.account_id = a.id))
      < now() - make_interval(days => CASE WHEN play.played_at IS NULL THEN @unplayed_days::int ELSE @played_days::int END)
  AND NOT EXISTS (SELECT FROM sanctions s WHERE s.account_id = a.id AND s.lifted_at IS NULL AND coalesce(s.ends_at, 'infinity') > now())
ORDER BY a.id LIMIT 500;
