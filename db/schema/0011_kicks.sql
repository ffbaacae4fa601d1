-- +goose Up

-- The fence at the latest kick, which voids the tickets up to then, and why.
ALTER TABLE characters
    ADD COLUMN kicked      bigint NOT NULL DEFAULT 0,
    ADD COLUMN kick_reason text NOT NULL DEFAULT '';
