-- +goose Up

-- One row for each running serve, web or game, so that a restore can refuse to
-- work under it.
CREATE TABLE processes (
    id         text PRIMARY KEY,
    expires_at timestamptz NOT NULL
);
