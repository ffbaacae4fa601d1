-- name: InsertNews :one
INSERT INTO news (title, text, published_at)
VALUES (@title, @text, CASE WHEN NOT @draft::boolean THEN clock_timestamp() END)
RETURNING *;

-- name: UpdateNews :one
-- A correction keeps the post's date.
UPDATE news
SET title = @title, text = @text,
    published_at = CASE WHEN NOT @draft::boolean THEN coalesce(published_at, clock_timestamp()) END
WHERE id = @id
RETURNING *;

-- name: DeleteNews :one
DELETE FROM news WHERE id = @id RETURNING *;

-- name: GetNews :one
SELECT * FROM news WHERE id = @id;

-- name: ListNews :many
SELECT * FROM news
WHERE id < @before AND strpos(lower(title || ' ' || text), lower(@search)) > 0
ORDER BY id DESC LIMIT @row_limit;

-- name: ListPublishedNews :many
SELECT * FROM news
WHERE published_at < coalesce(sqlc.narg(before)::timestamptz, 'infinity') AND strpos(lower(title || ' ' || text), lower(@search)) > 0
ORDER BY published_at DESC LIMIT @row_limit;
