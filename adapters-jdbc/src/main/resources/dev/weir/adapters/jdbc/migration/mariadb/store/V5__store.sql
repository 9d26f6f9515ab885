-- Lets one device be read at the cost of its own readings, and a period of it be deleted.
-- MariaDB commits each statement by itself, so each can be repeated after a crash.

-- Where each device has readings. A span of level 0 is 288 time buckets (a day), and parts has a bit for each 12 of them
-- (an hour). A span of level 1 is 30 days, with a bit for each. A bit may be set where there is no reading.
CREATE TABLE IF NOT EXISTS ${prefix}device_spans (
    span_level INT            NOT NULL,
    span       BIGINT         NOT NULL,
    device     VARBINARY(128) NOT NULL,
    parts      INT            NOT NULL,
    PRIMARY KEY (span_level, span, device)
) ENGINE = InnoDB;

-- The spans in use. The stamp is random, and changes with the span's rows above; 0 marks a span that has lost its readings.
CREATE TABLE IF NOT EXISTS ${prefix}time_spans (
    span_level INT    NOT NULL,
    span       BIGINT NOT NULL,
    stamp      BIGINT NOT NULL,
    PRIMARY KEY (span_level, span)
) ENGINE = InnoDB;

-- The readings up to this position are in device_spans. Weir adds the others in the background.
ALTER TABLE ${prefix}ledger ADD COLUMN IF NOT EXISTS indexed_to BIGINT NOT NULL DEFAULT 0;

-- The periods that belong to a device's row in erasures. Both ends are included.
CREATE TABLE IF NOT EXISTS ${prefix}erased_periods (
    device           VARBINARY(128) NOT NULL,
    number           INT            NOT NULL,
    first_time       BIGINT         NOT NULL,
    last_time        BIGINT         NOT NULL,
    last_batches     MEDIUMBLOB     NOT NULL,
    last_position    BIGINT         NOT NULL,
    last_quarantined BIGINT         NOT NULL,
    next_bucket      BIGINT         NOT NULL,
    PRIMARY KEY (device, number)
) ENGINE = InnoDB;

-- For people's own SQL. CONVERT replaces what is not UTF-8, so such a payload differs from its conversion.
CREATE OR REPLACE VIEW ${prefix}device_readings AS
SELECT CONVERT(device USING utf8mb4) COLLATE utf8mb4_nopad_bin AS device,
       CASE WHEN reading_time BETWEEN -62135596800000 AND 253402300799999
           THEN CAST(TIMESTAMP '1970-01-01 00:00:00' + INTERVAL reading_time * 1000 MICROSECOND AS DATETIME(3)) END AS time,
       CASE WHEN INSTR(payload, X'00') = 0 AND CAST(CONVERT(payload USING utf8mb4) AS BINARY) = payload
               AND JSON_VALID(CONVERT(payload USING utf8mb4))
           THEN CONVERT(payload USING utf8mb4) COLLATE utf8mb4_bin END AS payload,
       position
FROM ${prefix}readings;
