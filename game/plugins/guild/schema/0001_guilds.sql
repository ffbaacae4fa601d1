-- Every change to a guild, its members or its bank first locks its row here.
CREATE TABLE guild_guilds (
    id          bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    world       text NOT NULL,
    name        text NOT NULL,
    name_key    text COLLATE "C" NOT NULL,
    name_shape  text COLLATE "C" NOT NULL,
    motd        text NOT NULL DEFAULT '',
    -- The account that wrote it: those who ignore that are not shown it.
    motd_author bigint REFERENCES accounts ON DELETE SET NULL,
    created_at  timestamptz NOT NULL DEFAULT now(),
    UNIQUE (name_key, world),
    UNIQUE (name_shape, world)
);
CREATE INDEX ON guild_guilds (motd_author);

-- Names that staff took from a guild. Only staff can give one out again.
CREATE TABLE guild_retired_names (
    name_key   text COLLATE "C" PRIMARY KEY,
    name_shape text COLLATE "C" NOT NULL
);
CREATE INDEX ON guild_retired_names (name_shape);

CREATE TABLE guild_ranks (
    guild_id      bigint NOT NULL REFERENCES guild_guilds ON DELETE CASCADE,
    -- 0 is the leader's, and a higher number is a lower rank.
    rank          integer NOT NULL,
    name          text NOT NULL,
    rights        text[] NOT NULL,
    gold_per_day  bigint NOT NULL,
    items_per_day bigint NOT NULL,
    PRIMARY KEY (guild_id, rank)
);

CREATE TABLE guild_members (
    character_id bigint PRIMARY KEY REFERENCES characters ON DELETE CASCADE,
    guild_id     bigint NOT NULL REFERENCES guild_guilds ON DELETE CASCADE,
    rank         integer NOT NULL,
    joined_at    timestamptz NOT NULL DEFAULT now(),
    FOREIGN KEY (guild_id, rank) REFERENCES guild_ranks DEFERRABLE INITIALLY DEFERRED
);
CREATE INDEX ON guild_members (guild_id, rank);
CREATE UNIQUE INDEX guild_one_leader ON guild_members (guild_id) WHERE rank = 0;

CREATE TABLE guild_invitations (
    id           bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    guild_id     bigint NOT NULL REFERENCES guild_guilds ON DELETE CASCADE,
    character_id bigint NOT NULL REFERENCES characters ON DELETE CASCADE,
    inviter_id   bigint NOT NULL REFERENCES characters ON DELETE CASCADE,
    expires_at   timestamptz NOT NULL,
    UNIQUE (guild_id, character_id)
);
CREATE INDEX ON guild_invitations (character_id);
CREATE INDEX ON guild_invitations (inviter_id);

-- What an account took from the bank on the last day that it took anything. It is by
-- account, and outlasts membership, so that neither another character nor joining again
-- brings a new allowance.
CREATE TABLE guild_withdrawals (
    guild_id   bigint NOT NULL REFERENCES guild_guilds ON DELETE CASCADE,
    account_id bigint NOT NULL REFERENCES accounts ON DELETE CASCADE,
    day        date NOT NULL,
    gold       bigint NOT NULL,
    items      bigint NOT NULL,
    PRIMARY KEY (guild_id, account_id)
);
CREATE INDEX ON guild_withdrawals (account_id);

CREATE TABLE guild_log (
    id         bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    guild_id   bigint NOT NULL REFERENCES guild_guilds ON DELETE CASCADE,
    at         timestamptz NOT NULL DEFAULT now(),
    kind       text NOT NULL,
    -- Who did it, and to whom. Names are not copied, so a deletion leaves none behind.
    actor_id   bigint REFERENCES characters ON DELETE SET NULL,
    subject_id bigint REFERENCES characters ON DELETE SET NULL,
    -- An item's id, or a rank's name.
    detail     text NOT NULL,
    count      bigint NOT NULL,
    unique_id  bigint NOT NULL
);
CREATE INDEX ON guild_log (guild_id, id);
CREATE INDEX ON guild_log (at);
CREATE INDEX ON guild_log (actor_id);
CREATE INDEX ON guild_log (subject_id);

-- The bank of a guild that has been disbanded, until its heir has emptied it.
CREATE TABLE guild_remains (
    guild_id     bigint PRIMARY KEY,
    character_id bigint NOT NULL REFERENCES characters ON DELETE CASCADE
);
CREATE INDEX ON guild_remains (character_id, guild_id);
