-- name: LockTransferParties :many
-- Locks in id order, so that two transfers cannot deadlock.
SELECT id, fence FROM characters WHERE id = ANY(@ids::bigint[]) ORDER BY id FOR NO KEY UPDATE;

-- name: TransferExists :one
SELECT EXISTS (SELECT FROM transfers WHERE key = @key);

-- name: LockVault :exec
INSERT INTO plugin_vaults (name) VALUES (@name) ON CONFLICT (name) DO UPDATE SET name = excluded.name;

-- name: ForgetVaults :exec
DELETE FROM plugin_vaults WHERE name = ANY(@names::text[]);

-- name: ListGoods :many
-- What characters and vaults hold. A stack has the unique_id 0.
SELECT h.character_id, ''::text AS vault, h.item, h.count, 0::bigint AS unique_id, NULL::jsonb AS properties
FROM holdings h WHERE h.character_id = ANY(@character_ids::bigint[])
UNION ALL
SELECT 0, v.vault, v.item, v.count, 0, NULL FROM vault_holdings v WHERE v.vault = ANY(@vaults::text[])
UNION ALL
SELECT u.character_id, '', u.item, 1, u.id, u.properties FROM unique_items u WHERE u.character_id = ANY(@character_ids::bigint[])
UNION ALL
SELECT 0, w.vault, w.item, 1, w.id, w.properties FROM unique_items w WHERE w.vault = ANY(@vaults::text[])
ORDER BY unique_id;

-- name: NextUniqueID :one
SELECT nextval(pg_get_serial_sequence('unique_items', 'id'))::bigint;

-- name: InsertUnique :exec
INSERT INTO unique_items (id, item, properties) VALUES (@id, @item, @properties);

-- name: RecordEntries :one
-- Writes entries, and their transfer if transfer_id is 0. It sets each holding to its
-- last balance, and gives each unique item to its last holder.
WITH inserted AS (
    INSERT INTO transfers (key, reason) SELECT @key, @reason WHERE @transfer_id::bigint = 0 RETURNING id
), transfer AS (
    SELECT coalesce((SELECT id FROM inserted), @transfer_id::bigint)::bigint AS id
), entries AS (
    INSERT INTO ledger (transfer_id, character_id, vault, other_id, other_vault, item, unique_id, change, balance)
    SELECT transfer.id, nullif(unnest(@character_ids::bigint[]), 0), nullif(unnest(@vaults::text[]), ''),
           nullif(unnest(@other_ids::bigint[]), 0), nullif(unnest(@other_vaults::text[]), ''),
           unnest(@items::text[]), nullif(unnest(@unique_ids::bigint[]), 0), unnest(@changes::bigint[]), unnest(@balances::bigint[])
    FROM transfer
    RETURNING id, character_id, vault, item, unique_id, balance
), final AS (
    SELECT DISTINCT ON (character_id, vault, item) character_id, vault, item, balance
    FROM entries WHERE unique_id IS NULL ORDER BY character_id, vault, item, id DESC
), emptied AS (
    DELETE FROM holdings USING final
    WHERE final.balance = 0 AND holdings.character_id = final.character_id AND holdings.item = final.item
), held AS (
    INSERT INTO holdings (character_id, item, count)
    SELECT character_id, item, balance FROM final WHERE balance > 0 AND vault IS NULL
    ON CONFLICT (character_id, item) DO UPDATE SET count = excluded.count
), vaults_emptied AS (
    DELETE FROM vault_holdings USING final
    WHERE final.balance = 0 AND vault_holdings.vault = final.vault AND vault_holdings.item = final.item
), vaults_held AS (
    INSERT INTO vault_holdings (vault, item, count)
    SELECT vault, item, balance FROM final WHERE balance > 0 AND vault IS NOT NULL
    ON CONFLICT (vault, item) DO UPDATE SET count = excluded.count
), last AS (
    SELECT DISTINCT ON (unique_id) unique_id, character_id, vault, balance
    FROM entries WHERE unique_id IS NOT NULL ORDER BY unique_id, id DESC
), passed AS (
    UPDATE unique_items
    SET character_id = CASE WHEN last.balance > 0 THEN last.character_id END, vault = CASE WHEN last.balance > 0 THEN last.vault END
    FROM last WHERE unique_items.id = last.unique_id
)
SELECT id FROM transfer;

-- name: SetTransferPartyState :exec
UPDATE characters SET state = @state, state_version = @version
WHERE id = @id AND state_version < @version;

-- name: ListLedger :many
-- Newest first. A zero or empty filter matches everything.
SELECT l.id, l.transfer_id, t.at, t.reason, l.item, l.change, l.balance,
       coalesce(l.character_id, 0)::bigint AS character_id, coalesce(c.name, '')::text AS character_name,
       coalesce(l.other_id, 0)::bigint AS other_id, coalesce(o.name, '')::text AS other_name,
       coalesce(l.vault, '')::text AS vault, coalesce(l.other_vault, '')::text AS other_vault,
       coalesce(l.unique_id, 0)::bigint AS unique_id
FROM ledger l
JOIN transfers t ON t.id = l.transfer_id
LEFT JOIN characters c ON c.id = l.character_id
LEFT JOIN characters o ON o.id = l.other_id
WHERE (@character_id::bigint = 0 OR l.character_id = @character_id)
  AND (@transfer_id::bigint = 0 OR l.transfer_id = @transfer_id)
  AND (@item::text = '' OR l.item = @item)
  AND (@vault::text = '' OR l.vault = @vault)
  AND (@unique_id::bigint = 0 OR l.unique_id = @unique_id)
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
    SELECT character_id, item, 0, change FROM ledger WHERE unique_id IS NULL
) s
JOIN characters c ON c.id = s.character_id
GROUP BY c.id, s.item
HAVING sum(s.held) <> sum(s.recorded)
ORDER BY c.id, s.item;

-- name: ListUnbalancedTransfers :many
-- Transfers in which holders gave each other more or less than they got.
SELECT transfer_id, item, sum(change)::bigint AS surplus
FROM ledger
WHERE other_id IS NOT NULL OR other_vault IS NOT NULL
GROUP BY transfer_id, item
HAVING sum(change) <> 0
ORDER BY transfer_id, item;

-- name: ListUnbalancedVaults :many
SELECT s.vault::text AS vault, s.item::text AS item, sum(s.held)::bigint AS held, sum(s.recorded)::bigint AS recorded
FROM (
    SELECT vault, item, count AS held, 0 AS recorded FROM vault_holdings
    UNION ALL
    SELECT vault, item, 0, change FROM ledger WHERE vault IS NOT NULL AND unique_id IS NULL
) s
GROUP BY s.vault, s.item
HAVING sum(s.held) <> sum(s.recorded)
ORDER BY s.vault, s.item;

-- name: ListMisplacedUniques :many
-- Unique items that are not where their entries leave them, for each holder concerned.
SELECT s.id::bigint AS id, s.item::text AS item, coalesce('vault ' || s.vault, 'character ' || s.character_id)::text AS holder,
       sum(s.held)::bigint AS held, sum(s.recorded)::bigint AS recorded
FROM (
    SELECT id, item, character_id, vault, 1 AS held, 0 AS recorded FROM unique_items
    UNION ALL
    SELECT unique_id, item, character_id, vault, 0, change FROM ledger WHERE unique_id IS NOT NULL
) s
WHERE s.vault IS NOT NULL OR s.character_id IN (SELECT c.id FROM characters c)
GROUP BY s.id, s.item, s.character_id, s.vault
HAVING sum(s.held) <> sum(s.recorded)
ORDER BY 1, 3;

-- name: GetUnique :one
SELECT u.id, u.item, u.properties, coalesce(u.character_id, 0)::bigint AS character_id,
       coalesce(c.name, '')::text AS character_name, coalesce(u.vault, '')::text AS vault
FROM unique_items u LEFT JOIN characters c ON c.id = u.character_id
WHERE u.id = @id;
