-- A small game with a row in every table that is backed up, from which -update records a backup.
-- Account 1, the admin "veteran", exists already. Its character 1, Zoë, has been played on a real
-- server, which wrote her state, choices, readings, scores and unique item 1, the zone's state and the jobs.
-- What a test reads must not expire, so it lasts until 2100.
UPDATE characters SET state = jsonb_set(state::jsonb, '{abilities.cooldowns,ward}', '4102444800000', false)::json;

INSERT INTO worlds VALUES ('second');
INSERT INTO accounts (username, username_key, email, password_hash) VALUES ('さくら', 'さくら', 'sakura@example.com', '');
INSERT INTO characters (account_id, world, name, name_key, look, placed, x, y, z, yaw, health, level, experience, state, fence, address, played_at, deleted_at) VALUES
    (2, 'main', 'さくら', 'さくら', 7, true, 25.300000000000004, 3.5, 25, 1.25, 80, 3, 9007199254740993, '{"sample": {"note": "a\u0000b"}}', 4, '2001:db8::1', now(), NULL),
    (2, 'second', 'Gone', 'gone', 0, false, 0, 0, 0, 0, 100, 1, 0, '{}', 0, NULL, NULL, '2100-01-01'),
    (2, 'main', 'Pip', 'pip', 0, false, 0, 0, 0, 0, 100, 1, 0, '{}', 0, NULL, NULL, NULL);
INSERT INTO retired_names VALUES ('boor', 'boor', 2);
INSERT INTO ignores VALUES (1, 9, 'Pest', 'pest', NULL);
INSERT INTO chat_erasures VALUES (9, 1);
INSERT INTO character_messages (character_id, kind, payload, expires_at) VALUES
    (4, 'guild.personal', '{"Text": "Zoë invites you to the guild Foxes.", "From": 1}', '2100-01-01');

INSERT INTO transfers (key, reason) VALUES ('loot', 'loot'), ('trade', 'trade'), ('post', 'mail.send'), ('bank', 'guild.deposit'), ('stall', 'market.sell');
INSERT INTO unique_items (item, properties, vault) VALUES ('iron_sword', '{"damage": 3, "maker": "さくら"}', 'mail.letter:1');
INSERT INTO ledger (transfer_id, character_id, vault, other_id, other_vault, item, unique_id, change, balance)
SELECT (SELECT id FROM transfers WHERE key = e.key), who, vault, other, other_vault, item, unique_id, change, balance FROM (VALUES
    ('loot', 2, NULL, NULL, NULL, 'gold', NULL, 50, 50),
    ('loot', 2, NULL, NULL, NULL, 'mana_draught', NULL, 3, 3),
    ('loot', 2, NULL, NULL, NULL, 'iron_sword', 2, 1, 1),
    ('trade', 2, NULL, 1, NULL, 'gold', NULL, -20, 30),
    ('trade', 1, NULL, 2, NULL, 'gold', NULL, 20, 20),
    ('post', 2, NULL, NULL, 'mail.letter:1', 'gold', NULL, -5, 25),
    ('post', NULL, 'mail.letter:1', 2, NULL, 'gold', NULL, 5, 5),
    ('post', 2, NULL, NULL, 'mail.letter:1', 'iron_sword', 2, -1, 0),
    ('post', NULL, 'mail.letter:1', 2, NULL, 'iron_sword', 2, 1, 1),
    ('bank', 2, NULL, NULL, 'guild.bank:1', 'gold', NULL, -12, 13),
    ('bank', NULL, 'guild.bank:1', 2, NULL, 'gold', NULL, 12, 12),
    ('bank', 2, NULL, NULL, 'guild.bank:9', 'gold', NULL, -1, 12),
    ('bank', NULL, 'guild.bank:9', 2, NULL, 'gold', NULL, 1, 1),
    ('stall', 2, NULL, NULL, 'market.listing:1', 'mana_draught', NULL, -3, 0),
    ('stall', NULL, 'market.listing:1', 2, NULL, 'mana_draught', NULL, 3, 3)
) e (key, who, vault, other, other_vault, item, unique_id, change, balance);
INSERT INTO holdings VALUES (1, 'gold', 20), (2, 'gold', 12);
INSERT INTO vault_holdings VALUES
    ('mail.letter:1', 'gold', 5), ('guild.bank:1', 'gold', 12), ('guild.bank:9', 'gold', 1), ('market.listing:1', 'mana_draught', 3);
INSERT INTO plugin_vaults SELECT DISTINCT vault FROM vault_holdings;
INSERT INTO plugin_operations (key, character_id, attempt, result) VALUES ('mail.send 2 sample', 2, 'post', '');
INSERT INTO operation_requests (id, name, character_id, key, arguments) VALUES ('sample', 'mail.delete', 2, '', '9');

INSERT INTO party_parties (loot) VALUES ('turns');
INSERT INTO party_members VALUES (1, 1, 1), (2, 1, 2);
INSERT INTO party_invitations VALUES (4, 1, '', now());
INSERT INTO friends_links VALUES (1, 2, NULL), (2, 1, NULL), (4, 1, '2100-01-01');

INSERT INTO guild_guilds (world, name, name_key, name_shape, motd, motd_author) VALUES ('main', 'Foxes', 'foxes', 'foxes', 'Meet at the crypt.', 1);
INSERT INTO guild_retired_names VALUES ('boors', 'boors');
INSERT INTO guild_ranks VALUES (1, 0, 'Leader', '{invite,kick,promote,motd}', 0, 0), (1, 1, 'Officer', '{invite,motd}', 100, 10);
INSERT INTO guild_members (character_id, guild_id, rank) VALUES (1, 1, 0), (2, 1, 1);
INSERT INTO guild_invitations (guild_id, character_id, inviter_id, expires_at) VALUES (1, 4, 1, '2100-01-01');
INSERT INTO guild_withdrawals VALUES (1, 2, current_date, 0, 1);
INSERT INTO guild_log (guild_id, kind, actor_id, detail, count, unique_id) VALUES (1, 'founded', 1, '', 0, 0), (1, 'deposited', 2, 'gold', 12, 0);
INSERT INTO guild_remains VALUES (9, 4);
ALTER TABLE guild_guilds ALTER id RESTART WITH 10;

INSERT INTO mail_broadcasts (world, subject, text, items, reached_id, last_id, delivered) VALUES ('', 'Sorry', 'For the outage.', '{"cap": 1}', 1, 1, 1);
INSERT INTO mail_letters (kind, recipient_id, sender_id, sender_account_id, sender_name, subject, text, price, has_goods, broadcast_id, expires_at) VALUES
    ('player', 1, 2, 2, 'さくら', 'Your sword', E'As agreed.\nKeep the change.', 8, true, NULL, '2100-01-01'),
    ('staff', 1, NULL, NULL, 'Staff', '', '', 0, false, 1, '2100-01-01');

INSERT INTO market_listings (world, seller_id, account_id, item, count, price, fee, expires_at) VALUES ('main', 2, 2, 'mana_draught', 3, 4, 1, '2100-01-01');
INSERT INTO market_prices VALUES ('main', 'mana_draught', current_date, 5, 22, 4, 5);

INSERT INTO reports (created_at, source, filed_by, reporter_id, reporter_account_id, character_id, account_id, text) VALUES
    ('2030-03-17 17:46:44.123Z', 'player', '', 1, 1, 2, 2, 'Walks through walls.');
-- The data and texts are internal/moderation/clip/testdata/version1.*.
INSERT INTO clips (key, data, texts, size) VALUES ('sample', decode('
    574159434c4950011f8b08000000000004ff7c52ed6e9b4010fcdfc7d8df73d67270a9e11dfa0415aace6665d35cee2cbcb19222debd5ac847dba8113f600776
    6698b9997e952cd4d16d4c299e84b0023f727c30f4db98d2612ae59e4063be6acc47a1ae025d354e4a5dd532f37a55be0625c9273d53d73033e8501ef370a5ee
    bb6b18aef6bb808661f71ea4e562af3cc2cec678d4321930d3fd9807eae892e2b34c04daac30e852ae629f302a66309c0f8cd69e3c339c814d00c3df35a8e0f7
    06b6016e055d1d1adcf5a05b4c8f2bcdfcc24c678949cf049a240e633ebd6b186565e4fbafbb6053bff40bde2c4ad6519fdf2cfa3f2dbaba6d5b306a8ba2da33
    f87fdafab7726038def9807fc42e53f929471d9375b46552bf0bf64b0f929b6435f733452bc7a45fe38c87316d66d7a8d712354e2751b26c559e94bac67eeec3
    ea101fb693f1c96678dddcaa7fe97090b806fb71d155209527a58e977ef9f23b0000ffffbf9a39bf87020000', 'hex'),
    ARRAY['', 'party-7', 'Zoë''s wolf', 'Arrow', '噛みつき', '12'], 500);
INSERT INTO report_clips VALUES (1, 1);
INSERT INTO clip_players VALUES (1, 0, 2, 2, 'さくら');
INSERT INTO clip_lines (clip_id, report_id, at, channel, account_id, character_id, speaker, text) VALUES
    (1, 1, '2030-03-17 17:46:42.123Z', 'whisper', 2, 2, 'さくら', 'Tell nobody.');
INSERT INTO map_pictures (hash, png) SELECT sha256(png), png FROM decode('
    89504e470d0a1a0a0000000d4948445200000001000000010802000000907753de0000000c49444154789c637068700000020401015dfe04950000000049454e
    44ae426082', 'hex') png;
INSERT INTO clip_pictures VALUES (1, 0, 1);

INSERT INTO news (title, text, published_at) VALUES ('Harvest', 'The boars are *back*.', now());
INSERT INTO invitations (code, note, uses, created_by) VALUES ('SAMPLE', 'For testers', 5, 'veteran');
INSERT INTO linked_logins (account_id, provider, subject, name) VALUES (2, 'steam', '76561197960287930', 'sakura');
INSERT INTO browser_codes VALUES ('\x06', NULL, 'discord', '1234', 'sakura', now());
INSERT INTO email_verifications VALUES ('\x07', 2, 'sakura@example.com', now());
INSERT INTO reset_mails (account_id, attempts, due_at) VALUES (2, 1, NULL);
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
UPDATE site_settings SET chat_retention_days = 90, clip_retention_days = 36500;

INSERT INTO crashes (node, message, stack) VALUES ('serve', 'panic: sample', E'goroutine 1\n\tmain.go:1');
INSERT INTO figures VALUES (now(), 2, 0.5, 10, 100, 200) ON CONFLICT DO NOTHING;
INSERT INTO recent_figures SELECT * FROM figures ON CONFLICT DO NOTHING;
INSERT INTO uptime VALUES ('main', current_date, 60, now(), now()) ON CONFLICT DO NOTHING;
