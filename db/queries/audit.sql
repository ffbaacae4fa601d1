-- name: AppendAudit :exec
INSERT INTO audit_log (actor, address, action, target, account_id, detail, command_id, idempotency_key)
VALUES (@actor, @address, @action, @target, @account_id, @detail, @command_id, @idempotency_key)
ON CONFLICT (idempotency_key) WHERE idempotency_key IS NOT NULL DO NOTHING;

-- name: FindAuditByKey :one
SELECT command_id FROM audit_log WHERE idempotency_key = $1;

-- name: NewestAudit :many
SELECT * FROM audit_log WHERE id < @before AND id >= @oldest
  AND NOT (account_id <> 0 AND account_id = @recused AND starts_with(action, 'report.'))
ORDER BY id DESC LIMIT @row_limit;

-- name: SearchAudit :many
-- "id + 0" keeps the planner off the primary key: walking that would compute
-- the terms of every row in turn. Run 0 is the whole log, and has a branch of
-- its own because the index is slow to find that a condition holds for all.
WITH matches AS NOT MATERIALIZED (
    SELECT l.id FROM audit_log l
    WHERE audit_terms(l.account_id, l.actor, l.action, l.target, l.detail)
          @> (sqlc.arg(words)::text[] || ARRAY(SELECT lower(unnest(sqlc.arg(tags)::text[]))))
      -- Words must not find what the reader is not shown.
      AND (sqlc.arg(words)::text[] = '{}' OR NOT (
          l.action = ANY(sqlc.arg(hidden_details)::text[]) OR l.action = ANY(sqlc.arg(hidden_addresses)::text[]) AND l.account_id = 0))
      AND NOT (l.account_id <> 0 AND l.account_id = sqlc.arg(recused)::bigint AND starts_with(l.action, 'report.'))
      AND l.id + 0 < sqlc.arg(before)::bigint AND l.id + 0 >= sqlc.arg(oldest)::bigint
), in_run AS (
    SELECT m.id FROM matches m WHERE sqlc.arg(run)::bigint <> 0 AND search_runs(m.id) @> ARRAY[sqlc.arg(run)::bigint]
    UNION ALL
    SELECT m.id FROM matches m WHERE sqlc.arg(run)::bigint = 0
)
SELECT found.* FROM audit_log found
WHERE found.id = ANY(ARRAY(SELECT r.id FROM in_run r ORDER BY r.id + 0 DESC LIMIT sqlc.arg(row_limit)::integer))
ORDER BY found.id DESC;

-- name: AuditSpan :one
-- The first id at or after one time, the last before another, and the last of all.
SELECT coalesce((SELECT a.id FROM audit_log a WHERE a.at >= @since ORDER BY a.at, a.id LIMIT 1), 0)::bigint AS first,
       coalesce((SELECT a.id FROM audit_log a WHERE a.at < @until ORDER BY a.at DESC, a.id DESC LIMIT 1), 0)::bigint AS last,
       coalesce((SELECT max(n.id) FROM audit_log n), 0)::bigint AS newest;

-- name: CommandOutcomes :many
SELECT id, status, result FROM server_commands WHERE id = ANY(sqlc.arg(ids)::bigint[]);
