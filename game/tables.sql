-- What a plugin's SQL may read of Waystone's tables, and refer to, in every release.
-- It may write none of them. This file is for sqlc, which takes it as the first
-- schema: it is never run, and the real tables have more columns.

CREATE TABLE accounts (
    id       bigint PRIMARY KEY,
    -- What the player logs in with. Do not show it to other players.
    username text NOT NULL
);

CREATE TABLE characters (
    id         bigint PRIMARY KEY,
    account_id bigint NOT NULL,
    world      text NOT NULL,
    name       text NOT NULL,
    -- These two are as last saved, which for a character online is seconds ago.
    level      integer NOT NULL,
    played_at  timestamptz,
    created_at timestamptz NOT NULL,
    -- Set while its owner has deleted it, and may still restore it.
    deleted_at timestamptz
);

-- The account account_id ignores the account ignored_id. A pair may have several rows.
CREATE TABLE ignores (
    account_id bigint NOT NULL,
    ignored_id bigint
);

-- A view of the accounts on which a ban is in force. One may have several rows.
CREATE TABLE banned_accounts (
    account_id bigint NOT NULL
);

-- What vaults hold. A vault's name is as in 'mail.letter:' || id.
CREATE TABLE vault_holdings (
    vault text NOT NULL,
    item  text NOT NULL,
    count bigint NOT NULL
);

-- A row is never deleted. The item is destroyed once it has no holder.
CREATE TABLE unique_items (
    id           bigint PRIMARY KEY,
    item         text NOT NULL,
    properties   jsonb NOT NULL,
    character_id bigint,
    vault        text
);
