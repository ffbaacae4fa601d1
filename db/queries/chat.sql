
-- name: LogChat :exec
INSERT INTO chat_log (at, world, zone, channel, account_id, character_id, speaker, recipient, text)
SELECT unnest(@times::timestamptz[]), @world, unnest(@zones::text[]), unnest(@channels::text[]),
       unnest(@account_ids::bigint[]), unnest(@character_ids::bigint[]),
       unnest(@speakers::text[]), unnest(@recipients::text[]), unnest(@texts::text[]);
