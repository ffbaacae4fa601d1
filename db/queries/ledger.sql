-- name: LockTransferParties :many
-- Locks in id order, so that two transfers cannot deadlock.
SELECT id, fence FROM characters WHERE id = ANY(@ids::bigint[]) ORDER BY id FOR NO KEY UPDATE;

-- name: TransferExists :one
SELECT EXISTS (SELECT FROM transfers WHERE key = @key);

-- name: ListHoldings :many
SELECT * FROM holdings WHERE character_id = ANY(@ids::bigint[]);

-- name: RecordTransfer :exec
-- Writes a transfer and its entries, and sets each holding to its last balance.
WITH transfer AS (
    INSERT INTO transfers (key, reason) VALUES (@key, @reason) RETURNING id
), entries AS (
    INSERT INTO ledger (transfer_id, character_id, other_id, item, change, balance)
    SELECT transfer.id, unnest(@character_ids::bigint[]), nullif(unnest(@other_ids::bigint[]), 0),
           unnest(@items::text[]), unnest(@changes::bigint[]), unnest(@balances::bigint[])
    FROM transfer
    RETURNING id, character_id, item, balance
), final AS (
    SELECT DISTINCT ON (character_id, item) character_id, item, balance
    FROM entries ORDER BY character_id, item, id DESC
), emptied AS (
    DELETE FROM holdings USING final
    WHERE final.balance = 0 AND holdings.character_id = final.character_id AND holdings.item = final.item
)
INSERT INTO holdings (character_id, item, count)
SELECT character_id, item, balance FROM final WHERE balance > 0
ON CONFLICT (character_id, item) DO UPDATE SET count = excluded.count;

-- name: SetTransferPartyState :exec
UPDATE characters SET state = @state, state_version = @version
WHERE id = @id AND state_version < @version;

-- name: ListLedger :many
-- Newest first. A zero or empty filter matches everything.
SELECT l.id, l.transfer_id, t.at, t.reason, l.item, l.change, l.balance,
       l.character_id, coalesce(c.name, '')::text AS character_name,
       coalesce(l.other_id, 0)::bigint AS other_id, coalesce(o.name, '')::text AS other_name
FROM ledger l
JOIN transfers t ON t.id = l.transfer_id
LEFT JOIN characters c ON c.id = l.character_id
LEFT JOIN characters o ON o.id = l.other_id
WHERE (@character_id::bigint = 0 OR l.character_id = @character_id)
  AND (@transfer_id::bigint = 0 OR l.transfer_id = @transfer_id)
  AND (@item::text = '' OR l.item = @item)
  AND (@before::bigint = 0 OR l.id < @before)
ORDER BY l.id DESC
LIMIT @page_size;

-- name: ListUnbalancedHoldings :many
-- Holdings that differ from the sum of their entries.
SELECT c.id AS character_id, c.name, s.item::text AS item,
       sum(s.held)::bigint AS held, sum(s.recorded)::bigint AS recorded
FROM (
    SELECT character_id, item, count AS held, 0 AS recorded FROM holdings
    UNION ALL
    SELECT character_id, item, 0, change FROM ledger
) s
JOIN characters c ON c.id = s.character_id
GROUP BY c.id, s.item
HAVING sum(s.held) <> sum(s.recorded)
ORDER BY c.id, s.item;

-- name: ListUnbalancedTransfers :many
-- Transfers in which characters gave each other more or less than they got.
SELECT transfer_id, item, sum(change)::bigint AS surplus
FROM ledger
WHERE other_id IS NOT NULL
GROUP BY transfer_id, item
HAVING sum(change) <> 0
ORDER BY transfer_id, item;
