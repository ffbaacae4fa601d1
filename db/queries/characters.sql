-- name: LockCharacterOwner :one
SELECT id FROM accounts WHERE id = $1 FOR NO KEY UPDATE;

-- name: CountOwnCharacters :one
SELECT count(*) FILTER (WHERE deleted_at IS NULL) AS active, count(*) AS total
FROM characters WHERE account_id = $1;

-- name: ChooseWorld :one
-- With no name given, a world that can be played now comes first.
SELECT w.name FROM worlds w
WHERE @name::text IN ('', w.name)
ORDER BY EXISTS (SELECT FROM live_nodes n WHERE n.world = w.name) DESC, w.name = 'main' DESC, w.name
LIMIT 1;

-- name: InsertCharacter :one
INSERT INTO characters (account_id, world, name, name_key, name_shape, look)
VALUES ($1, $2, $3, $4, $5, $6)
ON CONFLICT DO NOTHING
RETURNING id;

-- name: GetOwnCharacter :one
SELECT * FROM character_details WHERE account_id = $1 AND id = $2;

-- name: ListOwnCharacters :many
SELECT * FROM character_details
WHERE account_id = @account_id AND (deleted_at IS NOT NULL) = @deleted::boolean
  AND id > @after AND strpos(name_key, @search) > 0
ORDER BY id LIMIT @max_rows;

-- name: RenameOwnCharacter :execrows
UPDATE characters SET name = $3, name_key = $4, name_shape = $5
WHERE account_id = $1 AND id = $2 AND deleted_at IS NULL;

-- name: DeleteOwnCharacter :execrows
UPDATE characters SET deleted_at = now() WHERE account_id = $1 AND id = $2 AND deleted_at IS NULL;

-- name: RestoreOwnCharacter :execrows
UPDATE characters SET deleted_at = NULL WHERE account_id = $1 AND id = $2 AND deleted_at IS NOT NULL;

-- name: PurgeCharacters :exec
DELETE FROM characters WHERE id IN (
    SELECT id FROM characters WHERE deleted_at < now() - make_interval(secs => @seconds::float8) LIMIT 1000
);

-- name: TopCharacters :many
SELECT name, name_key, level, experience, (node_id IS NOT NULL)::boolean AS online
FROM characters WHERE world = $1 AND deleted_at IS NULL
ORDER BY level DESC, experience DESC, id LIMIT $2;
