-- name: CreateGuild :one
INSERT INTO guild_guilds (world, name, name_key, name_shape) VALUES ($1, $2, $3, $4)
ON CONFLICT DO NOTHING RETURNING id;

-- name: LockGuild :one
SELECT * FROM guild_guilds WHERE id = $1 FOR UPDATE;

-- name: GetGuild :one
SELECT * FROM guild_guilds WHERE id = $1;

-- name: ListGuilds :many
SELECT g.id, g.name, g.world, g.created_at,
       (SELECT count(*) FROM guild_members m WHERE m.guild_id = g.id) AS members,
       coalesce((SELECT c.name FROM guild_members m JOIN characters c ON c.id = m.character_id
                 WHERE m.guild_id = g.id AND m.rank = 0), '')::text AS leader,
       g.name_key
FROM guild_guilds g
WHERE (g.name_key, g.world) > (@after_key::text, @after_world::text) AND strpos(g.name_key, @search::text) > 0
ORDER BY g.name_key, g.world LIMIT @page_size;

-- name: RenameGuild :exec
UPDATE guild_guilds SET name = $2, name_key = $3, name_shape = $4 WHERE id = $1;

-- name: SetMotd :exec
UPDATE guild_guilds SET motd = $2, motd_author = $3 WHERE id = $1;

-- name: EraseMotds :many
UPDATE guild_guilds SET motd = '', motd_author = NULL WHERE motd_author = @account_id::bigint RETURNING id;

-- name: ListMotdsOfAccount :many
SELECT name, motd FROM guild_guilds WHERE motd_author = @account_id::bigint ORDER BY id;

-- name: DeleteGuild :exec
DELETE FROM guild_guilds WHERE id = $1;

-- name: NameIsRetired :one
SELECT EXISTS (SELECT FROM guild_retired_names WHERE name_key = $1 OR name_shape = $2);

-- name: RetireName :exec
INSERT INTO guild_retired_names (name_key, name_shape) VALUES ($1, $2) ON CONFLICT DO NOTHING;

-- name: ReviveName :exec
DELETE FROM guild_retired_names WHERE name_key = $1 OR name_shape = $2;

-- name: ListRanks :many
SELECT * FROM guild_ranks WHERE guild_id = $1 ORDER BY rank;

-- name: SaveRank :exec
INSERT INTO guild_ranks (guild_id, rank, name, rights, gold_per_day, items_per_day) VALUES ($1, $2, $3, $4, $5, $6)
ON CONFLICT (guild_id, rank) DO UPDATE SET name = $3, rights = $4, gold_per_day = $5, items_per_day = $6;

-- name: DeleteRank :exec
DELETE FROM guild_ranks WHERE guild_id = $1 AND rank = $2;
