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
SELECT maintenance, maintenance_message, chat_retention_days, clip_retention_days, clip_megabytes, staff_need_totp, registration, guests FROM site_settings;

-- name: SetMaintenance :exec
UPDATE site_settings SET maintenance = @maintenance, maintenance_message = @message;

-- name: SetPolicy :exec
UPDATE site_settings SET chat_retention_days = @chat_retention_days, staff_need_totp = @staff_need_totp;

-- name: LockStaffActions :exec
-- Staff actions take turns, so two admins cannot ban or demote each other at once.
SELECT FROM site_settings FOR UPDATE;

-- name: InsertSanction :one
INSERT INTO sanctions (kind, account_id, addresses, reason, issued_by, ends_at)
VALUES (@kind, @account_id, @addresses, @reason, @issued_by, now() + sqlc.narg(seconds)::bigint * interval '1 second')
RETURNING id;

-- name: LiftSanction :execrows
UPDATE sanctions SET lifted_at = now(), lifted_by = @lifted_by
WHERE id = @id AND lifted_at IS NULL AND (ends_at IS NULL OR ends_at > now());

-- name: DescribeSanctions :many
SELECT sqlc.embed(s), coalesce(a.username, '')::text AS username,
       (s.lifted_at IS NULL AND (s.ends_at IS NULL OR s.ends_at > now()))::boolean AS in_force
FROM sanctions s LEFT JOIN accounts a ON a.id = s.account_id
WHERE s.id = ANY(sqlc.arg(ids)::bigint[]) ORDER BY s.id DESC;

-- name: NewestSanctions :many
SELECT id FROM sanctions WHERE id < @before ORDER BY id DESC LIMIT @row_limit;

-- name: NewestSanctionsInForce :many
SELECT id FROM sanctions
WHERE id < @before AND lifted_at IS NULL AND coalesce(ends_at, 'infinity') > now()
ORDER BY id DESC LIMIT @row_limit;

-- name: SanctionsOn :many
SELECT id FROM sanctions
WHERE (account_id = sqlc.arg(account_id)::bigint OR addresses && sqlc.narg(addresses)::cidr)
  AND id + 0 < sqlc.arg(before)::bigint
  AND strpos(lower(reason), lower(sqlc.arg(reason)::text)) > 0
  AND (NOT sqlc.arg(in_force)::boolean OR (lifted_at IS NULL AND coalesce(ends_at, 'infinity') > now()))
ORDER BY id + 0 DESC LIMIT @row_limit;

-- name: InsertNote :one
INSERT INTO notes (account_id, author, text) VALUES (@account_id, @author, @text) RETURNING *;

-- name: ListNotes :many
SELECT * FROM notes
WHERE account_id = @account_id AND id + 0 < sqlc.arg(before)::bigint AND strpos(lower(text), lower(sqlc.arg(search)::text)) > 0
ORDER BY id + 0 DESC LIMIT @row_limit;

-- name: CountOtherAdmins :one
-- A banned admin does not count: they could not get in to lift anything.
SELECT count(*) FROM accounts a
WHERE a.role = 'admin' AND a.id <> $1
  AND NOT EXISTS (SELECT FROM sanctions s WHERE s.account_id = a.id AND s.kind = 'ban'
                  AND s.lifted_at IS NULL AND (s.ends_at IS NULL OR s.ends_at > now()));

-- name: AnyAdmin :one
SELECT EXISTS (SELECT FROM accounts WHERE role = 'admin');

-- name: InsertSetupLink :exec
INSERT INTO setup_links (hash, expires_at) VALUES (@hash, now() + sqlc.arg(seconds)::bigint * interval '1 second');

-- name: SetupLinkIsGood :one
SELECT EXISTS (SELECT FROM setup_links WHERE hash = $1 AND expires_at > now()
               AND NOT EXISTS (SELECT FROM accounts WHERE role = 'admin'));

-- name: DeleteSetupLinks :exec
DELETE FROM setup_links;

-- name: SweepCommands :exec
DELETE FROM server_commands WHERE created_at < now() - interval '90 days';

-- name: BannedAmong :many
SELECT account_id::bigint FROM sanctions
WHERE account_id = ANY(sqlc.arg(ids)::bigint[]) AND kind = 'ban' AND lifted_at IS NULL AND (ends_at IS NULL OR ends_at > now());
