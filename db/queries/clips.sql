-- name: LockClips :exec
-- Whoever stores or sweeps clips takes turns, so that the bound on their size holds.
SELECT pg_advisory_xact_lock(hashtextextended('waystone clips', 0));

-- name: HoldAccounts :many
-- Returns those that exist. A deletion of one then waits, and finds what this transaction wrote.
SELECT id FROM accounts WHERE id = ANY(@ids::bigint[]) ORDER BY id FOR KEY SHARE;

-- name: PutClip :one
INSERT INTO clips (key, data, texts) VALUES (@key, @data, @texts::text[])
ON CONFLICT (key) DO UPDATE SET data = excluded.data, texts = excluded.texts, saved_at = now()
RETURNING id;

-- name: ClearClip :exec
-- Private lines stay, since they are those of earlier reports.
WITH players AS (DELETE FROM clip_players p WHERE p.clip_id = @clip_id)
DELETE FROM clip_lines l WHERE l.clip_id = @clip_id AND l.report_id IS NULL;

-- name: InsertClipPlayers :exec
INSERT INTO clip_players (clip_id, actor, account_id, character_id, name)
SELECT @clip_id, unnest(@actors::integer[]), unnest(@account_ids::bigint[]), unnest(@character_ids::bigint[]), unnest(@names::text[]);

-- name: InsertClipLines :exec
INSERT INTO clip_lines (clip_id, report_id, at, channel, account_id, character_id, speaker, text)
SELECT @clip_id, nullif(unnest(@report_ids::bigint[]), 0), unnest(@times::timestamptz[]), unnest(@channels::text[]),
       nullif(unnest(@account_ids::bigint[]), 0), unnest(@character_ids::bigint[]), unnest(@speakers::text[]), unnest(@texts::text[]);

-- name: LinkClip :exec
INSERT INTO report_clips (report_id, clip_id) SELECT unnest(@report_ids::bigint[]), @clip_id ON CONFLICT DO NOTHING;

-- name: PutClipPicture :exec
WITH added AS (
    INSERT INTO map_pictures (hash, png) VALUES (sha256(@png::bytea), @png::bytea) ON CONFLICT DO NOTHING RETURNING id
)
INSERT INTO clip_pictures (clip_id, storey, picture_id)
VALUES (@clip_id, @storey, coalesce((SELECT added.id FROM added), (SELECT m.id FROM map_pictures m WHERE m.hash = sha256(@png::bytea))))
ON CONFLICT DO NOTHING;

-- name: MeasureClip :exec
UPDATE clips c SET size = octet_length(c.data) + pg_column_size(c.texts)
    + (SELECT coalesce(sum(pg_column_size(p.*)), 0) FROM clip_players p WHERE p.clip_id = c.id)
    + (SELECT coalesce(sum(pg_column_size(l.*)), 0) FROM clip_lines l WHERE l.clip_id = c.id)
WHERE c.id = $1;

-- name: ExpireClips :exec
DELETE FROM clips WHERE saved_at < (SELECT now() - clip_retention_days * interval '1 day' FROM site_settings);

-- name: BoundClips :exec
-- Those of closed reports go first, and among equals the oldest.
WITH room AS (
    SELECT clip_megabytes * 1000000::bigint - (SELECT coalesce(sum(octet_length(png)), 0) FROM map_pictures) AS bytes FROM site_settings
), ranked AS (
    SELECT c.id, sum(c.size) OVER (ORDER BY c.id IN (
        SELECT rc.clip_id FROM report_clips rc JOIN reports r ON r.id = rc.report_id WHERE r.closed_at IS NULL
    ) DESC, c.saved_at DESC, c.id DESC) AS total
    FROM clips c WHERE (SELECT sum(a.size) FROM clips a) > (SELECT room.bytes FROM room)
)
DELETE FROM clips WHERE id IN (SELECT ranked.id FROM ranked WHERE ranked.total > (SELECT room.bytes FROM room));

-- name: SweepMapPictures :exec
DELETE FROM map_pictures m WHERE NOT EXISTS (SELECT FROM clip_pictures p WHERE p.picture_id = m.id);

-- name: EraseFromClipTexts :exec
UPDATE clips c SET texts = ARRAY(
    SELECT regexp_replace(t.text, @pattern::text, '[deleted]', 'gi') FROM unnest(c.texts) WITH ORDINALITY AS t (text, n) ORDER BY t.n)
WHERE c.id = ANY(@clip_ids::bigint[]) AND array_to_string(c.texts, ' ') ~* @pattern::text;

-- name: EraseFromClipLines :exec
UPDATE clip_lines SET text = regexp_replace(text, @pattern::text, '[deleted]', 'gi')
WHERE clip_id = ANY(@clip_ids::bigint[]) AND text ~* @pattern::text;

-- name: ListReportClips :many
SELECT c.id, c.data, c.texts FROM clips c JOIN report_clips rc ON rc.clip_id = c.id WHERE rc.report_id = $1 ORDER BY c.id;

-- name: ListClipPlayers :many
SELECT actor, account_id, character_id, name FROM clip_players WHERE clip_id = $1;

-- name: ListClipPictures :many
SELECT storey, picture_id FROM clip_pictures WHERE clip_id = $1 ORDER BY storey;

-- name: ListReportLines :many
SELECT l.at, l.channel, l.character_id, l.speaker, l.text, (l.report_id IS NOT NULL)::boolean AS private
FROM clip_lines l JOIN report_clips rc ON rc.clip_id = l.clip_id
WHERE rc.report_id = $1 AND coalesce(l.report_id, rc.report_id) = rc.report_id
ORDER BY l.at, l.id;

-- name: GetMapPicture :one
SELECT png FROM map_pictures WHERE id = $1;

-- name: SetClipLimits :exec
UPDATE site_settings SET clip_retention_days = @days, clip_megabytes = @megabytes;
