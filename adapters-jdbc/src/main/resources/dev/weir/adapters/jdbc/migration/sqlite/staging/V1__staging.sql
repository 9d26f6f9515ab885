-- Messages that are acknowledged and not yet settled, up to a thousand packed in a row.
CREATE TABLE ${prefix}staging (
    batch_id      BLOB   NOT NULL PRIMARY KEY,
    message_count INT    NOT NULL,
    received_at   BIGINT NOT NULL,
    packed_bytes  INT    NOT NULL,
    packed        BLOB   NOT NULL
);

-- Measures the backlog without touching the packed bytes.
CREATE INDEX ${prefix}staging_sizes ON ${prefix}staging (batch_id, message_count, received_at, packed_bytes);
