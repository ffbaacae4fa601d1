-- name: AppendLog :exec
INSERT INTO guild_log (guild_id, kind, actor_id, subject_id, detail, count, unique_id)
VALUES (@guild_id, @kind, nullif(@actor_id::bigint, 0), nullif(@subject_id::bigint, 0), @detail, @count, @unique_id);

-- name: ListLog :many
SELECT l.id, l.at, l.kind, coalesce(actor.name, '')::text AS actor, coalesce(subject.name, '')::text AS subject, l.detail, l.count, l.unique_id
FROM guild_log l
LEFT JOIN characters actor ON actor.id = l.actor_id
LEFT JOIN characters subject ON subject.id = l.subject_id
WHERE l.guild_id = @guild_id AND l.id < @before::bigint
ORDER BY l.id DESC LIMIT @page_size;

-- name: ListLogOfCharacter :many
SELECT l.id, l.at, l.kind, coalesce(actor.name, '')::text AS actor, coalesce(subject.name, '')::text AS subject, l.detail, l.count, l.unique_id
FROM guild_log l
LEFT JOIN characters actor ON actor.id = l.actor_id
LEFT JOIN characters subject ON subject.id = l.subject_id
WHERE l.actor_id = @character_id::bigint OR l.subject_id = @character_id::bigint
ORDER BY l.id;

-- name: SweepLog :execrows
DELETE FROM guild_log WHERE id IN (SELECT old.id FROM guild_log old WHERE old.at < @before LIMIT @batch);
