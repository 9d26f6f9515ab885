-- MariaDB commits each statement by itself, so each can be repeated after a crash.

-- The nanoseconds past reading_time. -1 marks a device time that 0.1.0 cut to milliseconds.
ALTER TABLE ${prefix}readings ADD COLUMN IF NOT EXISTS reading_nanos INT NOT NULL DEFAULT -1;
ALTER TABLE ${prefix}quarantine ADD COLUMN IF NOT EXISTS reading_nanos INT NOT NULL DEFAULT -1;
ALTER TABLE ${prefix}latest ADD COLUMN IF NOT EXISTS reading_nanos INT NOT NULL DEFAULT -1;

-- Whether the bucket may hold a reading with a cut time, whose resend the identity index alone does not recognise.
ALTER TABLE ${prefix}time_buckets ADD COLUMN IF NOT EXISTS has_cut_times BOOLEAN NOT NULL DEFAULT TRUE;

-- The way in, such as http or teltonika.
ALTER TABLE ${prefix}devices ADD COLUMN IF NOT EXISTS via VARBINARY(255);
ALTER TABLE ${prefix}quarantine ADD COLUMN IF NOT EXISTS via VARBINARY(255);

-- How far each writer's run of writes to a feed has come. A cursor is good up to there. What 0.1.0 wrote is timeline 0.
CREATE TABLE IF NOT EXISTS ${prefix}timelines (
    feed          VARBINARY(64) NOT NULL,
    timeline      BIGINT        NOT NULL,
    last_position BIGINT        NOT NULL,
    PRIMARY KEY (feed, timeline)
) ENGINE = InnoDB;
INSERT INTO ${prefix}timelines
    SELECT name, 0, CASE name WHEN 'devices' THEN (SELECT last_revision FROM ${prefix}device_revisions) ELSE last_position END
    FROM ${prefix}feeds WHERE name NOT IN (SELECT feed FROM ${prefix}timelines);
ALTER TABLE ${prefix}feeds ADD COLUMN IF NOT EXISTS timeline BIGINT NOT NULL DEFAULT 0;
ALTER TABLE ${prefix}readings ADD COLUMN IF NOT EXISTS timeline BIGINT NOT NULL DEFAULT 0;
ALTER TABLE ${prefix}latest ADD COLUMN IF NOT EXISTS timeline BIGINT NOT NULL DEFAULT 0;
ALTER TABLE ${prefix}events ADD COLUMN IF NOT EXISTS timeline BIGINT NOT NULL DEFAULT 0;
ALTER TABLE ${prefix}devices ADD COLUMN IF NOT EXISTS timeline BIGINT NOT NULL DEFAULT 0;

-- An entry's rank follows from its message.
ALTER TABLE ${prefix}latest DROP COLUMN IF EXISTS rank_time;

-- What an erasure takes beside readings: the staged batches up to each writer's id in last_batches, the quarantined
-- messages up to last_quarantined, and the registration up to registry_revision. Without last_batches, as 0.1.0 left
-- it, it takes the staged messages that were received by requested_at.
ALTER TABLE ${prefix}erasures ADD COLUMN IF NOT EXISTS last_batches MEDIUMBLOB;
ALTER TABLE ${prefix}erasures ADD COLUMN IF NOT EXISTS last_quarantined BIGINT NOT NULL DEFAULT 0;
ALTER TABLE ${prefix}erasures ADD COLUMN IF NOT EXISTS registry_revision BIGINT NOT NULL DEFAULT 0;
UPDATE ${prefix}erasures SET
    last_quarantined = COALESCE((SELECT MAX(q.number) FROM ${prefix}quarantine q
        WHERE q.device = ${prefix}erasures.device AND q.received_at <= ${prefix}erasures.requested_at), 0),
    registry_revision = COALESCE((SELECT d.revision FROM ${prefix}devices d
        WHERE d.device = ${prefix}erasures.device AND NOT d.removed AND d.registered_at <= ${prefix}erasures.requested_at), 0)
    WHERE last_batches IS NULL;

-- Quarantine is limited in bytes too.
ALTER TABLE ${prefix}quarantine ADD COLUMN IF NOT EXISTS counted_bytes INT NOT NULL DEFAULT 0;
ALTER TABLE ${prefix}ledger ADD COLUMN IF NOT EXISTS quarantined_bytes BIGINT NOT NULL DEFAULT 0;
UPDATE ${prefix}quarantine SET counted_bytes = payload_bytes + COALESCE(LENGTH(attributes), 0) WHERE counted_bytes = 0;
UPDATE ${prefix}ledger SET quarantined_bytes = (SELECT COALESCE(SUM(counted_bytes), 0) FROM ${prefix}quarantine) WHERE id = 1;

-- A Teltonika tracker is known by its last reading, so that no stranger can be the first to name its way in.
UPDATE ${prefix}devices SET via = 'teltonika' WHERE secret_hash IS NULL AND device IN (
    SELECT device FROM ${prefix}latest
    WHERE identity_kind = 1 AND message_id = '' AND payload LIKE '{"priority":%,"longitude":%,"latitude":%,"satellites":%');
