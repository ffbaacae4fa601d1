-- name: InsertCommand :one
INSERT INTO server_commands (kind, arguments) VALUES (@kind, @arguments) RETURNING id;

-- name: DeliverCommand :execrows
-- Offers a command to one node, or to all of them if node_id is null.
INSERT INTO command_deliveries (command_id, node_id)
SELECT @command_id, n.id FROM nodes n WHERE n.id = coalesce(sqlc.narg(node_id)::bigint, n.id);

-- name: HoldCommand :exec
-- An edit that has a result while it is queued is waiting for a node to take it.
WITH withdrawn AS (
    DELETE FROM command_deliveries WHERE command_id = @id AND node_id = @node_id RETURNING 1
)
UPDATE server_commands c SET result = 'Waiting for a game server.'
WHERE c.id = @id AND c.status = 'queued' AND (@node_id::bigint = 0 OR EXISTS (SELECT FROM withdrawn));

-- name: TakeEdits :exec
-- Gives a node the oldest edit of each character that it owns, or that is offline in
-- its world, or that no longer exists.
WITH free AS (
    SELECT e.id FROM server_commands e
    LEFT JOIN characters c ON c.id = (e.arguments ->> 'character_id')::bigint
    WHERE e.status = 'queued' AND e.result <> ''
      AND e.id IN (SELECT min(o.id) FROM server_commands o WHERE o.status = 'queued' AND o.kind = 'edit' GROUP BY o.arguments -> 'character_id')
      AND EXISTS (SELECT FROM nodes n WHERE n.id = @node_id AND n.id = coalesce(c.node_id, n.id) AND n.world = coalesce(c.world, n.world))
    FOR UPDATE OF e SKIP LOCKED
), taken AS (
    UPDATE server_commands t SET result = '' FROM free WHERE t.id = free.id RETURNING t.id
)
INSERT INTO command_deliveries (command_id, node_id) SELECT taken.id, @node_id FROM taken;

-- name: LockUnansweredCommand :execrows
SELECT FROM command_deliveries WHERE command_id = @command_id AND node_id = @node_id AND NOT answered FOR UPDATE;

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
WHERE c.status = 'queued' AND c.result = '' AND c.id = coalesce(sqlc.narg(id)::bigint, c.id)
GROUP BY c.id
HAVING count(n.id) FILTER (WHERE NOT d.answered) = 0;

-- name: FinishCommand :exec
WITH forgotten AS (
    DELETE FROM command_deliveries WHERE command_id = @id
)
UPDATE server_commands c SET status = @status, result = @result, finished_at = now()
WHERE c.id = @id AND c.status = 'queued';

-- name: MarkCharacterKicked :execrows
-- Only one that is on a node, or between two.
UPDATE characters SET kicked = fence, kick_reason = @reason, moving_until = NULL
WHERE id = @id AND (node_id IS NOT NULL OR moving_until > now());
