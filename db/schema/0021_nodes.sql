-- +goose Up

-- A node must be removable while somebody else has locked one of its characters.
-- Such a character names the removed node until a reaper can free it.
ALTER TABLE characters DROP CONSTRAINT characters_node_id_fkey;

-- Until when a character that has left one node for another counts as playing.
ALTER TABLE characters ADD COLUMN moving_until timestamptz;

-- The hash of the content that the node's clients must have.
ALTER TABLE nodes ADD COLUMN content text NOT NULL DEFAULT '';

CREATE OR REPLACE VIEW live_nodes AS
SELECT * FROM nodes WHERE expires_at > now();
