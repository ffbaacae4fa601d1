-- name: ListPluginMigrations :many
SELECT plugin, version, sql FROM plugin_migrations ORDER BY id;

-- name: RecordPluginMigration :exec
INSERT INTO plugin_migrations (plugin, version, sql, relations) VALUES (@plugin, @version, @sql, @relations::text[]);

-- name: ListPluginRelations :many
SELECT DISTINCT unnest(relations)::text AS name FROM plugin_migrations;

-- name: ListRelations :many
-- The tables, views and sequences of every schema, but for those of extensions.
SELECT c.relname::text AS name, n.nspname::text AS schema, (n.nspname = current_schema())::boolean AS here
FROM pg_catalog.pg_class c
JOIN pg_catalog.pg_namespace n ON n.oid = c.relnamespace
WHERE c.relkind IN ('r', 'p', 'v', 'm', 'S') AND c.relpersistence <> 't' AND n.nspname NOT IN ('pg_catalog', 'information_schema')
  AND NOT EXISTS (SELECT FROM pg_catalog.pg_depend d WHERE d.classid = 'pg_class'::regclass AND d.objid = c.oid AND d.deptype = 'e');
