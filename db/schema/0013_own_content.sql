-- Set once a server has run with any content but the built-in sample world, which
-- would move every character if it were then started here by mistake.
ALTER TABLE site_settings ADD COLUMN own_content boolean NOT NULL DEFAULT false;
