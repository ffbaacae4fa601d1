-- name: LockResetMails :exec
SELECT FROM accounts WHERE id = ANY(@account_ids::bigint[]) ORDER BY id FOR NO KEY UPDATE;

-- name: QueueResetMails :exec
INSERT INTO reset_mails (account_id)
SELECT a.id FROM accounts a
WHERE a.id = ANY(@account_ids::bigint[])
  AND (SELECT count(*) FROM reset_mails m WHERE m.account_id = a.id AND m.purpose = 'reset' AND m.asked_at > now() - interval '1 hour') < @most::integer;

-- name: ClaimResetMail :one
-- If the claimant dies, the mail is due again after the lease.
UPDATE reset_mails SET attempts = attempts + 1, due_at = now() + make_interval(secs => @lease_seconds::float8)
WHERE id = (
    SELECT m.id FROM reset_mails m WHERE m.due_at <= now() AND m.asked_at > now() - interval '1 hour'
    ORDER BY m.attempts, m.id LIMIT 1 FOR UPDATE SKIP LOCKED
)
RETURNING id, account_id, attempts, purpose;

-- name: MarkResetMailSent :exec
UPDATE reset_mails SET due_at = NULL WHERE id = $1;

-- name: PostponeResetMail :exec
UPDATE reset_mails SET due_at = now() + make_interval(secs => @seconds::float8) WHERE id = @id;

-- name: DeleteResetMail :exec
DELETE FROM reset_mails WHERE id = $1;

-- name: SweepResetMails :exec
DELETE FROM reset_mails WHERE asked_at < now() - interval '1 hour';
