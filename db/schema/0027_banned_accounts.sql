-- +goose Up

-- For plugins, so that what a banned player has left in a list can be kept out of it.
CREATE VIEW banned_accounts AS
SELECT account_id FROM sanctions
WHERE kind = 'ban' AND account_id IS NOT NULL AND lifted_at IS NULL AND (ends_at IS NULL OR ends_at > now());
