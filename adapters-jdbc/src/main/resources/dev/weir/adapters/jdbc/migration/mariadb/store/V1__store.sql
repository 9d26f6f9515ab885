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

CREATE TABLE IF NOT EXISTS ${prefix}feeds (
    name          VARBINARY(64) NOT NULL PRIMARY KEY,
    epoch         BIGINT        NOT NULL,
    last_position BIGINT        NOT NULL
) ENGINE = InnoDB;
INSERT INTO ${prefix}feeds VALUES ('readings', CONV(LEFT(SHA2(UUID(), 256), 15), 16, 10), 0)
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

-- The buckets that have held a reading, so that a device's history skips the others.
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
