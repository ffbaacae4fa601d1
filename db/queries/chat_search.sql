-- name: NewestChat :many
SELECT * FROM chat_log
WHERE id < @before AND id >= @oldest AND (sqlc.arg(private)::boolean OR channel = ANY(sqlc.arg(public_channels)::text[]))
ORDER BY id DESC LIMIT @row_limit;

-- name: SearchWords :one
-- A query of its own, since search_words takes longer to plan than most searches take to run.
SELECT search_words(sqlc.arg(search)::text)::text[] AS words;

-- name: SearchChat :many
-- "id + 0" keeps the planner off the primary key: walking that would compute
-- the terms of every row in turn. Run 0 is the whole log, and has a branch of
-- its own because the index is slow to find that a condition holds for all.
WITH matches AS NOT MATERIALIZED (
    SELECT l.id FROM chat_log l
    WHERE chat_terms(l.account_id, l.channel, l.speaker, l.text)
          @> (sqlc.arg(words)::text[] || ARRAY(SELECT lower(unnest(sqlc.arg(tags)::text[]))))
      AND (sqlc.arg(private)::boolean OR l.channel = ANY(sqlc.arg(public_channels)::text[]))
      AND l.id + 0 < sqlc.arg(before)::bigint AND l.id + 0 >= sqlc.arg(oldest)::bigint
), in_run AS (
    SELECT m.id FROM matches m WHERE sqlc.arg(run)::bigint <> 0 AND search_runs(m.id) @> ARRAY[sqlc.arg(run)::bigint]
    UNION ALL
    SELECT m.id FROM matches m WHERE sqlc.arg(run)::bigint = 0
)
SELECT found.* FROM chat_log found
WHERE found.id = ANY(ARRAY(SELECT r.id FROM in_run r ORDER BY r.id + 0 DESC LIMIT sqlc.arg(row_limit)::integer))
ORDER BY found.id DESC;

-- name: ChatSpan :one
-- The first id at or after one time, the last before another, and the last of all.
SELECT coalesce((SELECT c.id FROM chat_log c WHERE c.at >= @since ORDER BY c.at, c.id LIMIT 1), 0)::bigint AS first,
       coalesce((SELECT c.id FROM chat_log c WHERE c.at < @until ORDER BY c.at DESC, c.id DESC LIMIT 1), 0)::bigint AS last,
       coalesce((SELECT max(n.id) FROM chat_log n), 0)::bigint AS newest;

-- name: SweepChat :execrows
DELETE FROM chat_log WHERE id = ANY(ARRAY(
    SELECT c.id FROM chat_log c
    WHERE c.at < (SELECT now() - chat_retention_days * interval '1 day' FROM site_settings WHERE chat_retention_days > 0)
    ORDER BY c.at LIMIT $1));
