-- Fills a world with seed.size listings and as many letters, each with something in its vault.
-- Character 1 has a third of the letters, the oldest, and character 2 has sixty.
SELECT setseed(0.5);
CREATE TEMPORARY TABLE size AS SELECT current_setting('seed.size')::bigint AS size, current_setting('seed.size')::bigint / 50 AS people;

INSERT INTO accounts (id, username, username_key, password_hash) SELECT n, 'user' || n, 'user' || n, '' FROM size, generate_series(10, 10 + people) n;
INSERT INTO characters (id, account_id, name, name_key) SELECT n, n, 'user' || n, 'user' || n FROM size, generate_series(10, 10 + people) n;
INSERT INTO sanctions (kind, account_id, reason, issued_by) SELECT 'ban', n, 'spam', 'staff' FROM size, generate_series(10, 10 + people, 50) n;

-- Items follow Zipf's law, from item1 with a ninth of the listings to item499. One listing in
-- twenty is of a unique item, and character 1 has a hundred.
INSERT INTO market_listings (world, seller_id, account_id, item, unique_id, count, price, fee, expires_at)
SELECT 'main', who, who, 'item' || floor(exp(random() * ln(500))), CASE WHEN n % 20 = 0 THEN n END, 1, floor(exp(random() * 9)), 0, now() + interval '2 days'
FROM (SELECT n, CASE WHEN n % (size / 100) = 1 THEN 1 ELSE 10 + n * 7919 % people END AS who FROM size, generate_series(1, size) n) s;

INSERT INTO unique_items (id, item, properties, vault)
SELECT unique_id, item, '{"damage": 3}', 'market.listing:' || id FROM market_listings WHERE unique_id IS NOT NULL;

INSERT INTO market_prices
SELECT 'main', 'item' || n, current_date - days, 10, 100, 5, 15 FROM size, generate_series(1, 499) n, generate_series(0, 29 + size::integer / 3000) days;

INSERT INTO mail_letters (kind, recipient_id, sender_name, subject, text, has_goods, read)
SELECT 'game', CASE WHEN n <= size / 3 THEN 1 WHEN n % (size / 90) = 0 THEN 2 ELSE 10 + n * 7919 % people END,
       'Market', 'Sold: 1 Thing', 'It sold for 10 gold, and the fee was 0.', true, n % 2 = 0
FROM size, generate_series(1, size) n;

INSERT INTO vault_holdings SELECT 'mail.letter:' || id, 'gold', 10 FROM mail_letters;
