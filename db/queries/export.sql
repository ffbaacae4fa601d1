-- Each query gives one batch of what is kept about an account, as JSON. sqlc orders
-- arguments as they first appear, so in each the account must come before @after.

-- name: ExportCharacters :many
SELECT c.id, json_build_object(
    'id', c.id::text, 'name', c.name, 'world', c.world, 'look', c.look, 'level', c.level,
    'experience', c.experience, 'health', c.health, 'choices', c.choices, 'stats', c.readings, 'zone', c.zone,
    'position', json_build_object('x', c.x, 'y', c.y, 'z', c.z),
    'bag', (SELECT coalesce(json_object_agg(h.item, h.count), '{}') FROM holdings h WHERE h.character_id = c.id),
    'unique_items', (SELECT coalesce(json_agg(json_build_object('id', u.id::text, 'item', u.item, 'properties', u.properties) ORDER BY u.id), '[]')
                     FROM unique_items u WHERE u.character_id = c.id),
    'address', c.address, 'created_at', c.created_at, 'played_at', c.played_at, 'deleted_at', c.deleted_at
)::text AS item
FROM characters c WHERE c.account_id = @account_id AND c.id > @after ORDER BY c.id LIMIT 1000;

-- name: ExportSessions :many
SELECT id, json_build_object(
    'port', port, 'address', address, 'user_agent', user_agent, 'created_at', created_at, 'seen_at', seen_at
)::text AS item
FROM sessions WHERE account_id = @account_id AND id > @after ORDER BY id LIMIT 1000;

-- name: ExportLogins :many
SELECT id, json_build_object('at', at, 'address', address, 'port', port, 'ok', ok, 'provider', coalesce(nullif(provider, ''), 'password'))::text AS item
FROM logins WHERE account_id = @account_id AND id > @after ORDER BY id LIMIT 1000;

-- name: ExportSanctions :many
SELECT id, json_build_object(
    'kind', kind, 'reason', reason, 'created_at', created_at, 'ends_at', ends_at, 'lifted_at', lifted_at
)::text AS item
FROM sanctions WHERE account_id = @account_id::bigint AND id > @after ORDER BY id LIMIT 1000;

-- name: ExportIgnores :many
SELECT character_id AS id, to_json(name)::text AS item
FROM ignores WHERE account_id = @account_id AND character_id > @after ORDER BY character_id LIMIT 1000;

-- name: ExportChat :many
SELECT id, json_build_object(
    'at', at, 'world', world, 'zone', zone, 'channel', channel, 'speaker', speaker, 'recipient', recipient, 'text', text
)::text AS item
FROM chat_log
WHERE chat_terms(account_id, channel, speaker, text) @> ARRAY['account:' || (@account_id::bigint)::text] AND id > @after
ORDER BY id LIMIT 1000;

-- name: ExportLedger :many
SELECT l.id, json_build_object(
    'at', t.at, 'reason', t.reason, 'character', c.name, 'item', l.item, 'unique', l.unique_id::text, 'change', l.change, 'balance', l.balance
)::text AS item
FROM (SELECT id, name FROM characters WHERE account_id = @account_id) c
CROSS JOIN LATERAL (SELECT * FROM ledger e WHERE e.character_id = c.id AND e.id > @after ORDER BY e.id LIMIT 1000) l
JOIN transfers t ON t.id = l.transfer_id
ORDER BY l.id LIMIT 1000;

-- name: ExportReports :many
-- Those that the account has made. The ones about it would give their reporters away.
SELECT id, json_build_object('created_at', created_at, 'text', text, 'closed_at', closed_at)::text AS item
FROM reports WHERE reporter_account_id = @account_id::bigint AND id > @after ORDER BY id LIMIT 1000;
