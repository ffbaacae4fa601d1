-- name: EraseSomeChat :execrows
-- MATERIALIZED hides the limit from the planner, which would otherwise read the log
-- from its start in the hope of early matches.
WITH lines AS MATERIALIZED (
    SELECT l.id FROM chat_log l
    WHERE l.account_id = @account_id::bigint
      AND chat_terms(l.account_id, l.channel, l.speaker, l.text) @> ARRAY['account:' || (@account_id::bigint)::text]
)
DELETE FROM chat_log WHERE id = ANY(ARRAY(SELECT lines.id FROM lines LIMIT @max_rows::integer));

-- name: QueueChatErasure :exec
INSERT INTO chat_erasures (account_id, below_id) VALUES ($1, (SELECT coalesce(max(id), 0) + 1 FROM chat_log));

-- name: LockChatErasure :one
SELECT account_id, below_id FROM chat_erasures LIMIT 1 FOR UPDATE SKIP LOCKED;

-- name: EraseChatRange :exec
DELETE FROM chat_log WHERE account_id = @account_id AND id >= @from_id AND id < @below_id;

-- name: AdvanceChatErasure :execrows
-- Changes no row if the log has nothing older.
UPDATE chat_erasures e SET below_id = older.id + 1
FROM (SELECT max(l.id) AS id FROM chat_log l WHERE l.id < $2) older
WHERE e.account_id = $1 AND older.id IS NOT NULL;

-- name: FinishChatErasure :exec
DELETE FROM chat_erasures WHERE account_id = $1;
