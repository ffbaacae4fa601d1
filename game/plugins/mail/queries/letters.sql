-- name: InsertLetter :one
INSERT INTO mail_letters (kind, recipient_id, sender_id, sender_account_id, sender_name, subject, text, price, has_goods, hidden, expires_at)
SELECT @kind, c.id, nullif(@sender_id::bigint, 0), nullif(@sender_account_id::bigint, 0), @sender_name, @subject, @text, @price, @has_goods, @hidden,
       now() + make_interval(secs => nullif(@keep_seconds::float8, 0))
FROM characters c WHERE c.id = @recipient_id
RETURNING mail_letters.id;

-- name: LockMailbox :exec
SELECT pg_advisory_xact_lock(hashtextextended('mail:' || @recipient_id::bigint, 0));

-- name: CountFromPlayers :one
SELECT count(*) FILTER (WHERE NOT hidden) AS shown, count(*) FILTER (WHERE sender_account_id = @sender_account_id::bigint) AS from_sender
FROM mail_letters WHERE recipient_id = @recipient_id::bigint AND kind = 'player';

-- name: ListLetters :many
-- Newest first, from the id newest down to oldest. The recipient is written as a range so that
-- the planner cannot choose the primary key, which is slow for a mailbox that is large but old.
-- A sender goes by today's name, since a reply to an old one might reach somebody else.
SELECT l.id, l.kind, coalesce((SELECT c.name FROM characters c WHERE c.id = l.sender_id AND c.deleted_at IS NULL), l.sender_name)::text AS sender_name,
       coalesce(b.subject, l.subject)::text AS subject, coalesce(b.text, l.text)::text AS text,
       l.price, l.has_goods, l.read, l.sent_at, l.expires_at,
       (l.kind = 'player' AND l.has_goods AND NOT l.opened AND l.sender_id IS NOT NULL)::boolean AS returnable,
       (CASE WHEN NOT l.opened AND NOT b.withdrawn THEN b.items END)::jsonb AS gift
FROM mail_letters l LEFT JOIN mail_broadcasts b ON b.id = l.broadcast_id
WHERE (l.recipient_id, l.id) <= (@recipient_id::bigint, @newest::bigint) AND (l.recipient_id, l.id) >= (@recipient_id::bigint, @oldest::bigint)
  AND l.recipient_id BETWEEN @recipient_id::bigint AND @recipient_id::bigint AND l.id BETWEEN @oldest::bigint AND @newest::bigint
  AND NOT l.hidden AND (l.kind <> 'player' OR (SELECT 1 FROM banned_accounts x WHERE x.account_id = l.sender_account_id LIMIT 1) IS NULL)
ORDER BY l.recipient_id DESC, l.id DESC LIMIT @size;

-- name: CountUnread :one
SELECT count(*) FROM (
    SELECT 1 FROM mail_letters l
    WHERE l.recipient_id BETWEEN @recipient_id::bigint AND @recipient_id::bigint AND NOT l.read AND NOT l.hidden
      AND (l.kind <> 'player' OR (SELECT 1 FROM banned_accounts x WHERE x.account_id = l.sender_account_id LIMIT 1) IS NULL)
    ORDER BY l.recipient_id DESC, l.id DESC LIMIT @most
) unread;

-- name: MarkRead :exec
UPDATE mail_letters SET read = true WHERE id = @id;

-- name: LockLetter :one
SELECT * FROM mail_letters WHERE id = @id FOR UPDATE;

-- name: IsBanned :one
SELECT EXISTS (SELECT FROM banned_accounts WHERE account_id = @account_id);

-- name: NoteTaken :exec
-- What is left is the recipient's, so the letter stays until it is empty.
UPDATE mail_letters
SET price = 0, read = true, opened = true, has_goods = @has_goods,
    expires_at = CASE WHEN NOT @has_goods::boolean THEN now() + make_interval(secs => @keep_seconds::float8) END
WHERE id = @id;

-- name: KeepLetter :exec
UPDATE mail_letters SET expires_at = NULL WHERE id = @id;

-- name: DeleteLetter :exec
DELETE FROM mail_letters WHERE id = @id;

-- name: GetLetterText :one
SELECT l.sender_name, l.subject, l.text FROM mail_letters l
WHERE l.id = @id AND l.recipient_id = @recipient_id::bigint AND l.kind = 'player';
