-- The nanoseconds past reading_time. -1 marks a device time that 0.1.0 cut to milliseconds.
ALTER TABLE ${prefix}readings ADD COLUMN reading_nanos INT NOT NULL DEFAULT -1;
ALTER TABLE ${prefix}quarantine ADD COLUMN reading_nanos INT NOT NULL DEFAULT -1;
ALTER TABLE ${prefix}latest ADD COLUMN reading_nanos INT NOT NULL DEFAULT -1;

-- Whether the bucket may hold a reading with a cut time, whose resend the identity index alone does not recognise.
ALTER TABLE ${prefix}time_buckets ADD COLUMN has_cut_times BOOLEAN NOT NULL DEFAULT TRUE;

-- The way in, such as http or teltonika.
ALTER TABLE ${prefix}devices ADD COLUMN via TEXT;
ALTER TABLE ${prefix}quarantine ADD COLUMN via TEXT;

-- How far each writer's run of writes to a feed has come. A cursor is good up to there. What 0.1.0 wrote is timeline 0.
CREATE TABLE ${prefix}timelines (
    feed          TEXT   NOT NULL,
    timeline      BIGINT NOT NULL,
    last_position BIGINT NOT NULL,
    PRIMARY KEY (feed, timeline)
) WITHOUT ROWID;
INSERT INTO ${prefix}timelines
    SELECT name, 0, CASE name WHEN 'devices' THEN (SELECT last_revision FROM ${prefix}device_revisions) ELSE last_position END
    FROM ${prefix}feeds WHERE name NOT IN (SELECT feed FROM ${prefix}timelines);
ALTER TABLE ${prefix}feeds ADD COLUMN timeline BIGINT NOT NULL DEFAULT 0;
ALTER TABLE ${prefix}readings ADD COLUMN timeline BIGINT NOT NULL DEFAULT 0;
ALTER TABLE ${prefix}latest ADD COLUMN timeline BIGINT NOT NULL DEFAULT 0;
ALTER TABLE ${prefix}events ADD COLUMN timeline BIGINT NOT NULL DEFAULT 0;
ALTER TABLE ${prefix}devices ADD COLUMN timeline BIGINT NOT NULL DEFAULT 0;

-- An entry's rank follows from its message.
ALTER TABLE ${prefix}latest DROP COLUMN rank_time;

-- What an erasure takes beside readings: the staged batches up to each writer's id in last_batches, the quarantined
-- messages up to last_quarantined, and the registration up to registry_revision. Without last_batches, as 0.1.0 left
-- it, it takes the staged messages that were received by requested_at.
ALTER TABLE ${prefix}erasures ADD COLUMN last_batches BLOB;
ALTER TABLE ${prefix}erasures ADD COLUMN last_quarantined BIGINT NOT NULL DEFAULT 0;
ALTER TABLE ${prefix}erasures ADD COLUMN registry_revision BIGINT NOT NULL DEFAULT 0;
UPDATE ${prefix}erasures SET
    last_quarantined = COALESCE((SELECT MAX(q.number) FROM ${prefix}quarantine q
        WHERE q.device = ${prefix}erasures.device AND q.received_at <= ${prefix}erasures.requested_at), 0),
    registry_revision = COALESCE((SELECT d.revision FROM ${prefix}devices d
        WHERE d.device = ${prefix}erasures.device AND NOT d.removed AND d.registered_at <= ${prefix}erasures.requested_at), 0)
    WHERE last_batches IS NULL;

-- Quarantine is limited in bytes too.
ALTER TABLE ${prefix}quarantine ADD COLUMN counted_bytes INT NOT NULL DEFAULT 0;
ALTER TABLE ${prefix}ledger ADD COLUMN quarantined_bytes BIGINT NOT NULL DEFAULT 0;
UPDATE ${prefix}quarantine SET counted_bytes = payload_bytes + COALESCE(LENGTH(attributes), 0) WHERE counted_bytes = 0;
UPDATE ${prefix}ledger SET quarantined_bytes = (SELECT COALESCE(SUM(counted_bytes), 0) FROM ${prefix}quarantine) WHERE id = 1;

-- A Teltonika tracker is known by its last reading, so that no stranger can be the first to name its way in.
UPDATE ${prefix}devices SET via = 'teltonika' WHERE secret_hash IS NULL AND device IN (
    SELECT device FROM ${prefix}latest
    WHERE identity_kind = 1 AND message_id = '' AND CAST(payload AS TEXT) LIKE '{"priority":%,"longitude":%,"latitude":%,"satellites":%');
