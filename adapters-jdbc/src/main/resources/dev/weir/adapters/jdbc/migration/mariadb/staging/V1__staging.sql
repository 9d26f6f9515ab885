-- MariaDB commits each statement by itself, so each can be repeated after a crash.

-- Messages that are acknowledged and not yet settled, up to a thousand packed in a row.
CREATE TABLE IF NOT EXISTS ${prefix}staging (
    batch_id      VARBINARY(16) NOT NULL PRIMARY KEY,
    message_count INT           NOT NULL,
    received_at   BIGINT        NOT NULL,
    packed_bytes  INT           NOT NULL,
    packed        LONGBLOB      NOT NULL,
    -- Measures the backlog without touching the packed bytes.
    INDEX ${prefix}staging_sizes (batch_id, message_count, received_at, packed_bytes)
) ENGINE = InnoDB;
