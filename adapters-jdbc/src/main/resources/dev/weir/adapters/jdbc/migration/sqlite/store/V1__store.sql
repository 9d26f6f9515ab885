-- Times are milliseconds since 1970. Each transaction that changes readings or quarantine first locks the ledger's row.
CREATE TABLE ${prefix}ledger (
    id                INT    NOT NULL PRIMARY KEY,
    version           BIGINT NOT NULL,
    settled_batches   BLOB   NOT NULL,
    bucket_ms         BIGINT NOT NULL,
    quarantine_number BIGINT NOT NULL,
    stored            BIGINT NOT NULL,
    duplicates        BIGINT NOT NULL,
    quarantined       BIGINT NOT NULL,
    erased            BIGINT NOT NULL,
    dropped           BIGINT NOT NULL
);
INSERT INTO ${prefix}ledger VALUES (1, 0, X'', 300000, 0, 0, 0, 0, 0, 0);

-- A state feed has no retention. Each transaction that changes a feed's entries locks its row.
CREATE TABLE ${prefix}feeds (
    name          TEXT   NOT NULL PRIMARY KEY,
    retention_ms  BIGINT,
    epoch         BIGINT NOT NULL,
    last_position BIGINT NOT NULL DEFAULT 0,
    expired_to    BIGINT NOT NULL DEFAULT 0,
    compacted_to  BIGINT NOT NULL DEFAULT 0,
    erasures      BIGINT NOT NULL DEFAULT 0
);
INSERT INTO ${prefix}feeds (name, retention_ms, epoch)
    VALUES ('readings', 2419200000, random()), ('latest', NULL, random()), ('devices', NULL, random());

-- reading_time is the device's time if has_clock, else received_at.
CREATE TABLE ${prefix}readings (
    position      INTEGER NOT NULL PRIMARY KEY,
    time_bucket   BIGINT  NOT NULL,
    stored_at     BIGINT  NOT NULL,
    device        TEXT    NOT NULL,
    reading_time  BIGINT  NOT NULL,
    has_clock     BOOLEAN NOT NULL,
    received_at   BIGINT  NOT NULL,
    identity_kind INT     NOT NULL,
    fingerprint   BLOB    NOT NULL,
    message_id    TEXT    NOT NULL,
    media_type    TEXT    NOT NULL,
    attributes    TEXT,
    payload_bytes INT     NOT NULL,
    payload       BLOB    NOT NULL
);
CREATE UNIQUE INDEX ${prefix}readings_identity ON ${prefix}readings (time_bucket, device, reading_time, fingerprint);

-- The buckets that hold a reading, so that a device's history skips the others.
CREATE TABLE ${prefix}time_buckets (
    time_bucket INTEGER NOT NULL PRIMARY KEY
);

-- One row for each keyed reading, whose resend may carry another time.
CREATE TABLE ${prefix}reading_keys (
    key_hash BLOB NOT NULL PRIMARY KEY
) WITHOUT ROWID;

CREATE TABLE ${prefix}quarantine (
    number        INTEGER NOT NULL PRIMARY KEY,
    reason        TEXT    NOT NULL,
    detail        TEXT    NOT NULL,
    defect        TEXT,
    proven        BOOLEAN NOT NULL,
    device        TEXT    NOT NULL,
    reading_time  BIGINT  NOT NULL,
    has_clock     BOOLEAN NOT NULL,
    received_at   BIGINT  NOT NULL,
    identity_kind INT     NOT NULL,
    fingerprint   BLOB    NOT NULL,
    message_id    TEXT    NOT NULL,
    media_type    TEXT    NOT NULL,
    attributes    TEXT,
    payload_bytes INT     NOT NULL,
    payload       BLOB    NOT NULL
);
CREATE INDEX ${prefix}quarantine_device ON ${prefix}quarantine (device, number);

-- The sweep deletes readings up to last_position, and goes on from next_bucket.
CREATE TABLE ${prefix}erasures (
    device        TEXT    NOT NULL PRIMARY KEY,
    requested_at  BIGINT  NOT NULL,
    last_position BIGINT  NOT NULL,
    next_bucket   BIGINT  NOT NULL,
    swept         BOOLEAN NOT NULL
);

-- A removed device keeps its id and revision, so that caches and feeds learn of the removal.
CREATE TABLE ${prefix}devices (
    device          TEXT    NOT NULL PRIMARY KEY,
    revision        BIGINT  NOT NULL,
    changed_at      BIGINT  NOT NULL,
    removed         BOOLEAN NOT NULL,
    name            TEXT,
    secret_hash     BLOB,
    enabled         BOOLEAN NOT NULL,
    min_interval_ms BIGINT  NOT NULL,
    attributes      TEXT    NOT NULL,
    registered_at   BIGINT  NOT NULL
);
CREATE UNIQUE INDEX ${prefix}devices_revision ON ${prefix}devices (revision);

CREATE TABLE ${prefix}device_revisions (
    id            INT    NOT NULL PRIMARY KEY,
    last_revision BIGINT NOT NULL
);
INSERT INTO ${prefix}device_revisions VALUES (1, 0);

-- A copy of each device's newest reading; or, with no payload, the tombstone of an erased device.
CREATE TABLE ${prefix}latest (
    position      INTEGER NOT NULL PRIMARY KEY,
    appended_at   BIGINT  NOT NULL,
    rank_position BIGINT  NOT NULL,
    rank_time     BIGINT  NOT NULL,
    device        TEXT    NOT NULL,
    reading_time  BIGINT,
    has_clock     BOOLEAN,
    received_at   BIGINT,
    identity_kind INT,
    fingerprint   BLOB,
    message_id    TEXT,
    media_type    TEXT,
    attributes    TEXT,
    payload_bytes INT     NOT NULL,
    payload       BLOB
);
CREATE UNIQUE INDEX ${prefix}latest_device ON ${prefix}latest (device);

CREATE TABLE ${prefix}latest_cursor (
    id       INT    NOT NULL PRIMARY KEY,
    position BIGINT NOT NULL
);
INSERT INTO ${prefix}latest_cursor VALUES (1, 0);

-- The entries of all feeds that are not built in. An event without data has no media type.
CREATE TABLE ${prefix}events (
    feed          TEXT    NOT NULL,
    position      BIGINT  NOT NULL,
    appended_at   BIGINT  NOT NULL,
    source        TEXT    NOT NULL,
    event_id      TEXT    NOT NULL,
    type          TEXT    NOT NULL,
    subject       TEXT,
    tombstone     BOOLEAN NOT NULL,
    media_type    TEXT,
    payload_bytes INT     NOT NULL,
    attributes    TEXT,
    payload       BLOB,
    PRIMARY KEY (feed, position)
);
CREATE INDEX ${prefix}events_subject ON ${prefix}events (feed, subject, position);

-- Remembers that an event was appended, whatever has become of its entry.
CREATE TABLE ${prefix}event_keys (
    feed        TEXT   NOT NULL,
    key_hash    BLOB   NOT NULL,
    appended_at BIGINT NOT NULL,
    PRIMARY KEY (feed, key_hash)
) WITHOUT ROWID;
CREATE INDEX ${prefix}event_keys_age ON ${prefix}event_keys (feed, appended_at);

-- The feeds' names are joined by commas.
CREATE TABLE ${prefix}tokens (
    name         TEXT   NOT NULL PRIMARY KEY,
    secret_hash  TEXT   NOT NULL,
    read_feeds   TEXT   NOT NULL,
    append_feeds TEXT   NOT NULL,
    created_at   BIGINT NOT NULL
);
CREATE UNIQUE INDEX ${prefix}tokens_secret ON ${prefix}tokens (secret_hash);

-- Whose turn it is at each duty. The token rises with each change of holder.
CREATE TABLE ${prefix}leases (
    duty       TEXT   NOT NULL PRIMARY KEY,
    token      BIGINT NOT NULL,
    renewed_at BIGINT NOT NULL,
    term_ms    BIGINT NOT NULL
);
INSERT INTO ${prefix}leases VALUES ('settling', 0, 0, 0), ('housekeeping', 0, 0, 0);
