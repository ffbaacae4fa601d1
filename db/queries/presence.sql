-- name: ListPresence :many
SELECT id, account_id, name, world, zone,
       (NOT appears_offline AND (node_id IS NOT NULL OR coalesce(moving_until > now(), false)))::boolean AS online
FROM characters WHERE id = ANY(@ids::bigint[]) AND deleted_at IS NULL;

-- name: AccountIgnores :one
SELECT EXISTS (SELECT FROM ignores WHERE account_id = @account_id AND ignored_id = @other_id::bigint);

-- name: AppearsOffline :one
SELECT EXISTS (SELECT FROM characters WHERE id = @id AND appears_offline);

-- name: SetAppearsOffline :exec
UPDATE characters SET appears_offline = $2 WHERE id = $1;

-- name: SetTestPresence :exec
UPDATE characters SET zone = @zone, node_id = CASE WHEN @online::boolean THEN @node_id::bigint END WHERE id = @id;

-- name: InsertTestMute :exec
INSERT INTO sanctions (kind, account_id, reason, issued_by, ends_at) VALUES ('mute', @account_id::bigint, @reason, 'gametest', @ends_at);
