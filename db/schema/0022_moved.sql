-- The fence at which the character was last moved while no node had it. A hand-over's
-- ticket from before then no longer says where it arrives.
ALTER TABLE characters ADD COLUMN moved bigint NOT NULL DEFAULT 0;
