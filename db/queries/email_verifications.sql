-- name: QueueVerificationMail :exec
INSERT INTO reset_mails (account_id, purpose) VALUES ($1, 'verify');

-- name: InsertEmailVerification :exec
INSERT INTO email_verifications (hash, account_id, email, expires_at)
VALUES (@hash, @account_id, @email, now() + make_interval(secs => @seconds::float8));

-- name: SpendEmailVerification :execrows
WITH spent AS (
    DELETE FROM email_verifications v WHERE v.hash = @hash AND v.account_id = @account_id AND v.expires_at > now()
    RETURNING v.email
)
UPDATE accounts a SET email_state = 'verified' FROM spent WHERE a.id = @account_id AND a.email = spent.email;
