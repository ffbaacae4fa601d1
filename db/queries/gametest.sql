-- name: InsertTestCharacter :exec
-- Nobody can log in to its account.
WITH account AS (
    INSERT INTO accounts (id, username, username_key, password_hash, role)
    VALUES (@account_id::bigint, 'account' || @account_id::bigint, 'account' || @account_id::bigint, '', @role)
    ON CONFLICT DO NOTHING
)
INSERT INTO characters (id, account_id, name, name_key, level, fence, played_at)
VALUES (@id, @account_id::bigint, @name, @name_key, @level, @fence, now());
