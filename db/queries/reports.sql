-- name: InsertReport :one
-- It stores nothing if the character is gone, or the reporter is.
INSERT INTO reports (created_at, source, filed_by, claimed_by, reporter_id, reporter_account_id, character_id, account_id, text)
SELECT @created_at, @source, @filed_by, @claimed_by, r.id, r.account_id, c.id, c.account_id, @text
FROM characters c LEFT JOIN characters r ON r.id = @reporter_id::bigint
WHERE c.id = @character_id::bigint AND (r.id IS NOT NULL OR @reporter_id::bigint = 0)
RETURNING id;

-- name: NewestReports :many
SELECT id FROM reports
WHERE id < @before AND (closed_at IS NULL AND @open::boolean OR closed_at IS NOT NULL AND @closed::boolean)
  AND account_id IS DISTINCT FROM @not_about::bigint
ORDER BY id DESC LIMIT @row_limit;

-- name: NewestOpenReports :many
SELECT id FROM reports WHERE id < @before AND closed_at IS NULL AND account_id IS DISTINCT FROM @not_about::bigint
ORDER BY id DESC LIMIT @row_limit;

-- name: ReportsOfAccount :many
-- Those about an account, and those that it has made.
SELECT id FROM reports
WHERE (account_id = @account_id::bigint OR reporter_account_id = @account_id::bigint)
  AND id + 0 < @before::bigint AND (closed_at IS NULL AND @open::boolean OR closed_at IS NOT NULL AND @closed::boolean)
  AND account_id IS DISTINCT FROM @not_about::bigint
ORDER BY id + 0 DESC LIMIT @row_limit;

-- name: CountOpenReports :many
-- A row for each member of staff who has been reported, and one with the id 0 for everyone else.
SELECT coalesce(a.id, 0)::bigint AS staff_id, count(*) FROM reports r
LEFT JOIN accounts a ON a.id = r.account_id AND a.role <> 'player'
WHERE r.closed_at IS NULL GROUP BY a.id;

-- name: DescribeReports :many
SELECT sqlc.embed(r),
       coalesce(c.name, '') AS character_name, coalesce(a.username, '') AS username,
       coalesce(rc.name, '') AS reporter_name, coalesce(ra.username, '') AS reporter_username,
       ARRAY(SELECT l.clip_id FROM report_clips l WHERE l.report_id = r.id ORDER BY l.clip_id)::bigint[] AS clip_ids
FROM reports r
LEFT JOIN characters c ON c.id = r.character_id
LEFT JOIN accounts a ON a.id = r.account_id
LEFT JOIN characters rc ON rc.id = r.reporter_id
LEFT JOIN accounts ra ON ra.id = r.reporter_account_id
WHERE r.id = ANY(@ids::bigint[]) ORDER BY r.id DESC;

-- name: RelatedReports :many
-- The other open reports about the same account that share a clip with one.
SELECT DISTINCT other.id FROM reports r
JOIN report_clips own ON own.report_id = r.id
JOIN report_clips shared ON shared.clip_id = own.clip_id
JOIN reports other ON other.id = shared.report_id
WHERE r.id = $1 AND other.id <> r.id AND other.account_id = r.account_id AND other.closed_at IS NULL;

-- name: ClaimReport :exec
UPDATE reports SET claimed_by = @claimed_by WHERE id = @id;

-- name: CloseReports :many
-- Returns the characters that made them.
WITH closed AS (
    UPDATE reports SET closed_at = now(), closed_by = @closed_by, outcome = @outcome, claimed_by = ''
    WHERE id = ANY(@ids::bigint[]) RETURNING reporter_id
)
SELECT DISTINCT reporter_id::bigint FROM closed WHERE reporter_id IS NOT NULL;

-- name: ListTracesOfAccount :one
-- The names that an account's characters have now and have in clips, and the clips that it is in.
WITH traces AS (
    SELECT p.clip_id, p.name FROM clip_players p WHERE p.account_id = @account_id::bigint
    UNION SELECT l.clip_id, l.speaker FROM clip_lines l WHERE l.account_id = @account_id::bigint
    UNION SELECT NULL, c.name FROM characters c WHERE c.account_id = @account_id::bigint
    UNION SELECT rc.clip_id, NULL FROM reports r JOIN report_clips rc ON rc.report_id = r.id
          WHERE r.account_id = @account_id::bigint OR r.reporter_account_id = @account_id::bigint
)
SELECT ARRAY(SELECT DISTINCT t.name FROM traces t WHERE t.name <> '')::text[] AS names,
       ARRAY(SELECT DISTINCT t.clip_id FROM traces t WHERE t.clip_id IS NOT NULL)::bigint[] AS clip_ids;

-- name: EraseFromReports :exec
-- Takes an account's words out of its own reports, and its names out of those about it or its clips.
UPDATE reports r
SET text = CASE WHEN r.reporter_account_id = @account_id::bigint THEN '' ELSE regexp_replace(r.text, @pattern::text, '[deleted]', 'gi') END
WHERE r.id = ANY(ARRAY(
    SELECT o.id FROM reports o WHERE o.account_id = @account_id::bigint OR o.reporter_account_id = @account_id::bigint
    UNION SELECT rc.report_id FROM report_clips rc WHERE rc.clip_id = ANY(@clip_ids::bigint[])));
