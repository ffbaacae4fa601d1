-- name: InspectCharacter :one
-- Staff who owe a second factor play as players.
SELECT c.name, c.look, c.world, c.zone, c.instance, c.node_id, c.fence, c.joined, c.play_id, c.kicked, c.kick_reason,
       a.username, a.epoch, a.limited_guest,
       (CASE WHEN NOT a.totp AND (SELECT staff_need_totp FROM site_settings) THEN 'player' ELSE a.role END)::text AS role,
       EXISTS (SELECT FROM spent_tokens s WHERE s.id = @token_id) AS token_spent,
       EXISTS (SELECT FROM spent_tokens s WHERE s.id = 'session ' || sqlc.arg(session_id)::bigint) AS session_ended
FROM characters c
JOIN account_details a ON a.id = c.account_id
WHERE c.id = @id AND c.account_id = @account_id AND c.deleted_at IS NULL;

-- name: ClaimCharacter :execrows
-- Spends the token and takes the lease, both or neither.
WITH free AS (
    SELECT f.id FROM characters f
    WHERE f.id = @id AND f.fence = @seen_fence AND f.node_id IS NULL AND f.deleted_at IS NULL
      AND EXISTS (SELECT FROM nodes n WHERE n.id = @node_id::bigint)
    FOR NO KEY UPDATE SKIP LOCKED
), spent AS (
    INSERT INTO spent_tokens (id, expires_at) SELECT @token_id, @token_expires_at FROM free
    ON CONFLICT DO NOTHING
    RETURNING spent_tokens.id
)
UPDATE characters c
SET node_id = @node_id::bigint, fence = c.fence + 1, joined = c.fence + 1, play_id = @play_id,
    address = @address::inet, played_at = now()
FROM spent
WHERE c.id = @id;

-- name: AbandonClaim :exec
-- Undoes a claim that may have committed, and raises the fence so that one
-- still on its way cannot.
WITH undone AS (
    UPDATE characters c
    SET node_id = NULL, fence = sqlc.arg(seen_fence)::bigint + 2, joined = sqlc.arg(seen_joined)
    WHERE c.id = @id
      AND (c.fence = sqlc.arg(seen_fence)::bigint AND c.node_id IS NULL
        OR c.fence = sqlc.arg(seen_fence)::bigint + 1 AND c.node_id = @node_id::bigint)
    RETURNING c.id
)
DELETE FROM spent_tokens s USING undone WHERE s.id = @token_id;

-- name: LoadCharacterState :one
SELECT zone, instance, placed, x, y, z, yaw, health, level, experience, choices, readings, state, state_version
FROM characters WHERE id = @id;

-- name: SaveCharacters :many
-- Returns those that it wrote. It leaves out a row that is locked, which would
-- otherwise hold up the saves of everyone else. Empty readings keep the stored ones.
WITH saved AS (
    SELECT unnest(@ids::bigint[]) AS id, unnest(@fences::bigint[]) AS fence,
           unnest(@zones::text[]) AS zone, unnest(@instances::text[]) AS instance,
           unnest(@placed::boolean[]) AS placed, unnest(@moving::boolean[]) AS moving,
           unnest(@xs::float8[]) AS x, unnest(@ys::float8[]) AS y, unnest(@zs::float8[]) AS z,
           unnest(@yaws::float8[]) AS yaw, unnest(@healths::integer[]) AS health,
           unnest(@levels::integer[]) AS level, unnest(@experiences::bigint[]) AS experience,
           unnest(@choices::text[])::jsonb AS choices, unnest(@readings::text[])::jsonb AS readings,
           unnest(@states::text[]) AS state, unnest(@state_versions::bigint[]) AS state_version
), held AS (
    SELECT saved.*, l.world, l.readings AS old_readings FROM saved JOIN characters l ON l.id = saved.id AND l.fence = saved.fence
    FOR NO KEY UPDATE OF l SKIP LOCKED
), scored AS (
    INSERT INTO character_scores (character_id, stat, world, score)
    SELECT held.id, r.key, held.world, score_of(r.value) FROM held, jsonb_each(held.readings) r
    WHERE held.readings <> held.old_readings AND score_of(r.value) IS DISTINCT FROM score_of(held.old_readings -> r.key)
    ON CONFLICT (character_id, stat) DO UPDATE SET score = excluded.score
)
UPDATE characters c
SET zone = held.zone, instance = held.instance, placed = held.placed,
    x = held.x, y = held.y, z = held.z, yaw = held.yaw,
    health = held.health, level = held.level, experience = held.experience,
    choices = held.choices, readings = coalesce(nullif(held.readings, '{}'), c.readings),
    state = CASE WHEN held.state_version > c.state_version THEN held.state::json ELSE c.state END,
    state_version = greatest(held.state_version, c.state_version),
    node_id = CASE WHEN @release::boolean THEN NULL ELSE c.node_id END,
    fence = CASE WHEN @release::boolean THEN c.fence + 1 ELSE c.fence END,
    moving_until = CASE WHEN c.node_id IS NULL THEN c.moving_until WHEN held.moving THEN now() + interval '10 seconds' END,
    played_at = CASE WHEN c.node_id IS NULL THEN c.played_at ELSE now() END
FROM held
WHERE c.id = held.id
RETURNING c.id;

-- name: ListFences :many
SELECT id, fence FROM characters WHERE id = ANY(@ids::bigint[]);

-- name: LockCharacterForEdit :one
SELECT c.account_id, c.name, c.look, c.node_id, c.fence, a.role
FROM characters c JOIN accounts a ON a.id = c.account_id
WHERE c.id = @id FOR NO KEY UPDATE OF c;

-- name: MarkCharacterMoved :exec
UPDATE characters SET moved = fence WHERE id = @id;

-- name: GetCharacterMoved :one
SELECT moved FROM characters WHERE id = @id;

-- name: ReleaseCharacter :exec
UPDATE characters SET node_id = NULL, fence = fence + 1 WHERE id = @id AND fence = @fence;

-- name: SpendToken :exec
INSERT INTO spent_tokens (id, expires_at) VALUES (@id, @expires_at) ON CONFLICT DO NOTHING;

-- name: ForgetSpentTokens :exec
-- The margin covers a node whose clock is behind the database's.
DELETE FROM spent_tokens WHERE expires_at < now() - interval '1 hour';
