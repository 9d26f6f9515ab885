-- Messages that are acknowledged and not yet settled, up to a thousand packed in a row.
CREATE TABLE IF NOT EXISTS ${prefix}staging (
    batch_id      BYTEA  NOT NULL PRIMARY KEY,
    message_count INT    NOT NULL,
    received_at   BIGINT NOT NULL,
    packed_bytes  INT    NOT NULL,
    packed        BYTEA  NOT NULL
);

-- A row lives for a moment, so compressing it would only delay the acknowledgement.
ALTER TABLE ${prefix}staging ALTER COLUMN packed SET STORAGE EXTERNAL;
