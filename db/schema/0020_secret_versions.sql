-- A rotation adds a row named NAME/UUID beside NAME. Its age says whether it is in use yet.
ALTER TABLE secrets ADD COLUMN created_at timestamptz NOT NULL DEFAULT now();
