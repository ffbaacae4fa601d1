-- +goose Up

-- The dashboard's figures of the last minutes, a row a second, so that they outlive
-- the web process that gathered them.
CREATE TABLE recent_figures (LIKE figures INCLUDING ALL);
