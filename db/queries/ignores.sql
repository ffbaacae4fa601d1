-- name: ListIgnores :many
SELECT character_id, coalesce(ignored_id, 0)::bigint AS account_id, name
FROM ignores WHERE ignores.account_id = $1 ORDER BY name_key;

-- name: InsertIgnore :exec
INSERT INTO ignores (account_id, character_id, name, name_key, ignored_id)
SELECT $1, c.id, c.name, c.name_key, c.account_id FROM characters c WHERE c.id = $2
ON CONFLICT DO NOTHING;

-- name: DeleteIgnore :exec
DELETE FROM ignores WHERE account_id = $1 AND character_id = $2;

-- name: InheritIgnores :many
UPDATE ignores SET ignored_id = @new_owner::bigint
WHERE ignored_id IS NULL AND name_key = @name_key AND account_id <> @new_owner::bigint
RETURNING account_id;

-- name: OtherCharacterIsOnline :one
SELECT EXISTS (SELECT FROM characters WHERE account_id = $1 AND id <> $2 AND node_id IS NOT NULL);
