-- +goose Up

-- An action with the key of an earlier entry is a repeat, such as the second
-- request of a double click, and is not carried out again.
ALTER TABLE audit_log ADD COLUMN idempotency_key bytea;
CREATE UNIQUE INDEX audit_log_by_key ON audit_log (idempotency_key) WHERE idempotency_key IS NOT NULL;
