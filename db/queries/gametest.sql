-- name: InsertTestCharacter :exec
-- Its account has no password until package pagetest gives it one.
WITH account AS (
    INSERT INTO accounts (id, username, username_key, password_hash, role, guest)
    VALUES (@account_id::bigint, @username, @username_key, '', @role, @guest)
    ON CONFLICT DO NOTHING
)
INSERT INTO characters (id, account_id, name, name_key, level, fence, played_at)
VALUES (@id, @account_id::bigint, @name, @name_key, @level, @fence, now());
