-- +goose Up

-- Keys and certificates, generated on first use so that none has a default.
CREATE TABLE secrets (
    name  text PRIMARY KEY,
    value bytea NOT NULL
);
