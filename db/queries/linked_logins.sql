-- name: InsertLinkedLogin :execrows
INSERT INTO linked_logins (account_id, provider, subject, name) VALUES ($1, $2, $3, $4)
ON CONFLICT DO NOTHING;

-- name: UseLinkedLogin :one
-- One statement reads the link and the epoch, so a login that is being unlinked gets
-- an epoch that the unlinking ends.
WITH used AS (
    UPDATE linked_logins l SET used_at = now(), name = @name WHERE l.provider = @provider AND l.subject = @subject
    RETURNING l.account_id
)
SELECT a.* FROM account_details a JOIN used ON used.account_id = a.id;

-- name: ListLinkedLogins :many
SELECT * FROM linked_logins WHERE account_id = $1 ORDER BY id;

-- name: DeleteLinkedLogin :exec
DELETE FROM linked_logins WHERE account_id = $1 AND provider = $2;

-- name: LockAccount :exec
SELECT FROM accounts WHERE id = $1 FOR NO KEY UPDATE;

-- name: SpendCredential :execrows
INSERT INTO spent_tokens (id, expires_at) VALUES (@id, now() + make_interval(secs => @seconds::float8))
ON CONFLICT DO NOTHING;

-- name: CredentialIsSpent :one
SELECT EXISTS (SELECT FROM spent_tokens WHERE id = $1);

-- name: ProveSession :exec
UPDATE sessions SET proved_at = now() WHERE id = $1;

-- name: InsertBrowserCode :exec
INSERT INTO browser_codes (hash, session_id, provider, subject, name, expires_at)
VALUES (@hash, @session_id, @provider, @subject, @name, now() + make_interval(secs => @seconds::float8));

-- name: SpendBrowserCode :one
DELETE FROM browser_codes WHERE hash = $1 AND expires_at > now() RETURNING session_id, provider, subject, name;

-- name: ExportLinkedLogins :many
SELECT id, json_build_object(
    'provider', provider, 'subject', CASE WHEN provider <> 'guest' THEN subject END, 'name', name,
    'created_at', created_at, 'used_at', used_at
)::text AS item
FROM linked_logins WHERE account_id = @account_id AND id > @after ORDER BY id;
