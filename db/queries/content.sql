-- name: NoteOwnContent :exec
UPDATE site_settings SET own_content = true WHERE NOT own_content;

-- name: HasCharactersOfOwnContent :one
-- The zones give away a database whose servers did not yet note their content.
SELECT EXISTS (
    SELECT FROM characters
    WHERE (SELECT own_content FROM site_settings) OR (zone <> '' AND zone <> ALL (@sample_zones::text[]))
);
