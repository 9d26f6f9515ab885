-- Lets one device be read at the cost of its own readings, and a period of it be deleted.

-- Where each device has readings. A span of level 0 is 288 time buckets (a day), and parts has a bit for each 12 of them
-- (an hour). A span of level 1 is 30 days, with a bit for each. A bit may be set where there is no reading.
CREATE TABLE IF NOT EXISTS ${prefix}device_spans (
    span_level INT              NOT NULL,
    span       BIGINT           NOT NULL,
    device     TEXT COLLATE "C" NOT NULL,
    parts      INT              NOT NULL,
    PRIMARY KEY (span_level, span, device)
);

-- The spans in use. The stamp is random, and changes with the span's rows above; 0 marks a span that has lost its readings.
CREATE TABLE IF NOT EXISTS ${prefix}time_spans (
    span_level INT    NOT NULL,
    span       BIGINT NOT NULL,
    stamp      BIGINT NOT NULL,
    PRIMARY KEY (span_level, span)
);

-- The readings up to this position are in device_spans. Weir adds the others in the background.
ALTER TABLE ${prefix}ledger ADD COLUMN IF NOT EXISTS indexed_to BIGINT NOT NULL DEFAULT 0;

-- The periods that belong to a device's row in erasures. Both ends are included.
CREATE TABLE IF NOT EXISTS ${prefix}erased_periods (
    device           TEXT COLLATE "C" NOT NULL,
    number           INT              NOT NULL,
    first_time       BIGINT           NOT NULL,
    last_time        BIGINT           NOT NULL,
    last_batches     BYTEA            NOT NULL,
    last_position    BIGINT           NOT NULL,
    last_quarantined BIGINT           NOT NULL,
    next_bucket      BIGINT           NOT NULL,
    PRIMARY KEY (device, number)
);

-- Gives the payload as text only if it can be cast to JSONB.
CREATE OR REPLACE FUNCTION ${prefix}device_readings_json(payload BYTEA) RETURNS TEXT LANGUAGE plpgsql IMMUTABLE STRICT AS $$
DECLARE
    decoded TEXT;
    parsed  JSONB;
BEGIN
    decoded := convert_from(payload, 'UTF8');
    parsed := decoded::JSONB;
    RETURN decoded;
EXCEPTION WHEN data_exception OR program_limit_exceeded OR feature_not_supported THEN
    RETURN NULL;
END
$$;

-- For people's own SQL. The join lets a query for one device seek it in each bucket.
CREATE OR REPLACE VIEW ${prefix}device_readings AS
SELECT r.device,
       CASE WHEN r.reading_time BETWEEN -62135596800000 AND 253402300799999
           THEN to_timestamp(r.reading_time / 1000) + r.reading_time % 1000 * INTERVAL '1 millisecond' END AS time,
       ${prefix}device_readings_json(r.payload) AS payload,
       r.position
FROM ${prefix}time_buckets b JOIN ${prefix}readings r ON r.time_bucket = b.time_bucket;
