-- name: PrepareCopy :one
-- Makes text mean the same on any server, and lifts limits on time.
SELECT current_schema()::text AS schema
WHERE set_config('DateStyle', 'ISO', true) || set_config('IntervalStyle', 'postgres', true)
   || set_config('extra_float_digits', '3', true) || set_config('statement_timeout', '0', true) <> '';

-- name: UseSchema :exec
SELECT set_config('search_path', quote_ident(@schema::text), true);

-- name: ListTables :many
-- The tables of a schema, with the columns that can be written and the tables
-- that they refer to.
SELECT t.relname::text AS name,
       ARRAY(SELECT a.attname::text FROM pg_catalog.pg_attribute a
             WHERE a.attrelid = t.oid AND a.attnum > 0 AND NOT a.attisdropped AND a.attgenerated = ''
             ORDER BY a.attnum)::text[] AS columns,
       ARRAY(SELECT parent.relname::text FROM pg_catalog.pg_constraint k
             JOIN pg_catalog.pg_class parent ON parent.oid = k.confrelid
             WHERE k.conrelid = t.oid)::text[] AS parents
FROM pg_catalog.pg_class t
JOIN pg_catalog.pg_namespace n ON n.oid = t.relnamespace
WHERE n.nspname = @schema::text AND t.relkind = 'r' AND t.relname <> 'goose_db_version'
ORDER BY t.relname;

-- name: ListSequences :many
SELECT sequencename::text AS name, coalesce(last_value + increment_by, start_value)::bigint AS next
FROM pg_catalog.pg_sequences
WHERE schemaname = @schema::text AND sequencename <> 'goose_db_version_id_seq'
ORDER BY sequencename;

-- name: DescribeRestoreTarget :one
SELECT (SELECT count(*) FROM accounts) AS accounts,
       (EXISTS (SELECT FROM live_nodes) OR EXISTS (SELECT FROM processes WHERE expires_at > now()))::boolean AS in_use;

-- name: ForgetNodes :exec
-- Forgets what ran when a backup was made, which frees its characters and zones.
WITH forgotten AS (DELETE FROM processes)
DELETE FROM nodes;
