-- name: GetMember :one
SELECT guild_id, rank FROM guild_members WHERE character_id = $1;

-- name: GetMembership :one
-- The message of the day is empty for one who ignores its author.
SELECT g.id, g.name, sqlc.embed(r),
       CASE WHEN EXISTS (SELECT FROM ignores i WHERE i.account_id = c.account_id AND i.ignored_id = g.motd_author)
            THEN '' ELSE g.motd END::text AS motd
FROM guild_members m
JOIN characters c ON c.id = m.character_id
JOIN guild_guilds g ON g.id = m.guild_id
JOIN guild_ranks r ON r.guild_id = m.guild_id AND r.rank = m.rank
WHERE m.character_id = $1;

-- name: ListMembers :many
-- The most senior come first.
SELECT m.character_id, c.account_id, c.name, c.level, m.rank, m.joined_at
FROM guild_members m JOIN characters c ON c.id = m.character_id
WHERE m.guild_id = $1 AND c.deleted_at IS NULL
ORDER BY m.rank, m.joined_at, m.character_id;

-- name: AddMember :execrows
INSERT INTO guild_members (character_id, guild_id, rank) VALUES ($1, $2, $3) ON CONFLICT (character_id) DO NOTHING;

-- name: SetMemberRank :exec
UPDATE guild_members SET rank = $2 WHERE character_id = $1;

-- name: DemoteLeader :exec
UPDATE guild_members SET rank = 1 WHERE guild_id = $1 AND rank = 0;

-- name: RemoveMember :exec
DELETE FROM guild_members WHERE character_id = $1;

-- name: ListCharactersOfAccount :many
SELECT id, name FROM characters WHERE account_id = $1 ORDER BY id;

-- name: AddInvitation :execrows
-- One that is still open stays as it is, so that asking again pesters nobody.
INSERT INTO guild_invitations (guild_id, character_id, inviter_id, expires_at)
VALUES (@guild_id, @character_id, @inviter_id, now() + make_interval(secs => @seconds::float8))
ON CONFLICT DO NOTHING;

-- name: ListInvitations :many
-- The newest that a character has, but for those from an account that it ignores.
SELECT i.id, i.guild_id, g.name AS guild, inviter.name AS inviter, i.expires_at
FROM guild_invitations i
JOIN guild_guilds g ON g.id = i.guild_id
JOIN characters invited ON invited.id = i.character_id
JOIN characters inviter ON inviter.id = i.inviter_id
WHERE i.character_id = $1 AND i.expires_at > now()
  AND NOT EXISTS (SELECT FROM ignores WHERE ignores.account_id = invited.account_id AND ignores.ignored_id = inviter.account_id)
ORDER BY i.id DESC LIMIT $2;

-- name: ListInvited :many
SELECT c.name FROM guild_invitations i JOIN characters c ON c.id = i.character_id
WHERE i.guild_id = $1 AND i.expires_at > now() ORDER BY i.id;

-- name: DeleteInvitation :execrows
DELETE FROM guild_invitations WHERE guild_id = $1 AND character_id = $2;

-- name: DeleteInvitationsOf :exec
-- Those to a character, and those from it.
DELETE FROM guild_invitations WHERE character_id = $1 OR inviter_id = $1;

-- name: DeleteExpiredInvitations :exec
DELETE FROM guild_invitations WHERE guild_id = $1 AND expires_at <= now();
