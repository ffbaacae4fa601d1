-- name: DescribeConnection :one
SELECT pg_backend_pid()::bigint AS backend,
       current_setting('server_version_num')::integer AS version,
       current_setting('server_encoding')::text AS encoding;

-- name: LimitIdleTransactions :exec
SELECT set_config('idle_in_transaction_session_timeout', (@milliseconds::bigint)::text, @this_transaction::boolean);

-- name: LockSchema :exec
-- Held by a transaction and not a session, so that it works through a pooler.
SELECT pg_advisory_xact_lock(hashtextextended('waystone schema', 0));

-- name: Notify :exec
-- Sends the payloads in order, and all of them or none.
SELECT pg_notify(@channel::text, payload) FROM unnest(@payloads::text[]) AS payload;

-- name: DisableJIT :exec
-- A search that the planner overrates would spend 100 ms compiling to run for one.
SELECT set_config('jit', 'off', false);

-- name: ListLockHolders :many
-- The sessions that hold locks on this schema's tables, in a transaction of at least
-- the given age. The age of another role's transaction may be hidden.
SELECT l.pid::integer AS pid,
       concat_ws(', ', a.usename, nullif(a.application_name, ''), 'open for ' || date_trunc('second', now() - a.xact_start))::text AS client,
       string_agg(DISTINCT t.relname, ', ')::text AS tables
FROM pg_catalog.pg_locks l
JOIN pg_catalog.pg_stat_activity a ON a.pid = l.pid AND a.datid = l.database AND a.datname = current_database()
JOIN pg_catalog.pg_class t ON t.oid = l.relation AND t.relkind = 'r'
JOIN pg_catalog.pg_namespace n ON n.oid = t.relnamespace AND n.nspname = current_schema()
WHERE l.granted AND coalesce(a.xact_start, '-infinity') <= now() - make_interval(secs => @seconds::float8)
GROUP BY l.pid, a.usename, a.application_name, a.xact_start
ORDER BY a.xact_start
LIMIT 10;

-- name: ListReferences :many
-- The foreign keys that would stop or follow a deletion, with names written as SQL.
SELECT k.conrelid::regclass::text AS child, k.confrelid::regclass::text AS parent, (k.confdeltype = 'c')::boolean AS cascades,
       ARRAY(SELECT quote_ident(a.attname) FROM unnest(k.conkey) WITH ORDINALITY AS c (number, place)
             JOIN pg_catalog.pg_attribute a ON a.attrelid = k.conrelid AND a.attnum = c.number ORDER BY c.place)::text[] AS columns,
       ARRAY(SELECT quote_ident(a.attname) FROM unnest(k.confkey) WITH ORDINALITY AS c (number, place)
             JOIN pg_catalog.pg_attribute a ON a.attrelid = k.confrelid AND a.attnum = c.number ORDER BY c.place)::text[] AS parent_columns,
       ARRAY(SELECT quote_ident(a.attname) FROM pg_catalog.pg_attribute a
             WHERE a.attrelid = k.conrelid AND a.attnum = ANY (k.conkey) AND NOT a.attnotnull)::text[] AS nullable
FROM pg_catalog.pg_constraint k
WHERE k.contype = 'f' AND k.conparentid = 0 AND k.confdeltype IN ('a', 'c')
ORDER BY k.oid;
