-- name: PrepareCopy :one
-- Makes text mean the same on any server, and lifts limits on time. A policy that
-- would hide rows becomes an error.
SELECT current_schema()::text AS schema
WHERE set_config('DateStyle', 'ISO', true) || set_config('IntervalStyle', 'postgres', true)
   || set_config('extra_float_digits', '3', true) || set_config('statement_timeout', '0', true)
   || set_config('row_security', 'off', true) <> '';

-- name: GetSearchPath :one
-- The schemas on the path, and those among them that have extensions, written as SQL.
SELECT current_setting('search_path')::text AS path,
       ARRAY(SELECT e.extnamespace::regnamespace::text FROM pg_catalog.pg_extension e JOIN pg_catalog.pg_namespace n ON n.oid = e.extnamespace
             WHERE n.nspname = ANY (current_schemas(false)))::text[] AS with_extensions;

-- name: SetSearchPath :exec
SELECT set_config('search_path', @path::text, true);

-- name: ListTables :many
-- The tables of a schema, with the columns that can be written, and those columns'
-- types where they are the schema's own.
SELECT t.relname::text AS name,
       ARRAY(SELECT a.attname::text FROM pg_catalog.pg_attribute a
             WHERE a.attrelid = t.oid AND a.attnum > 0 AND NOT a.attisdropped AND a.attgenerated = ''
             ORDER BY a.attnum)::text[] AS columns,
       ARRAY(SELECT CASE WHEN y.typnamespace = n.oid THEN format_type(a.atttypid, a.atttypmod) ELSE '' END
             FROM pg_catalog.pg_attribute a JOIN pg_catalog.pg_type y ON y.oid = a.atttypid
             WHERE a.attrelid = t.oid AND a.attnum > 0 AND NOT a.attisdropped AND a.attgenerated = ''
             ORDER BY a.attnum)::text[] AS types,
       EXISTS (SELECT FROM pg_catalog.pg_depend d
               WHERE d.classid = 'pg_class'::regclass AND d.objid = t.oid AND d.deptype = 'e') AS of_extension
FROM pg_catalog.pg_class t
JOIN pg_catalog.pg_namespace n ON n.oid = t.relnamespace
WHERE n.nspname = @schema::text AND t.relkind = 'r' AND t.relname <> 'goose_db_version'
ORDER BY t.relname;

-- name: ListTablesElsewhere :many
-- The user's tables in other schemas, but for those of extensions.
SELECT (n.nspname || '.' || t.relname)::text AS name
FROM pg_catalog.pg_class t
JOIN pg_catalog.pg_namespace n ON n.oid = t.relnamespace
WHERE n.nspname NOT IN (@schema::text, 'pg_catalog', 'information_schema')
  AND t.relkind = 'r' AND t.relpersistence <> 't' AND pg_get_userbyid(t.relowner) = current_user
  AND NOT EXISTS (SELECT FROM pg_catalog.pg_depend d WHERE d.classid = 'pg_class'::regclass AND d.objid = t.oid AND d.deptype = 'e')
ORDER BY 1;

-- name: ListSequences :many
-- The sequences of a schema, but for those of extensions.
SELECT sequencename::text AS name, coalesce(last_value + increment_by, start_value)::bigint AS next
FROM pg_catalog.pg_sequences
WHERE schemaname = @schema::text AND sequencename <> 'goose_db_version_id_seq'
  AND NOT EXISTS (SELECT FROM pg_catalog.pg_depend d
                  WHERE d.classid = 'pg_class'::regclass AND d.deptype = 'e'
                    AND d.objid = to_regclass(quote_ident(schemaname) || '.' || quote_ident(sequencename)))
ORDER BY sequencename;

-- name: ListForeignKeysInto :many
-- The foreign keys that lead to the given tables, written as SQL.
SELECT k.conrelid::regclass::text AS table_name, quote_ident(k.conname)::text AS name, pg_get_constraintdef(k.oid)::text AS definition,
       (k.conrelid = ANY ((@tables::text[])::regclass[]))::boolean AS among
FROM pg_catalog.pg_constraint k
WHERE k.contype = 'f' AND k.conparentid = 0
  AND k.confrelid = ANY ((@tables::text[])::regclass[]);

-- name: DescribeRestoreTarget :one
SELECT (SELECT count(*) FROM accounts) AS accounts,
       (EXISTS (SELECT FROM live_nodes) OR EXISTS (SELECT FROM processes WHERE expires_at > now()))::boolean AS in_use;

-- name: ForgetNodes :exec
-- Forgets what ran when a backup was made, which frees its characters and zones.
WITH forgotten AS (DELETE FROM processes),
     freed AS (UPDATE characters SET node_id = NULL WHERE node_id IS NOT NULL)
DELETE FROM nodes;
