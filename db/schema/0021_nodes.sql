-- +goose Up

-- A node must be removable while somebody else has locked one of its characters.
-- Such a character names the removed node until a reaper can free it.
ALTER TABLE characters DROP CONSTRAINT characters_node_id_fkey;

-- The same goes for its zone copies. A trigger takes the cascade's place, since the
-- processes of the release before count on that during an update.
ALTER TABLE zone_copies DROP CONSTRAINT zone_copies_node_id_fkey;

-- +goose StatementBegin
CREATE FUNCTION remove_copies_of_node() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    DELETE FROM zone_copies WHERE id IN (SELECT id FROM zone_copies WHERE node_id = OLD.id FOR UPDATE SKIP LOCKED);
    RETURN NULL;
END
$$;
-- +goose StatementEnd

CREATE TRIGGER nodes_remove_copies AFTER DELETE ON nodes FOR EACH ROW EXECUTE FUNCTION remove_copies_of_node();

-- Until when a character that has left one node for another counts as playing.
ALTER TABLE characters ADD COLUMN moving_until timestamptz;

-- The hash of the content that the node's clients must have.
ALTER TABLE nodes ADD COLUMN content text NOT NULL DEFAULT '';

CREATE OR REPLACE VIEW live_nodes AS
SELECT * FROM nodes WHERE expires_at > now();
