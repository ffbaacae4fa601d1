-- A letter from staff to everyone. A job gives each character a row of mail_letters that
-- refers to it, and the items are made only for those who take them.
CREATE TABLE mail_broadcasts (
    id         bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    -- Empty for all worlds.
    world      text NOT NULL,
    subject    text NOT NULL,
    text       text NOT NULL,
    items      jsonb NOT NULL,
    -- It has reached the characters with ids up to reached_id, and ends at last_id.
    reached_id bigint NOT NULL DEFAULT 0,
    last_id    bigint NOT NULL,
    delivered  bigint NOT NULL DEFAULT 0,
    withdrawn  boolean NOT NULL DEFAULT false,
    sent_at    timestamptz NOT NULL DEFAULT now()
);

-- What is enclosed is in the vault mail.letter:ID.
CREATE TABLE mail_letters (
    id                bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    kind              text NOT NULL CHECK (kind IN ('player', 'returned', 'payment', 'game', 'staff')),
    -- Null for a letter that only waits to be removed.
    recipient_id      bigint REFERENCES characters ON DELETE SET NULL,
    sender_id         bigint REFERENCES characters ON DELETE SET NULL,
    sender_account_id bigint,
    sender_name       text NOT NULL,
    subject           text NOT NULL,
    text              text NOT NULL,
    -- The cash on delivery that is still to be paid.
    price             bigint NOT NULL DEFAULT 0 CHECK (price >= 0),
    -- Its vault is not empty.
    has_goods         boolean NOT NULL DEFAULT false,
    broadcast_id      bigint REFERENCES mail_broadcasts,
    -- Something has been taken, so the broadcast's items have been made, and it cannot return.
    opened            boolean NOT NULL DEFAULT false,
    -- The recipient ignored the sender, who must not learn that.
    hidden            boolean NOT NULL DEFAULT false,
    read              boolean NOT NULL DEFAULT false,
    sent_at           timestamptz NOT NULL DEFAULT now(),
    -- Null while it holds goods that have nobody to return to.
    expires_at        timestamptz
);

CREATE INDEX mail_letters_by_recipient ON mail_letters (recipient_id, id);
CREATE INDEX mail_letters_unread ON mail_letters (recipient_id, id) WHERE NOT read AND NOT hidden;
CREATE INDEX mail_letters_from_players ON mail_letters (recipient_id) WHERE kind = 'player';
CREATE INDEX mail_letters_by_sender ON mail_letters (sender_id) WHERE sender_id IS NOT NULL;
CREATE INDEX mail_letters_by_expiry ON mail_letters (expires_at) WHERE expires_at IS NOT NULL;
