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
