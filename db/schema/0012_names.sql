-- +goose Up

-- A key no longer has the dot of a Turkish capital i, or the accent that Greek
-- drops from capitals. Where two names would then share one, the later keeps its
-- old key: see text.Keys.
-- +goose StatementBegin
CREATE FUNCTION loosen_key(name text, key text) RETURNS text LANGUAGE sql IMMUTABLE
RETURN replace(CASE WHEN name ~ '[\u0370-\u03ff\u1f00-\u1fff]' THEN replace(key, U&'\0301', '') ELSE key END, U&'i\0307', 'i');
-- +goose StatementEnd

UPDATE accounts a SET username_key = changed.key
FROM (SELECT DISTINCT ON (key) id, loosen_key(username, username_key) AS key FROM accounts
      WHERE loosen_key(username, username_key) <> username_key ORDER BY key, id) changed
WHERE a.id = changed.id AND NOT EXISTS (SELECT FROM accounts other WHERE other.username_key = changed.key);

UPDATE characters c SET name_key = changed.key
FROM (SELECT DISTINCT ON (key) id, loosen_key(name, name_key) AS key FROM characters
      WHERE loosen_key(name, name_key) <> name_key ORDER BY key, id) changed
WHERE c.id = changed.id AND NOT EXISTS (SELECT FROM characters other WHERE other.name_key = changed.key);

DROP FUNCTION loosen_key;

-- Names that staff took from a character. Only staff can give one out again.
CREATE TABLE retired_names (
    name_key   text COLLATE "C" PRIMARY KEY,
    name_shape text COLLATE "C" NOT NULL,
    -- Who had it. They may not use it within a longer name either.
    account_id bigint REFERENCES accounts ON DELETE SET NULL
);

CREATE INDEX retired_names_by_shape ON retired_names (name_shape);
CREATE INDEX retired_names_by_account ON retired_names (account_id);

-- Whom each account ignores. A row names one character, and covers all of that
-- character's account.
CREATE TABLE ignores (
    account_id   bigint NOT NULL REFERENCES accounts ON DELETE CASCADE,
    character_id bigint NOT NULL,
    name         text NOT NULL,
    name_key     text COLLATE "C" NOT NULL,
    -- Null once that account is deleted, until a character takes the name again.
    ignored_id   bigint REFERENCES accounts ON DELETE SET NULL,
    PRIMARY KEY (account_id, character_id)
);

CREATE INDEX ignores_by_ignored ON ignores (ignored_id);
CREATE INDEX ignores_of_deleted ON ignores (name_key) WHERE ignored_id IS NULL;

-- Each character used to keep a list in its state. PostgreSQL cannot look into
-- JSON that has a NUL anywhere.
WITH lists AS MATERIALIZED (
    SELECT account_id, replace(state::text, '\u0000', '\u0020')::json -> 'chat.ignored' AS list
    FROM characters WHERE state::text LIKE '%"chat.ignored"%'
)
INSERT INTO ignores (account_id, character_id, name, name_key, ignored_id)
SELECT lists.account_id, c.id, c.name, c.name_key, c.account_id
FROM lists
CROSS JOIN json_array_elements(CASE json_typeof(list) WHEN 'array' THEN list END) AS entry
JOIN characters c ON c.id::text = entry ->> 'id' AND c.account_id <> lists.account_id
ON CONFLICT DO NOTHING;

-- Deleted accounts that had more chat than one transaction can erase.
CREATE TABLE chat_erasures (
    account_id bigint PRIMARY KEY,
    -- The lines that remain have ids below this.
    below_id   bigint NOT NULL
);
