-- name: SanctionsInForce :many
-- The longest comes last. Address ranges do not bind staff: a moderator could
-- otherwise shut an admin out, and an admin everybody.
SELECT s.kind, s.reason, s.ends_at FROM sanctions s
WHERE (s.account_id = @account_id::bigint
       OR (s.addresses >>= sqlc.narg(address)::inet
           AND NOT EXISTS (SELECT FROM accounts a WHERE a.id = @account_id::bigint AND a.role <> 'player')))
  AND s.lifted_at IS NULL AND (s.ends_at IS NULL OR s.ends_at > now())
ORDER BY s.ends_at NULLS LAST, s.id;

-- name: GetSiteSettings :one
SELECT maintenance, maintenance_message, chat_retention_days, staff_need_totp FROM site_settings;
