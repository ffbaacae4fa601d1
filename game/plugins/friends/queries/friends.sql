-- name: LockCharacter :exec
SELECT pg_advisory_xact_lock(hashtextextended('friends ' || @id::bigint, 0));

-- name: ListOwnLinks :many
-- A character's friends, and its own requests.
SELECT o.id, o.name, (l.expires_at IS NULL)::boolean AS accepted,
       EXISTS (SELECT FROM ignores g WHERE g.account_id = o.account_id AND g.ignored_id = c.account_id) AS ignores_us
FROM friends_links l
JOIN characters c ON c.id = l.character_id
JOIN characters o ON o.id = l.other_id AND o.deleted_at IS NULL
WHERE l.character_id = $1
ORDER BY lower(o.name), o.id;

-- name: ListRequests :many
-- The newest that others have made of a character, but for those whom it ignores.
SELECT o.id, o.name
FROM friends_links l
JOIN characters c ON c.id = l.other_id
JOIN characters o ON o.id = l.character_id AND o.deleted_at IS NULL
WHERE l.other_id = $1 AND l.expires_at IS NOT NULL
  AND NOT EXISTS (SELECT FROM ignores g WHERE g.account_id = c.account_id AND g.ignored_id = o.account_id)
ORDER BY l.expires_at DESC, o.id LIMIT 50;

-- name: LinkExists :one
SELECT EXISTS (SELECT FROM friends_links WHERE character_id = $1 AND other_id = $2);

-- name: AddRequest :exec
INSERT INTO friends_links (character_id, other_id, expires_at) VALUES (@character_id, @other_id, @expires_at::timestamptz);

-- name: Befriend :exec
INSERT INTO friends_links (character_id, other_id) VALUES ($1, $2), ($2, $1)
ON CONFLICT (character_id, other_id) DO UPDATE SET expires_at = NULL;

-- name: Unlink :execrows
DELETE FROM friends_links WHERE (character_id = $1 AND other_id = $2) OR (character_id = $2 AND other_id = $1);

-- name: ListLinked :many
-- Those in whose lists a character shows.
SELECT own.other_id FROM friends_links own WHERE own.character_id = $1
UNION
SELECT theirs.character_id FROM friends_links theirs WHERE theirs.other_id = $1;

-- name: ListLinkedAccounts :many
-- The characters at both ends of the links between an account and another character's.
SELECT DISTINCT unnest(ARRAY[a.id, b.id])::bigint
FROM characters a
JOIN characters b ON b.account_id = (SELECT o.account_id FROM characters o WHERE o.id = @other_id)
JOIN friends_links l ON l.character_id = b.id AND l.other_id = a.id
WHERE a.account_id = @account_id;

-- name: SweepRequests :many
DELETE FROM friends_links WHERE expires_at < @now::timestamptz RETURNING character_id, other_id;

-- name: ListCharactersOfAccount :many
SELECT id, name FROM characters WHERE account_id = $1 ORDER BY id;
