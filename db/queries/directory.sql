-- What staff look up. Each list walks one index from a cursor, so that a page
-- costs the same however many rows there are.

-- name: NewestAccounts :many
SELECT id FROM accounts WHERE id < @before ORDER BY id DESC LIMIT @row_limit;

-- name: AccountsByName :many
SELECT id FROM accounts
WHERE username_key >= sqlc.arg(prefix)::text AND username_key < sqlc.arg(prefix)::text || U&'\+10FFFF'
  AND username_key > coalesce((SELECT a.username_key FROM accounts a WHERE a.id = @after), '')
ORDER BY username_key LIMIT @row_limit;

-- name: StaffByName :many
SELECT id FROM accounts
WHERE role <> 'player' AND starts_with(username_key, sqlc.arg(prefix)::text)
  AND username_key > coalesce((SELECT a.username_key FROM accounts a WHERE a.id = @after), '')
ORDER BY username_key LIMIT @row_limit;

-- name: AccountsByEmailPrefix :many
-- One lower bound only: given two, the scan may start from the lower of them.
SELECT id FROM accounts
WHERE email <> ''
  AND lower(email) COLLATE "C" < lower(sqlc.arg(prefix)::text) || U&'\+10FFFF'
  AND (lower(email) COLLATE "C", id) > (coalesce((SELECT lower(a.email) FROM accounts a WHERE a.id = @after), lower(sqlc.arg(prefix)::text)), @after)
ORDER BY lower(email) COLLATE "C", id LIMIT @row_limit;

-- name: AccountsByAddress :many
SELECT DISTINCT account_id FROM logins
WHERE address BETWEEN host(sqlc.arg(network)::cidr)::inet AND host(broadcast(sqlc.arg(network)::cidr))::inet
  AND ok AND account_id > @after ORDER BY account_id LIMIT @row_limit;

-- name: LoginsOfAccount :many
SELECT id, at, address, port, ok, provider FROM logins
WHERE account_id = @account_id AND id + 0 < sqlc.arg(before)::bigint AND starts_with(host(address), sqlc.arg(search)::text)
ORDER BY id + 0 DESC LIMIT @row_limit;

-- name: DescribeAccounts :many
SELECT sqlc.embed(a),
       EXISTS (SELECT FROM characters c WHERE c.account_id = a.id AND c.node_id IS NOT NULL) AS online,
       ARRAY(SELECT DISTINCT s.kind FROM sanctions s
             WHERE s.account_id = a.id AND s.lifted_at IS NULL AND (s.ends_at IS NULL OR s.ends_at > now()))::text[] AS sanctions
FROM account_details a WHERE a.id = ANY(sqlc.arg(ids)::bigint[])
ORDER BY array_position(sqlc.arg(ids)::bigint[], a.id);

-- name: NewestCharacters :many
SELECT id FROM characters WHERE id < @before ORDER BY id DESC LIMIT @row_limit;

-- name: CharactersByName :many
SELECT id FROM characters
WHERE name_key >= sqlc.arg(prefix)::text AND name_key < sqlc.arg(prefix)::text || U&'\+10FFFF'
  AND name_key > coalesce((SELECT c.name_key FROM characters c WHERE c.id = @after), '')
ORDER BY name_key LIMIT @row_limit;

-- name: CharacterIDsOfAccount :many
SELECT id FROM characters WHERE account_id = $1 ORDER BY id;

-- name: OnlineCharacters :many
-- The search is a filter and not a range of name_key, which would hold offline
-- characters too.
SELECT c.id FROM characters c
WHERE c.node_id IS NOT NULL AND c.id < @before AND strpos(c.name_key, sqlc.arg(search)::text) > 0
  AND c.node_id = ANY(ARRAY(SELECT n.id FROM live_nodes n))
ORDER BY c.id DESC LIMIT @row_limit;

-- name: CountOnline :one
SELECT count(*) FROM characters WHERE node_id IS NOT NULL AND node_id = ANY(ARRAY(SELECT n.id FROM live_nodes n));

-- name: DescribeCharacters :many
SELECT c.id, c.name, c.account_id, a.username, c.world, c.zone, c.placed, c.x, c.y, c.z,
       c.health, c.level, c.experience, c.choices, c.readings, c.address, c.created_at, c.played_at, c.deleted_at,
       coalesce(n.name, '')::text AS node
FROM characters c JOIN accounts a ON a.id = c.account_id LEFT JOIN live_nodes n ON n.id = c.node_id
WHERE c.id = ANY(sqlc.arg(ids)::bigint[])
ORDER BY array_position(sqlc.arg(ids)::bigint[], c.id);
