-- MariaDB commits each statement by itself, so each can be repeated after a crash.
-- Text is UTF-8 in VARBINARY, which no collation folds or pads. Times are milliseconds since 1970.

-- Each transaction that changes readings or quarantine first locks this table's one row.
CREATE TABLE IF NOT EXISTS ${prefix}ledger (
    id                INT        NOT NULL PRIMARY KEY,
    version           BIGINT     NOT NULL,
    settled_batches   MEDIUMBLOB NOT NULL,
    bucket_ms         BIGINT     NOT NULL,
    quarantine_number BIGINT     NOT NULL,
    stored            BIGINT     NOT NULL,
    duplicates        BIGINT     NOT NULL,
    quarantined       BIGINT     NOT NULL,
    erased            BIGINT     NOT NULL,
    dropped           BIGINT     NOT NULL
) ENGINE = InnoDB;
INSERT INTO ${prefix}ledger VALUES (1, 0, '', 300000, 0, 0, 0, 0, 0, 0) ON DUPLICATE KEY UPDATE id = id;

-- A state feed has no retention. Each transaction that changes a feed's entries locks its row.
CREATE TABLE IF NOT EXISTS ${prefix}feeds (
    name          VARBINARY(64) NOT NULL PRIMARY KEY,
    retention_ms  BIGINT,
    epoch         BIGINT        NOT NULL,
    last_position BIGINT        NOT NULL DEFAULT 0,
    expired_to    BIGINT        NOT NULL DEFAULT 0,
    compacted_to  BIGINT        NOT NULL DEFAULT 0,
    erasures      BIGINT        NOT NULL DEFAULT 0
) ENGINE = InnoDB;
INSERT INTO ${prefix}feeds (name, retention_ms, epoch)
    VALUES ('readings', 2419200000, CONV(LEFT(SHA2(UUID(), 256), 15), 16, 10)),
           ('latest', NULL, CONV(LEFT(SHA2(UUID(), 256), 15), 16, 10)),
           ('devices', NULL, CONV(LEFT(SHA2(UUID(), 256), 15), 16, 10))
    ON DUPLICATE KEY UPDATE name = name;

-- reading_time is the device's time if has_clock, else received_at.
CREATE TABLE IF NOT EXISTS ${prefix}readings (
    position      BIGINT         NOT NULL PRIMARY KEY,
    time_bucket   BIGINT         NOT NULL,
    stored_at     BIGINT         NOT NULL,
    device        VARBINARY(128) NOT NULL,
    reading_time  BIGINT         NOT NULL,
    has_clock     BOOLEAN        NOT NULL,
    received_at   BIGINT         NOT NULL,
    identity_kind TINYINT        NOT NULL,
    fingerprint   VARBINARY(16)  NOT NULL,
    message_id    VARBINARY(255) NOT NULL,
    media_type    VARBINARY(255) NOT NULL,
    attributes    BLOB,
    payload_bytes INT            NOT NULL,
    payload       MEDIUMBLOB     NOT NULL,
    UNIQUE INDEX ${prefix}readings_identity (time_bucket, device, reading_time, fingerprint)
) ENGINE = InnoDB;

-- The buckets that hold a reading, so that a device's history skips the others.
CREATE TABLE IF NOT EXISTS ${prefix}time_buckets (
    time_bucket BIGINT NOT NULL PRIMARY KEY
) ENGINE = InnoDB;

-- One row for each keyed reading, whose resend may carry another time.
CREATE TABLE IF NOT EXISTS ${prefix}reading_keys (
    key_hash VARBINARY(16) NOT NULL PRIMARY KEY
) ENGINE = InnoDB;

CREATE TABLE IF NOT EXISTS ${prefix}quarantine (
    number        BIGINT          NOT NULL PRIMARY KEY,
    reason        VARBINARY(32)   NOT NULL,
    detail        VARBINARY(1000) NOT NULL,
    defect        VARBINARY(1000),
    proven        BOOLEAN         NOT NULL,
    device        VARBINARY(128)  NOT NULL,
    reading_time  BIGINT          NOT NULL,
    has_clock     BOOLEAN         NOT NULL,
    received_at   BIGINT          NOT NULL,
    identity_kind TINYINT         NOT NULL,
    fingerprint   VARBINARY(16)   NOT NULL,
    message_id    VARBINARY(255)  NOT NULL,
    media_type    VARBINARY(255)  NOT NULL,
    attributes    BLOB,
    payload_bytes INT             NOT NULL,
    payload       MEDIUMBLOB      NOT NULL,
    INDEX ${prefix}quarantine_device (device, number)
) ENGINE = InnoDB;

-- The sweep deletes readings up to last_position, and goes on from next_bucket.
CREATE TABLE IF NOT EXISTS ${prefix}erasures (
    device        VARBINARY(128) NOT NULL PRIMARY KEY,
    requested_at  BIGINT         NOT NULL,
    last_position BIGINT         NOT NULL,
    next_bucket   BIGINT         NOT NULL,
    swept         BOOLEAN        NOT NULL
) ENGINE = InnoDB;

-- A removed device keeps its id and revision, so that caches and feeds learn of the removal.
CREATE TABLE IF NOT EXISTS ${prefix}devices (
    device          VARBINARY(128) NOT NULL PRIMARY KEY,
    revision        BIGINT         NOT NULL,
    changed_at      BIGINT         NOT NULL,
    removed         BOOLEAN        NOT NULL,
    name            VARBINARY(255),
    secret_hash     VARBINARY(255),
    enabled         BOOLEAN        NOT NULL,
    min_interval_ms BIGINT         NOT NULL,
    attributes      BLOB           NOT NULL,
    registered_at   BIGINT         NOT NULL,
    UNIQUE INDEX ${prefix}devices_revision (revision)
) ENGINE = InnoDB;

CREATE TABLE IF NOT EXISTS ${prefix}device_revisions (
    id            INT    NOT NULL PRIMARY KEY,
    last_revision BIGINT NOT NULL
) ENGINE = InnoDB;
INSERT INTO ${prefix}device_revisions VALUES (1, 0) ON DUPLICATE KEY UPDATE id = id;

-- A copy of each device's newest reading; or, with no payload, the tombstone of an erased device.
CREATE TABLE IF NOT EXISTS ${prefix}latest (
    position      BIGINT         NOT NULL PRIMARY KEY,
    appended_at   BIGINT         NOT NULL,
    rank_position BIGINT         NOT NULL,
    rank_time     BIGINT         NOT NULL,
    device        VARBINARY(128) NOT NULL,
    reading_time  BIGINT,
    has_clock     BOOLEAN,
    received_at   BIGINT,
    identity_kind TINYINT,
    fingerprint   VARBINARY(16),
    message_id    VARBINARY(255),
    media_type    VARBINARY(255),
    attributes    BLOB,
    payload_bytes INT            NOT NULL,
    payload       MEDIUMBLOB,
    UNIQUE INDEX ${prefix}latest_device (device)
) ENGINE = InnoDB;

CREATE TABLE IF NOT EXISTS ${prefix}latest_cursor (
    id       INT    NOT NULL PRIMARY KEY,
    position BIGINT NOT NULL
) ENGINE = InnoDB;
INSERT INTO ${prefix}latest_cursor VALUES (1, 0) ON DUPLICATE KEY UPDATE id = id;

-- The entries of all feeds that are not built in. An event without data has no media type.
CREATE TABLE IF NOT EXISTS ${prefix}events (
    feed          VARBINARY(64)  NOT NULL,
    position      BIGINT         NOT NULL,
    appended_at   BIGINT         NOT NULL,
    source        VARBINARY(512) NOT NULL,
    event_id      VARBINARY(512) NOT NULL,
    type          VARBINARY(512) NOT NULL,
    subject       VARBINARY(512),
    tombstone     BOOLEAN        NOT NULL,
    media_type    VARBINARY(255),
    payload_bytes INT            NOT NULL,
    attributes    BLOB,
    payload       MEDIUMBLOB,
    PRIMARY KEY (feed, position),
    INDEX ${prefix}events_subject (feed, subject, position)
) ENGINE = InnoDB;

-- Remembers that an event was appended, whatever has become of its entry.
CREATE TABLE IF NOT EXISTS ${prefix}event_keys (
    feed        VARBINARY(64) NOT NULL,
    key_hash    VARBINARY(16) NOT NULL,
    appended_at BIGINT        NOT NULL,
    PRIMARY KEY (feed, key_hash),
    INDEX ${prefix}event_keys_age (feed, appended_at)
) ENGINE = InnoDB;

-- The feeds' names are joined by commas.
CREATE TABLE IF NOT EXISTS ${prefix}tokens (
    name         VARBINARY(64) NOT NULL PRIMARY KEY,
    secret_hash  VARBINARY(64) NOT NULL,
    read_feeds   BLOB          NOT NULL,
    append_feeds BLOB          NOT NULL,
    created_at   BIGINT        NOT NULL,
    UNIQUE INDEX ${prefix}tokens_secret (secret_hash)
) ENGINE = InnoDB;

-- Whose turn it is at each duty. The token rises with each change of holder.
CREATE TABLE IF NOT EXISTS ${prefix}leases (
    duty       VARBINARY(32) NOT NULL PRIMARY KEY,
    token      BIGINT        NOT NULL,
    renewed_at BIGINT        NOT NULL,
    term_ms    BIGINT        NOT NULL
) ENGINE = InnoDB;
INSERT INTO ${prefix}leases VALUES ('settling', 0, 0, 0), ('housekeeping', 0, 0, 0) ON DUPLICATE KEY UPDATE duty = duty;
