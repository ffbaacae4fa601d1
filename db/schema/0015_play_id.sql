-- +goose Up

-- The press of Play that the latest join follows from. Only that client may renew
-- its token.
ALTER TABLE characters ADD COLUMN play_id text NOT NULL DEFAULT '';
