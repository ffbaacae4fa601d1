-- name: EnsureAuthenticator :one
INSERT INTO authenticators (account_id, secret) VALUES ($1, $2)
ON CONFLICT (account_id) DO UPDATE SET account_id = excluded.account_id
RETURNING secret, confirmed;

-- name: GetAuthenticatorSecret :one
SELECT secret FROM authenticators WHERE account_id = $1;

-- name: SpendAuthenticatorStep :execrows
UPDATE authenticators SET confirmed = true, last_step = $2 WHERE account_id = $1 AND last_step < $2;

-- name: DeleteAuthenticator :exec
DELETE FROM authenticators WHERE account_id = $1;

-- name: ReplaceRecoveryCodes :exec
WITH old AS (DELETE FROM recovery_codes WHERE account_id = @account_id)
INSERT INTO recovery_codes (account_id, hash) SELECT @account_id, unnest(@hashes::bytea[]);

-- name: SpendRecoveryCode :execrows
DELETE FROM recovery_codes WHERE account_id = $1 AND hash = $2;

-- name: CountRecoveryCodes :one
SELECT count(*) FROM recovery_codes WHERE account_id = $1;

-- name: ListStaffWithoutAuthenticator :many
SELECT id FROM account_details WHERE role <> 'player' AND NOT totp ORDER BY id;
