-- name: DeleteEndedLetters :execrows
-- Those with nothing in their vaults.
WITH expired AS (
    SELECT e.id FROM mail_letters e WHERE e.expires_at <= @now::timestamptz AND NOT e.has_goods LIMIT @size FOR UPDATE SKIP LOCKED
), orphaned AS (
    SELECT o.id FROM mail_letters o WHERE o.recipient_id IS NULL AND NOT o.has_goods LIMIT @size FOR UPDATE SKIP LOCKED
)
DELETE FROM mail_letters l WHERE l.id = ANY (ARRAY(SELECT id FROM expired UNION ALL SELECT id FROM orphaned));

-- name: ListEndedParcels :many
SELECT id FROM mail_letters
WHERE (expires_at <= @now::timestamptz OR recipient_id IS NULL) AND has_goods AND id <> ALL (@failed::bigint[])
LIMIT @size;

-- name: LockReturnable :many
SELECT * FROM mail_letters
WHERE recipient_id = @recipient_id::bigint AND kind = 'player' AND has_goods AND NOT opened AND sender_id IS NOT NULL
ORDER BY id FOR UPDATE;

-- name: EraseSender :exec
-- A gift stays with its recipient, without the sender's words. Other letters of theirs go.
UPDATE mail_letters
SET sender_id = NULL, sender_account_id = NULL, sender_name = '',
    subject = CASE WHEN kind = 'player' THEN '' ELSE subject END, text = CASE WHEN kind = 'player' THEN '' ELSE text END,
    recipient_id = CASE WHEN kind <> 'player' OR has_goods AND price = 0 AND NOT hidden THEN recipient_id END
WHERE sender_id = @sender_id::bigint;

-- name: ListOwnCharacters :many
SELECT id FROM characters WHERE account_id = @account_id ORDER BY id;

-- name: ListSentLetters :many
SELECT l.id, c.name AS recipient, l.subject, l.text, l.price, l.sent_at
FROM mail_letters l JOIN characters c ON c.id = l.recipient_id
WHERE l.sender_id = @sender_id::bigint AND l.kind = 'player' ORDER BY l.id;
