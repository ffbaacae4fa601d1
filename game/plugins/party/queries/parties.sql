-- name: LockCharacter :exec
-- A character that is in no party has no row to lock.
SELECT pg_advisory_xact_lock(hashtextextended('party ' || @id::bigint, 0));

-- name: LockPartyOf :exec
SELECT FROM party_parties WHERE id = (SELECT party_id FROM party_members WHERE character_id = $1) FOR UPDATE;

-- name: ListPartyOf :many
SELECT p.id AS party_id, p.loot, p.instance, m.character_id, c.name
FROM party_members own
JOIN party_parties p ON p.id = own.party_id
JOIN party_members m ON m.party_id = p.id
JOIN characters c ON c.id = m.character_id
WHERE own.character_id = $1
ORDER BY m.place;

-- name: CreateParty :one
INSERT INTO party_parties (loot) VALUES ($1) RETURNING id;

-- name: DeleteParty :exec
DELETE FROM party_parties WHERE id = $1;

-- name: AddMember :exec
INSERT INTO party_members (character_id, party_id, place)
VALUES (@character_id, @party_id, (SELECT coalesce(max(m.place), 0) + 1 FROM party_members m WHERE m.party_id = @party_id));

-- name: RemoveMember :exec
DELETE FROM party_members WHERE character_id = $1;

-- name: Promote :exec
UPDATE party_members p SET place = (SELECT min(m.place) - 1 FROM party_members m WHERE m.party_id = p.party_id)
WHERE p.character_id = $1;

-- name: SetLoot :exec
UPDATE party_parties SET loot = $2 WHERE id = $1;

-- name: InstanceIsTaken :one
SELECT EXISTS (SELECT FROM party_parties WHERE instance = $1);

-- name: AdoptInstance :exec
UPDATE party_parties p SET instance = $2 WHERE p.id = $1 AND NOT EXISTS (SELECT FROM party_parties o WHERE o.instance = $2);

-- name: ResetInstance :exec
UPDATE party_parties SET instance = DEFAULT WHERE id = $1;

-- name: Invite :execrows
-- It changes nothing while an earlier one stands.
INSERT INTO party_invitations AS i (to_id, from_id, instance, expires_at) VALUES (@to_id, @from_id, @instance, @expires_at)
ON CONFLICT (to_id, from_id) DO UPDATE SET instance = excluded.instance, expires_at = excluded.expires_at
WHERE i.expires_at <= @now::timestamptz;

-- name: ListInvitations :many
-- Newest first, and none from a player who is ignored.
SELECT i.from_id, f.name, i.instance, i.expires_at
FROM party_invitations i
JOIN characters f ON f.id = i.from_id AND f.deleted_at IS NULL
JOIN characters t ON t.id = i.to_id
WHERE i.to_id = @to_id AND i.expires_at > @now::timestamptz
  AND NOT EXISTS (SELECT FROM ignores g WHERE g.account_id = t.account_id AND g.ignored_id = f.account_id)
ORDER BY i.expires_at DESC, i.from_id LIMIT 20;

-- name: DeleteInvitation :exec
DELETE FROM party_invitations WHERE to_id = $1 AND from_id = $2;

-- name: DeleteInvitationsOf :many
DELETE FROM party_invitations WHERE to_id = $1 OR from_id = $1 RETURNING to_id;

-- name: SweepInvitations :exec
DELETE FROM party_invitations WHERE expires_at < $1;

-- name: SweepParties :many
-- Returns the members of those that it ended.
WITH ended AS (
    DELETE FROM party_parties p WHERE NOT EXISTS (
        SELECT FROM party_members m JOIN characters c ON c.id = m.character_id
        WHERE m.party_id = p.id AND c.played_at > @idle_since::timestamptz)
    RETURNING p.id
)
SELECT character_id FROM party_members WHERE party_id IN (SELECT id FROM ended);

-- name: ListMembersOfAccount :many
SELECT c.id, c.name FROM party_members m JOIN characters c ON c.id = m.character_id WHERE c.account_id = $1 ORDER BY c.id;
