-- name: SetRegistration :exec
UPDATE site_settings SET registration = @registration, guests = @guests;

-- name: InsertInvitation :one
INSERT INTO invitations (code, note, uses, created_by, expires_at)
VALUES (@code, @note, @uses, @created_by, now() + make_interval(days => sqlc.narg(days)::int))
RETURNING *;

-- name: SpendInvitation :execrows
UPDATE invitations SET used = used + 1 WHERE code = $1 AND used < uses AND coalesce(expires_at, 'infinity') > now();

-- name: ListInvitations :many
SELECT * FROM invitations
WHERE id < @before AND strpos(lower(code || ' ' || note), lower(sqlc.arg(search)::text)) > 0
ORDER BY id DESC LIMIT @row_limit;

-- name: DeleteInvitation :one
DELETE FROM invitations WHERE id = $1 RETURNING note;
