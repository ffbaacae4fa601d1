-- A character wants another as its friend. Until the other has a row in return, this
-- is a request. Ending a friendship removes both rows.
CREATE TABLE friends_links (
    character_id bigint NOT NULL REFERENCES characters ON DELETE CASCADE,
    other_id     bigint NOT NULL REFERENCES characters ON DELETE CASCADE,
    -- Null once they are friends.
    expires_at   timestamptz,
    PRIMARY KEY (character_id, other_id),
    CHECK (character_id <> other_id)
);

CREATE INDEX friends_links_by_other ON friends_links (other_id);
CREATE INDEX friends_links_by_expiry ON friends_links (expires_at) WHERE expires_at IS NOT NULL;
