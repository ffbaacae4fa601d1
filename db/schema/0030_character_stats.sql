-- +goose Up

ALTER TABLE characters
    -- The option that it has of each of the game's choices, such as {"class": "mage"}.
    ADD COLUMN choices  jsonb NOT NULL DEFAULT '{}',
    -- Its stats as last saved, for pages: {"strength": {"value": 12}, "mana": {"value": 30, "max": 80}}.
    ADD COLUMN readings jsonb NOT NULL DEFAULT '{}';

CREATE OR REPLACE VIEW character_details AS
SELECT id, account_id, world, name, name_key, look, created_at, deleted_at, played_at,
       zone, placed, x, y, z, health, level, experience,
       EXISTS (SELECT FROM live_nodes n WHERE n.id = c.node_id) AS online,
       choices, readings
FROM characters c;

-- A resource ranks by its maximum, so spending it writes no index.
CREATE FUNCTION score_of(reading jsonb) RETURNS double precision LANGUAGE sql IMMUTABLE
RETURN coalesce(reading -> 'max', reading -> 'value')::double precision;

-- The readings again, in an order for rankings. A save writes only those that have changed.
CREATE TABLE character_scores (
    character_id bigint NOT NULL REFERENCES characters ON DELETE CASCADE,
    stat         text COLLATE "C" NOT NULL,
    world        text NOT NULL,
    score        double precision NOT NULL,
    PRIMARY KEY (character_id, stat)
);

CREATE INDEX character_scores_by_rank ON character_scores (world, stat, score DESC, character_id);
