-- name: InsertCommand :one
INSERT INTO server_commands (kind, arguments) VALUES (@kind, @arguments) RETURNING id;

-- name: DeliverCommand :execrows
-- Offers a command to one node, or to all of them if node_id is null.
INSERT INTO command_deliveries (command_id, node_id)
SELECT @command_id, n.id FROM nodes n WHERE n.id = coalesce(sqlc.narg(node_id)::bigint, n.id)
ON CONFLICT (command_id, node_id) DO UPDATE SET answered = false;

-- name: WithdrawCommand :execrows
DELETE FROM command_deliveries WHERE command_id = @command_id AND node_id = @node_id;

-- name: GetCommand :one
SELECT id, kind, status, result, created_at, finished_at FROM server_commands WHERE id = @id;

-- name: ListWaitingCommands :many
SELECT c.id, c.kind, c.arguments
FROM command_deliveries d
JOIN server_commands c ON c.id = d.command_id
WHERE d.node_id = @node_id AND NOT d.answered
ORDER BY c.id
LIMIT 256;

-- name: AnswerCommand :exec
UPDATE command_deliveries
SET answered = true, affected = @affected, output = @output, failure = @failure
WHERE command_id = @command_id AND node_id = @node_id;

-- name: ListAnsweredCommands :many
-- Queued commands that no living node still has to answer.
SELECT c.id, c.kind, c.arguments,
       count(d.node_id) FILTER (WHERE d.answered)::integer AS answers,
       count(d.node_id) FILTER (WHERE NOT d.answered)::integer AS lost,
       coalesce(sum(d.affected), 0)::integer AS affected,
       coalesce(string_agg(DISTINCT nullif(d.output, ''), E'\n'), '')::text AS output,
       coalesce(string_agg(DISTINCT nullif(d.failure, ''), ' '), '')::text AS failure
FROM server_commands c
LEFT JOIN command_deliveries d ON d.command_id = c.id
LEFT JOIN nodes n ON n.id = d.node_id
WHERE c.status = 'queued' AND c.id = coalesce(sqlc.narg(id)::bigint, c.id)
GROUP BY c.id
HAVING count(n.id) FILTER (WHERE NOT d.answered) = 0;

-- name: FinishCommand :exec
WITH forgotten AS (
    DELETE FROM command_deliveries WHERE command_id = @id
)
UPDATE server_commands c SET status = @status, result = @result, finished_at = now()
WHERE c.id = @id AND c.status = 'queued';

-- name: MarkCharacterKicked :exec
UPDATE characters SET kicked = fence, kick_reason = @reason WHERE id = @id;

-- name: LockCharacterForEdit :one
SELECT node_id, fence FROM characters WHERE id = @id FOR NO KEY UPDATE;

-- name: EditOfflineCharacter :exec
UPDATE characters
SET level = coalesce(sqlc.narg(level), level),
    experience = coalesce(sqlc.narg(experience), experience),
    health = coalesce(sqlc.narg(health), health)
WHERE id = @id;

-- name: PlaceOfflineCharacter :exec
UPDATE characters
SET zone = coalesce(nullif(@zone::text, ''), zone),
    instance = CASE WHEN @zone::text = '' THEN instance ELSE '' END,
    placed = @placed, x = @x, y = 0, z = @z
WHERE id = @id;
