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
INSERT INTO characters (account_id, world, name, name_key, name_shape, look, health, choices, readings)
VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9)
ON CONFLICT DO NOTHING
RETURNING id;

-- name: InsertCharacterScores :exec
INSERT INTO character_scores (character_id, stat, world, score)
SELECT c.id, r.key, c.world, score_of(r.value) FROM characters c, jsonb_each(c.readings) r WHERE c.id = $1;

-- name: GetOwnCharacter :one
SELECT * FROM character_details WHERE account_id = $1 AND id = $2;

-- name: ListOwnCharacters :many
SELECT * FROM character_details
WHERE account_id = @account_id AND (deleted_at IS NOT NULL) = @deleted::boolean AND id > @after
ORDER BY id;

-- name: RenameOwnCharacter :execrows
UPDATE characters SET name = $3, name_key = $4, name_shape = $5
WHERE account_id = $1 AND id = $2 AND deleted_at IS NULL;

-- name: DeleteOwnCharacter :execrows
UPDATE characters SET deleted_at = now() WHERE account_id = $1 AND id = $2 AND deleted_at IS NULL;

-- name: RestoreOwnCharacter :execrows
UPDATE characters SET deleted_at = NULL WHERE account_id = $1 AND id = $2 AND deleted_at IS NOT NULL;

-- name: ListCharactersToPurge :many
SELECT id FROM characters WHERE deleted_at < now() - make_interval(secs => @seconds::float8) AND id > @after ORDER BY id LIMIT 1000;

-- name: LockCharacterToPurge :execrows
SELECT FROM characters WHERE id = @id AND deleted_at < now() - make_interval(secs => @seconds::float8) FOR UPDATE;

-- name: LockOwnCharacters :many
-- All of them if id is 0. The lock waits for whatever is adding a row that refers to one.
SELECT c.id FROM characters c WHERE c.account_id = @account_id AND @id::bigint IN (0, c.id) ORDER BY c.id FOR UPDATE;

-- name: ListOwnCharacterStates :many
SELECT id, state FROM characters WHERE account_id = @account_id ORDER BY id;

-- name: TopCharacters :many
-- Those of banned accounts have no rank.
SELECT c.name, c.level, c.experience, (c.node_id IS NOT NULL AND NOT c.appears_offline)::boolean AS online
FROM characters c
WHERE c.world = $1 AND c.deleted_at IS NULL
  AND NOT EXISTS (SELECT FROM sanctions s WHERE s.account_id = c.account_id AND s.kind = 'ban'
                  AND s.lifted_at IS NULL AND (s.ends_at IS NULL OR s.ends_at > now()))
ORDER BY c.level DESC, c.experience DESC, c.id LIMIT $2;

-- name: TopCharactersByScore :many
SELECT c.name, c.level, c.experience, (c.node_id IS NOT NULL AND NOT c.appears_offline)::boolean AS online, r.score
FROM character_scores r JOIN characters c ON c.id = r.character_id
WHERE r.world = @world AND r.stat = @stat AND c.deleted_at IS NULL
  AND NOT EXISTS (SELECT FROM banned_accounts b WHERE b.account_id = c.account_id)
ORDER BY r.score DESC, r.character_id LIMIT @depth;

-- name: CharactersByKeys :many
SELECT id, account_id, name, world, zone, (node_id IS NOT NULL)::boolean AS online, (deleted_at IS NOT NULL)::boolean AS deleted
FROM characters WHERE name_key = ANY(@keys::text[]);

-- name: CheckName :one
SELECT (a.role <> 'player')::boolean AS staff, EXISTS (
    SELECT FROM retired_names r
    WHERE r.name_key = @name_key::text OR r.name_shape = @name_shape::text
       OR r.account_id = @account_id::bigint AND (strpos(@name_key::text, r.name_key) > 0 OR strpos(@name_shape::text, r.name_shape) > 0)
) AS retired
FROM accounts a WHERE a.id = @account_id::bigint;

-- name: RetireName :exec
INSERT INTO retired_names (name_key, name_shape, account_id) VALUES ($1, $2, $3) ON CONFLICT DO NOTHING;

-- name: ReviveName :exec
DELETE FROM retired_names WHERE name_key = $1 OR name_shape = $2;
