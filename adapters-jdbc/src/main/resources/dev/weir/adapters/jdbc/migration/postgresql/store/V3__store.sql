-- The whole store as of version 3, with which Weir took up PostgreSQL. Times are milliseconds since 1970.
-- Text that Weir compares has the collation "C", which orders by bytes whatever the database's locale is.
-- No number comes from a sequence, since transactions would commit those out of order.

-- A state feed has no retention. Each transaction that changes a feed's entries locks its row.
CREATE TABLE IF NOT EXISTS ${prefix}feeds (
    name          TEXT COLLATE "C" NOT NULL PRIMARY KEY,
    retention_ms  BIGINT,
    epoch         BIGINT           NOT NULL,
    last_position BIGINT           NOT NULL DEFAULT 0,
    expired_to    BIGINT           NOT NULL DEFAULT 0,
    compacted_to  BIGINT           NOT NULL DEFAULT 0,
    erasures      BIGINT           NOT NULL DEFAULT 0,
    timeline      BIGINT           NOT NULL DEFAULT 0
);
INSERT INTO ${prefix}feeds (name, retention_ms, epoch)
    SELECT name, retention_ms, ('x' || md5(gen_random_uuid()::TEXT))::BIT(60)::BIGINT
    FROM (VALUES ('readings', 2419200000), ('latest', NULL), ('devices', NULL)) AS built_in (name, retention_ms)
    ON CONFLICT DO NOTHING;

-- How far each writer's run of writes to a feed has come. A cursor is good up to there.
CREATE TABLE IF NOT EXISTS ${prefix}timelines (
    feed          TEXT COLLATE "C" NOT NULL,
    timeline      BIGINT           NOT NULL,
    last_position BIGINT           NOT NULL,
    PRIMARY KEY (feed, timeline)
);
INSERT INTO ${prefix}timelines VALUES ('readings', 0, 0), ('latest', 0, 0), ('devices', 0, 0) ON CONFLICT DO NOTHING;

-- Each transaction that changes readings or quarantine first locks this table's one row.
-- store_id names the store to brokers.
CREATE TABLE IF NOT EXISTS ${prefix}ledger (
    id                INT    NOT NULL PRIMARY KEY,
    version           BIGINT NOT NULL,
    settled_batches   BYTEA  NOT NULL,
    bucket_ms         BIGINT NOT NULL,
    quarantine_number BIGINT NOT NULL,
    stored            BIGINT NOT NULL,
    duplicates        BIGINT NOT NULL,
    quarantined       BIGINT NOT NULL,
    erased            BIGINT NOT NULL,
    dropped           BIGINT NOT NULL,
    quarantined_bytes BIGINT NOT NULL DEFAULT 0,
    store_id          BIGINT NOT NULL DEFAULT 0
);
INSERT INTO ${prefix}ledger
    SELECT 1, 0, '', 300000, 0, 0, 0, 0, 0, 0, 0, epoch FROM ${prefix}feeds WHERE name = 'readings'
    ON CONFLICT DO NOTHING;

-- What settling has done with each source's messages.
CREATE TABLE IF NOT EXISTS ${prefix}source_totals (
    source      TEXT COLLATE "C" NOT NULL PRIMARY KEY,
    stored      BIGINT           NOT NULL,
    duplicates  BIGINT           NOT NULL,
    quarantined BIGINT           NOT NULL
);

-- reading_time is the device's time if has_clock, else received_at. reading_nanos has the nanoseconds past it, or -1
-- for a device time that 0.1.0 cut to milliseconds. The widest numbers come first, so that a row needs no padding.
CREATE TABLE IF NOT EXISTS ${prefix}readings (
    position      BIGINT           NOT NULL PRIMARY KEY,
    timeline      BIGINT           NOT NULL DEFAULT 0,
    time_bucket   BIGINT           NOT NULL,
    stored_at     BIGINT           NOT NULL,
    received_at   BIGINT           NOT NULL,
    reading_time  BIGINT           NOT NULL,
    reading_nanos INT              NOT NULL DEFAULT -1,
    payload_bytes INT              NOT NULL,
    identity_kind SMALLINT         NOT NULL,
    has_clock     BOOLEAN          NOT NULL,
    device        TEXT COLLATE "C" NOT NULL,
    fingerprint   BYTEA            NOT NULL,
    message_id    TEXT COLLATE "C" NOT NULL,
    media_type    TEXT COLLATE "C" NOT NULL,
    attributes    TEXT,
    payload       BYTEA            NOT NULL,
    CONSTRAINT ${prefix}readings_identity UNIQUE (time_bucket, device, reading_time, fingerprint)
);

-- The buckets that hold a reading, and whether one may have a cut time, whose resend the identity index alone does
-- not recognise.
CREATE TABLE IF NOT EXISTS ${prefix}time_buckets (
    time_bucket   BIGINT  NOT NULL PRIMARY KEY,
    has_cut_times BOOLEAN NOT NULL DEFAULT TRUE
);

-- One row for each keyed reading, whose resend may carry another time.
CREATE TABLE IF NOT EXISTS ${prefix}reading_keys (
    key_hash BYTEA NOT NULL PRIMARY KEY
);

-- via is the way by which the message came, and from_source tells whether that names a source.
CREATE TABLE IF NOT EXISTS ${prefix}quarantine (
    number        BIGINT           NOT NULL PRIMARY KEY,
    reason        TEXT COLLATE "C" NOT NULL,
    detail        TEXT COLLATE "C" NOT NULL,
    defect        TEXT,
    proven        BOOLEAN          NOT NULL,
    via           TEXT COLLATE "C",
    from_source   BOOLEAN          NOT NULL DEFAULT FALSE,
    counted_bytes INT              NOT NULL DEFAULT 0,
    device        TEXT COLLATE "C" NOT NULL,
    reading_time  BIGINT           NOT NULL,
    reading_nanos INT              NOT NULL DEFAULT -1,
    has_clock     BOOLEAN          NOT NULL,
    received_at   BIGINT           NOT NULL,
    identity_kind SMALLINT         NOT NULL,
    fingerprint   BYTEA            NOT NULL,
    message_id    TEXT COLLATE "C" NOT NULL,
    media_type    TEXT COLLATE "C" NOT NULL,
    attributes    TEXT,
    payload_bytes INT              NOT NULL,
    payload       BYTEA            NOT NULL
);
CREATE INDEX IF NOT EXISTS ${prefix}quarantine_device ON ${prefix}quarantine (device, number);

-- An erasure takes the readings up to last_position, the staged batches up to each writer's id in last_batches, the
-- quarantined messages up to last_quarantined, and the registration up to registry_revision. It goes on from next_bucket.
CREATE TABLE IF NOT EXISTS ${prefix}erasures (
    device            TEXT COLLATE "C" NOT NULL PRIMARY KEY,
    requested_at      BIGINT           NOT NULL,
    last_position     BIGINT           NOT NULL,
    next_bucket       BIGINT           NOT NULL,
    swept             BOOLEAN          NOT NULL,
    last_batches      BYTEA,
    last_quarantined  BIGINT           NOT NULL DEFAULT 0,
    registry_revision BIGINT           NOT NULL DEFAULT 0
);

-- A removed device keeps its id and revision, so that caches and feeds learn of the removal.
CREATE TABLE IF NOT EXISTS ${prefix}devices (
    device          TEXT COLLATE "C" NOT NULL PRIMARY KEY,
    revision        BIGINT           NOT NULL,
    timeline        BIGINT           NOT NULL DEFAULT 0,
    changed_at      BIGINT           NOT NULL,
    removed         BOOLEAN          NOT NULL,
    name            TEXT,
    secret_hash     BYTEA,
    via             TEXT COLLATE "C",
    enabled         BOOLEAN          NOT NULL,
    min_interval_ms BIGINT           NOT NULL,
    attributes      TEXT             NOT NULL,
    registered_at   BIGINT           NOT NULL,
    CONSTRAINT ${prefix}devices_revision UNIQUE (revision)
);

CREATE TABLE IF NOT EXISTS ${prefix}device_revisions (
    id            INT    NOT NULL PRIMARY KEY,
    last_revision BIGINT NOT NULL
);
INSERT INTO ${prefix}device_revisions VALUES (1, 0) ON CONFLICT DO NOTHING;

-- A copy of each device's newest reading; or, with no payload, the tombstone of an erased device.
CREATE TABLE IF NOT EXISTS ${prefix}latest (
    position      BIGINT           NOT NULL PRIMARY KEY,
    timeline      BIGINT           NOT NULL DEFAULT 0,
    appended_at   BIGINT           NOT NULL,
    rank_position BIGINT           NOT NULL,
    received_at   BIGINT,
    reading_time  BIGINT,
    reading_nanos INT              NOT NULL DEFAULT -1,
    payload_bytes INT              NOT NULL,
    identity_kind SMALLINT,
    has_clock     BOOLEAN,
    device        TEXT COLLATE "C" NOT NULL,
    fingerprint   BYTEA,
    message_id    TEXT COLLATE "C",
    media_type    TEXT COLLATE "C",
    attributes    TEXT,
    payload       BYTEA,
    CONSTRAINT ${prefix}latest_device UNIQUE (device)
);

CREATE TABLE IF NOT EXISTS ${prefix}latest_cursor (
    id       INT    NOT NULL PRIMARY KEY,
    position BIGINT NOT NULL
);
INSERT INTO ${prefix}latest_cursor VALUES (1, 0) ON CONFLICT DO NOTHING;

-- The entries of all feeds that are not built in. An event without data has no media type.
CREATE TABLE IF NOT EXISTS ${prefix}events (
    feed          TEXT COLLATE "C" NOT NULL,
    position      BIGINT           NOT NULL,
    timeline      BIGINT           NOT NULL DEFAULT 0,
    appended_at   BIGINT           NOT NULL,
    source        TEXT COLLATE "C" NOT NULL,
    event_id      TEXT COLLATE "C" NOT NULL,
    type          TEXT COLLATE "C" NOT NULL,
    subject       TEXT COLLATE "C",
    tombstone     BOOLEAN          NOT NULL,
    media_type    TEXT COLLATE "C",
    payload_bytes INT              NOT NULL,
    attributes    TEXT,
    payload       BYTEA,
    PRIMARY KEY (feed, position)
);
CREATE INDEX IF NOT EXISTS ${prefix}events_subject ON ${prefix}events (feed, subject, position);

-- Remembers that an event was appended, whatever has become of its entry.
CREATE TABLE IF NOT EXISTS ${prefix}event_keys (
    feed        TEXT COLLATE "C" NOT NULL,
    key_hash    BYTEA            NOT NULL,
    appended_at BIGINT           NOT NULL,
    -- The hash leads, since the planner may pass over a list of values for any later column.
    PRIMARY KEY (key_hash, feed)
);
-- The condition always holds, but only a query by age implies it. So a lookup by key cannot choose this index, and read all
-- of a feed's keys, while the statistics still take the feed for empty.
CREATE INDEX IF NOT EXISTS ${prefix}event_keys_age ON ${prefix}event_keys (feed, appended_at) WHERE appended_at IS NOT NULL;

-- The feeds' names are joined by commas.
CREATE TABLE IF NOT EXISTS ${prefix}tokens (
    name         TEXT COLLATE "C" NOT NULL PRIMARY KEY,
    secret_hash  TEXT COLLATE "C" NOT NULL,
    read_feeds   TEXT             NOT NULL,
    append_feeds TEXT             NOT NULL,
    created_at   BIGINT           NOT NULL,
    CONSTRAINT ${prefix}tokens_secret UNIQUE (secret_hash)
);

-- Whose turn it is at each duty. The token rises with each change of holder.
CREATE TABLE IF NOT EXISTS ${prefix}leases (
    duty       TEXT COLLATE "C" NOT NULL PRIMARY KEY,
    token      BIGINT           NOT NULL,
    renewed_at BIGINT           NOT NULL,
    term_ms    BIGINT           NOT NULL
);
INSERT INTO ${prefix}leases VALUES ('settling', 0, 0, 0), ('housekeeping', 0, 0, 0), ('subscribing', 0, 0, 0)
    ON CONFLICT DO NOTHING;
