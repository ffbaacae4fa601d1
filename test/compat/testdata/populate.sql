-- A small game with a row in every table that is backed up, from which -update records a backup.
-- Account 1, the admin "veteran", exists already.
INSERT INTO worlds VALUES ('second');
INSERT INTO accounts (username, username_key, email, password_hash) VALUES ('さくら', 'さくら', 'sakura@example.com', '');
INSERT INTO characters (account_id, world, name, name_key, look, placed, x, y, z, yaw, health, level, experience, state, fence, address, played_at, deleted_at) VALUES
    (1, 'main', 'Zoë', 'zoë', 7, true, 256.30000000000004, 3.5, 250, 1.25, 80, 3, 9007199254740993, '{"sample": {"note": "a\u0000b"}}', 4, '2001:db8::1', now(), NULL),
    (2, 'main', 'さくら', 'さくら', 0, false, 0, 0, 0, 0, 100, 1, 0, '{}', 0, NULL, NULL, NULL),
    (2, 'second', 'Gone', 'gone', 0, false, 0, 0, 0, 0, 100, 1, 0, '{}', 0, NULL, NULL, '2100-01-01');
INSERT INTO zone_states (world, zone, state) VALUES ('main', 'island', '{"sample": 1}');

INSERT INTO transfers (key, reason) VALUES ('first', 'loot'), ('second', 'trade');
INSERT INTO ledger (transfer_id, character_id, other_id, item, change, balance) VALUES
    (1, 1, NULL, 'gold', 50, 50), (2, 1, 2, 'gold', -20, 30), (2, 2, 1, 'gold', 20, 20);
INSERT INTO holdings VALUES (1, 'gold', 30), (2, 'gold', 20);

INSERT INTO transfers (key, reason) VALUES ('third', 'mail.send');
INSERT INTO plugin_vaults VALUES ('mail.letter:1');
INSERT INTO vault_holdings VALUES ('mail.letter:1', 'gold', 5);
INSERT INTO unique_items (item, properties, vault) VALUES ('iron_sword', '{"damage": 3, "maker": "Zoë"}', 'mail.letter:1');
INSERT INTO ledger (transfer_id, vault, item, unique_id, change, balance) VALUES
    (3, 'mail.letter:1', 'gold', NULL, 5, 5), (3, 'mail.letter:1', 'iron_sword', 1, 1, 1);
INSERT INTO plugin_operations (key, character_id, attempt, result) VALUES ('mail.send 1 sample', 1, 'third', '1');
INSERT INTO operation_requests (id, name, character_id, key, arguments) VALUES ('sample', 'mail.send', 1, '', '{}');

INSERT INTO authenticators VALUES (2, 'JBSWY3DPEHPK3PXP', true, 1);
INSERT INTO recovery_codes VALUES (2, '\x01');
INSERT INTO sessions (account_id, port, token_hash, address, user_agent, expires_at) VALUES (2, 'portal', '\x02', '192.0.2.1', 'Godot', now());
INSERT INTO cookies VALUES ('sample', '\x03', now());
INSERT INTO logins (account_id, address, port, ok) VALUES (2, '192.0.2.1', 'portal', true);
INSERT INTO password_resets VALUES ('\x04', 2, now());
INSERT INTO throttles VALUES ('sample', 1, now());
INSERT INTO setup_links VALUES ('\x05', now());
INSERT INTO spent_tokens VALUES ('sample', now());

INSERT INTO chat_log (at, world, zone, channel, account_id, character_id, speaker, text) VALUES (now(), 'main', 'island', 'local', 2, 2, 'さくら', 'こんにちは \N <b>');
INSERT INTO sanctions (kind, account_id, addresses, reason, issued_by, ends_at) VALUES
    ('mute', 2, NULL, 'spam', 'veteran', '2100-01-01'), ('ban', NULL, '198.51.100.0/24', 'bots', 'veteran', NULL);
INSERT INTO notes (account_id, author, text) VALUES (2, 'veteran', E'two\nlines');
INSERT INTO server_commands (kind, arguments, status, result, finished_at) VALUES ('broadcast', '{"text": "hello"}', 'done', 'Sent.', now());
INSERT INTO command_deliveries (command_id, node_id, answered) VALUES (1, 1, true);
INSERT INTO audit_log (actor, action, target, account_id, detail) VALUES ('veteran', 'mute', 'さくら', 2, 'spam');
UPDATE site_settings SET chat_retention_days = 90;

INSERT INTO crashes (node, message, stack) VALUES ('serve', 'panic: sample', E'goroutine 1\n\tmain.go:1');
INSERT INTO figures VALUES (now(), 2, 0.5, 10, 100, 200);
INSERT INTO uptime VALUES ('main', current_date, 60, now(), now());
