-- name: InsertAccount :one
-- A taken name gives no row, and no error that would spoil the transaction.
INSERT INTO accounts (username, username_key, username_shape, email, password_hash, role, guest, email_state)
VALUES ($1, $2, $3, $4, $5, $6, $7, 'unverified')
ON CONFLICT DO NOTHING
RETURNING id;

-- name: AccountByID :one
SELECT * FROM account_details WHERE id = $1;

-- name: AccountsByKeys :many
SELECT * FROM account_details WHERE username_key = ANY(@keys::text[]);

-- name: AccountsByEmail :many
SELECT * FROM account_details
WHERE email <> '' AND lower(email) COLLATE "C" = lower(@email) AND email_state <> 'unverified'
ORDER BY lower(email) COLLATE "C", id LIMIT @max_rows;

-- name: LockAdminAccounts :many
SELECT id FROM accounts WHERE role = 'admin' ORDER BY id FOR NO KEY UPDATE;

-- name: UpdateAccountRole :execrows
UPDATE accounts SET role = $2 WHERE id = $1;

-- name: UpdateAccountEmail :exec
WITH links AS (DELETE FROM password_resets r WHERE r.account_id = $1),
     verifications AS (DELETE FROM email_verifications v WHERE v.account_id = $1),
     mails AS (UPDATE reset_mails m SET due_at = NULL WHERE m.account_id = $1)
UPDATE accounts SET email = $2, email_state = 'unverified' WHERE accounts.id = $1;

-- name: UpdateAccountPassword :exec
WITH links AS (DELETE FROM password_resets WHERE account_id = @account_id),
     -- Whoever had the old password may have seen a key that is not yet in use.
     seen_key AS (DELETE FROM authenticators t WHERE t.account_id = @account_id AND NOT t.confirmed)
UPDATE accounts SET password_hash = @password_hash WHERE accounts.id = @account_id;

-- name: InsertPasswordReset :exec
INSERT INTO password_resets (hash, account_id, expires_at)
VALUES (@hash, @account_id, now() + make_interval(secs => @seconds::float8));

-- name: AccountByPasswordReset :one
SELECT a.* FROM password_resets r JOIN account_details a ON a.id = r.account_id
WHERE r.hash = $1 AND r.expires_at > now();

-- name: SpendPasswordReset :execrows
DELETE FROM password_resets WHERE hash = $1;

-- name: RecordLogin :exec
-- Costs the same whether or not the account exists.
INSERT INTO logins (account_id, address, port, ok, provider)
SELECT a.id, @address, @port, @ok, @provider FROM accounts a WHERE a.id = @account_id;

-- name: HasLoggedInFrom :one
SELECT EXISTS (SELECT FROM logins WHERE account_id = @account_id AND address <<= @network::cidr AND ok);

-- name: SweepAccounts :exec
WITH s AS (DELETE FROM sessions WHERE expires_at < now()),
     c AS (DELETE FROM cookies WHERE expires_at < now()),
     r AS (DELETE FROM password_resets WHERE expires_at < now()),
     v AS (DELETE FROM email_verifications WHERE expires_at < now()),
     b AS (DELETE FROM browser_codes WHERE expires_at < now())
DELETE FROM logins WHERE id IN (
    SELECT id FROM logins WHERE at < now() - make_interval(days => @login_days::int) LIMIT 10000
);
