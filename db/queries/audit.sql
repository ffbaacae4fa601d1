-- name: AppendAudit :exec
INSERT INTO audit_log (actor, address, action, target, account_id, detail, command_id)
VALUES (@actor, @address, @action, @target, @account_id, @detail, @command_id);

-- name: NewestAudit :many
SELECT * FROM audit_log WHERE id < @before AND id >= @oldest ORDER BY id DESC LIMIT @row_limit;

-- name: SearchAudit :many
-- "id + 0" keeps the planner off the primary key: walking that would compute
-- the terms of every row in turn.
SELECT * FROM audit_log
WHERE audit_terms(account_id, actor, action, target, detail) @> (search_words(sqlc.arg(words)::text) || ARRAY(SELECT lower(unnest(sqlc.arg(tags)::text[]))))
  AND (sqlc.arg(words)::text = '' OR search_words(sqlc.arg(words)::text) <> '{}')
  AND search_runs(id) && sqlc.arg(runs)::bigint[]
  AND id + 0 < sqlc.arg(before)::bigint AND id + 0 >= sqlc.arg(oldest)::bigint
ORDER BY id + 0 DESC LIMIT @row_limit;

-- name: AuditSpan :one
-- The first id at or after one time, the last before another, and the last of all.
SELECT coalesce((SELECT a.id FROM audit_log a WHERE a.at >= @since ORDER BY a.at, a.id LIMIT 1), 0)::bigint AS first,
       coalesce((SELECT a.id FROM audit_log a WHERE a.at < @until ORDER BY a.at DESC, a.id DESC LIMIT 1), 0)::bigint AS last,
       coalesce((SELECT max(n.id) FROM audit_log n), 0)::bigint AS newest;

-- name: CommandOutcomes :many
SELECT id, status, result FROM server_commands WHERE id = ANY(sqlc.arg(ids)::bigint[]);
