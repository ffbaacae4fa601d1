-- Fills an empty database with seed.accounts accounts. Each has a character, two
-- logins and a movement of gold, and there are five chat lines and five audit
-- entries for each. One account in twenty has been sanctioned.
SELECT setseed(0.5);

-- Letters that are their own look-alike key, so that a name can be its key.
CREATE FUNCTION pg_temp.name(n bigint) RETURNS text LANGUAGE sql IMMUTABLE
RETURN 'user' || translate(n::text, '0123456789', 'abcdefghkp');

-- Words follow Zipf's law: w1 is in about a quarter of the lines, and w1000 in
-- one of 2,300.
CREATE FUNCTION pg_temp.word() RETURNS text LANGUAGE sql VOLATILE
RETURN 'w' || floor(exp(random() * 13.8))::integer::text;

CREATE TEMPORARY TABLE size AS SELECT current_setting('seed.accounts')::bigint AS accounts;

-- Building an index whole is many times faster than row by row.
CREATE TEMPORARY TABLE put_off AS
SELECT indexname, indexdef FROM pg_indexes WHERE indexname IN ('chat_log_search', 'audit_log_search');
DROP INDEX chat_log_search, audit_log_search;

INSERT INTO accounts (username, username_key, email, password_hash)
SELECT pg_temp.name(n), pg_temp.name(n), pg_temp.name(n) || '@example.com', '' FROM size, generate_series(1, accounts) n;

INSERT INTO characters (account_id, name, name_key, level, experience)
SELECT n, pg_temp.name(n), pg_temp.name(n), 1 + n % 60, n * 7919 % 100000 FROM size, generate_series(1, accounts) n;

-- Strength is spread wide, and most characters tie in health.
INSERT INTO character_scores
SELECT n, stat, 'main', CASE stat WHEN 'strength' THEN n * 7919 % 500 ELSE 100 + n % 3 END
FROM size, generate_series(1, accounts) n, unnest(ARRAY['health', 'strength']) stat;

INSERT INTO logins (account_id, address, port, ok)
SELECT 1 + n % accounts, '10.0.0.0'::inet + n % accounts / 3, 'portal', n % 10 > 0 FROM size, generate_series(1, 2 * accounts) n;

INSERT INTO holdings SELECT n, 'gold', 10 FROM size, generate_series(1, accounts) n;
INSERT INTO transfers (key, reason) SELECT n, 'loot' FROM size, generate_series(1, accounts) n;
INSERT INTO ledger (transfer_id, character_id, item, change, balance) SELECT n, n, 'gold', 10, 10 FROM size, generate_series(1, accounts) n;

INSERT INTO sanctions (kind, account_id, reason, issued_by, ends_at)
SELECT (ARRAY['mute', 'ban'])[1 + n / 20 % 2], n, 'spam', 'staff', CASE WHEN n % 200 > 0 THEN now() - interval '1 day' END
FROM size, generate_series(20, accounts, 20) n;

INSERT INTO notes (account_id, author, text) SELECT n, 'staff', 'warned' FROM size, generate_series(20, accounts, 20) n;

-- Both logs cover the last twenty days. Account 20 has one row in a hundred.
CREATE TEMPORARY VIEW events AS
SELECT n, now() - interval '20 days' * (1 - n::float8 / (5 * accounts)) AS at,
       CASE WHEN n % 100 = 0 THEN 20 ELSE 1 + n * 7919 % accounts END AS who
FROM size, generate_series(1, 5 * accounts) n;

INSERT INTO chat_log (at, world, zone, channel, account_id, character_id, speaker, text)
SELECT at, 'main', 'island', (ARRAY['local', 'local', 'local', 'zone', 'zone', 'world', 'whisper'])[1 + n % 7], who, who, pg_temp.name(who),
       concat_ws(' ', pg_temp.word(), pg_temp.word(), pg_temp.word(), pg_temp.word(), pg_temp.word(), pg_temp.word())
FROM events;

INSERT INTO audit_log (at, actor, address, action, target, account_id, detail)
SELECT at, 'staff' || n % 23, '192.0.2.1', (ARRAY['kick', 'mute', 'ban', 'lift', 'note', 'teleport', 'console'])[1 + n % 7], pg_temp.name(who), who,
       concat_ws(' ', pg_temp.word(), pg_temp.word(), pg_temp.word())
FROM events;

SET LOCAL maintenance_work_mem = '512MB';
DO $$
DECLARE definition text;
BEGIN
    FOR definition IN SELECT indexdef FROM put_off LOOP
        EXECUTE definition;
    END LOOP;
END
$$;
