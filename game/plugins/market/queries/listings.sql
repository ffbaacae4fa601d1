-- name: CountListings :one
SELECT count(*) FROM market_listings WHERE seller_id = @seller_id::bigint;

-- name: InsertListing :one
INSERT INTO market_listings (world, seller_id, account_id, item, unique_id, count, price, fee, expires_at)
VALUES (@world, @seller_id::bigint, @account_id, @item, nullif(@unique_id::bigint, 0), @count, @price, @fee, now() + make_interval(secs => @seconds::float8))
RETURNING id;

-- name: EndListing :one
-- Whoever comes second waits, and then finds nothing.
DELETE FROM market_listings WHERE id = @id RETURNING *;

-- name: IsBanned :one
SELECT EXISTS (SELECT FROM banned_accounts WHERE account_id = @account_id);

-- name: ListOwnIDs :many
SELECT id FROM market_listings WHERE seller_id = @seller_id::bigint ORDER BY id DESC;

-- name: ListAccountIDs :many
SELECT l.id FROM market_listings l JOIN characters c ON c.id = l.seller_id WHERE c.account_id = @account_id ORDER BY l.id DESC;

-- name: ListEnded :many
SELECT id FROM market_listings WHERE (expires_at <= @now::timestamptz OR seller_id IS NULL) AND id <> ALL (@failed::bigint[]) LIMIT @size;

-- name: GetListings :many
-- In the order asked. The subqueries keep to the primary keys however small the tables are.
SELECT l.id, coalesce(l.seller_id, 0)::bigint AS seller_id, l.item, l.unique_id, l.count, l.price, l.expires_at,
       coalesce((SELECT c.name FROM characters c WHERE c.id = l.seller_id), '')::text AS seller,
       (SELECT u.properties FROM unique_items u WHERE u.id = l.unique_id)::jsonb AS properties
FROM market_listings l WHERE l.id = ANY (@ids::bigint[]) ORDER BY array_position(@ids::bigint[], l.id);

-- name: FirstWorld :one
SELECT coalesce(min(world), '')::text FROM market_listings;

-- name: RecordSale :exec
INSERT INTO market_prices AS p (world, item, day, count, gold, low, high)
VALUES (@world, @item, (now() AT TIME ZONE 'UTC')::date, @count, @gold, @price, @price)
ON CONFLICT (world, item, day) DO UPDATE
SET count = p.count + excluded.count, gold = p.gold + excluded.gold, low = least(p.low, excluded.low), high = greatest(p.high, excluded.high);

-- name: ListPrices :many
SELECT to_char(day, 'YYYY-MM-DD')::text AS day, count, gold, low, high FROM market_prices p
WHERE world = @world AND item = @item ORDER BY p.day DESC LIMIT @days;
