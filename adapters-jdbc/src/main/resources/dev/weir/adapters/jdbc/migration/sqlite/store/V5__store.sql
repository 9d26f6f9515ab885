-- Lets one device be read at the cost of its own readings, and a period of it be deleted.

-- Where each device has readings. A span of level 0 is 288 time buckets (a day), and parts has a bit for each 12 of them
-- (an hour). A span of level 1 is 30 days, with a bit for each. A bit may be set where there is no reading.
CREATE TABLE ${prefix}device_spans (
    span_level INT    NOT NULL,
    span       BIGINT NOT NULL,
    device     TEXT   NOT NULL,
    parts      INT    NOT NULL,
    PRIMARY KEY (span_level, span, device)
) WITHOUT ROWID;

-- The spans in use. The stamp is random, and changes with the span's rows above; 0 marks a span that has lost its readings.
CREATE TABLE ${prefix}time_spans (
    span_level INT    NOT NULL,
    span       BIGINT NOT NULL,
    stamp      BIGINT NOT NULL,
    PRIMARY KEY (span_level, span)
) WITHOUT ROWID;

-- The readings up to this position are in device_spans. Weir adds the others in the background.
ALTER TABLE ${prefix}ledger ADD COLUMN indexed_to BIGINT NOT NULL DEFAULT 0;

-- The periods that belong to a device's row in erasures. Both ends are included.
CREATE TABLE ${prefix}erased_periods (
    device           TEXT   NOT NULL,
    number           INT    NOT NULL,
    first_time       BIGINT NOT NULL,
    last_time        BIGINT NOT NULL,
    last_batches     BLOB   NOT NULL,
    last_position    BIGINT NOT NULL,
    last_quarantined BIGINT NOT NULL,
    next_bucket      BIGINT NOT NULL,
    PRIMARY KEY (device, number)
);

-- For people's own SQL. SQLite takes any bytes for text, so a payload that is not all ASCII is checked a character at a
-- time. The join and its hint, which is always true, make a query for one device seek it in each bucket.
CREATE VIEW ${prefix}device_readings AS
SELECT r.device AS device,
       CASE WHEN r.reading_time BETWEEN -62135596800000 AND 253402300799999
           THEN strftime('%Y-%m-%d %H:%M:%f', r.reading_time / 1000.0, 'unixepoch') END AS time,
       CASE WHEN instr(r.payload, X'00') = 0 AND json_valid(CAST(r.payload AS TEXT)) AND (
               CAST(r.payload AS TEXT) NOT GLOB '*[^' || char(1) || '-' || char(127) || ']*'
               OR (WITH RECURSIVE decoded(at, encoded) AS (
                       SELECT 1, X''
                       UNION ALL
                       SELECT at + length(encoded),
                              CAST(char(unicode(CAST(substr(r.payload, at + length(encoded), 4) AS TEXT))) AS BLOB)
                       FROM decoded WHERE at <= r.payload_bytes AND substr(r.payload, at, length(encoded)) = encoded)
                   SELECT max(at) > r.payload_bytes FROM decoded))
           THEN CAST(r.payload AS TEXT) END AS payload,
       r.position AS position
FROM ${prefix}time_buckets b JOIN ${prefix}readings r ON r.time_bucket = b.time_bucket
WHERE likelihood(b.has_cut_times IN (0, 1), 0.01);
