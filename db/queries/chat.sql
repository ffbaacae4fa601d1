-- name: LogChat :many
-- Logs the lines of accounts that exist, and holds those accounts so that a deletion
-- waits and then finds the lines. Returns the accounts that someone else has locked,
-- whose lines were left out. Account 0 is the game itself.
WITH held AS (
    SELECT a.id FROM accounts a WHERE a.id = ANY(@account_ids::bigint[]) FOR KEY SHARE SKIP LOCKED
), lines AS (
    SELECT unnest(@times::timestamptz[]) AS at, unnest(@zones::text[]) AS zone, unnest(@channels::text[]) AS channel,
           unnest(@account_ids::bigint[]) AS account_id, unnest(@character_ids::bigint[]) AS character_id,
           unnest(@speakers::text[]) AS speaker, unnest(@recipients::text[]) AS recipient, unnest(@texts::text[]) AS text
), logged AS (
    INSERT INTO chat_log (at, world, zone, channel, account_id, character_id, speaker, recipient, text)
    SELECT l.at, @world, l.zone, l.channel, l.account_id, l.character_id, l.speaker, l.recipient, l.text
    FROM lines l WHERE l.account_id = 0 OR l.account_id IN (SELECT held.id FROM held)
)
SELECT locked.id FROM accounts locked
WHERE locked.id = ANY(@account_ids::bigint[]) AND locked.id NOT IN (SELECT held.id FROM held);
