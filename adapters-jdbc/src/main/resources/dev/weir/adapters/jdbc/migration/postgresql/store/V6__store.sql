-- The prefixes that a token is confined to, each URL-encoded, with commas between them. Empty if it is not confined.
ALTER TABLE ${prefix}tokens ADD COLUMN IF NOT EXISTS device_prefixes TEXT NOT NULL DEFAULT '';

-- Whether it reads the status and the metrics.
ALTER TABLE ${prefix}tokens ADD COLUMN IF NOT EXISTS is_monitor BOOLEAN NOT NULL DEFAULT FALSE;
