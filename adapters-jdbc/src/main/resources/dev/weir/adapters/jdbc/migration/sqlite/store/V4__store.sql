-- A row is what one call appended in a host's transaction. Weir deletes it as it appends the events to their feed.
CREATE TABLE IF NOT EXISTS ${prefix}feed_outbox (
    id          INTEGER NOT NULL PRIMARY KEY,
    feed        TEXT    NOT NULL,
    state_feed  BOOLEAN NOT NULL,
    queued_at   BIGINT  NOT NULL,
    event_count INT     NOT NULL,
    byte_count  INT     NOT NULL,
    events      BLOB    NOT NULL
);

-- A named consumer has handled its feed up to the cursor after_id.
CREATE TABLE IF NOT EXISTS ${prefix}feed_consumers (
    name         TEXT   NOT NULL PRIMARY KEY,
    feed         TEXT   NOT NULL,
    after_id     TEXT   NOT NULL,
    holder       BIGINT NOT NULL DEFAULT 0,
    held_until   BIGINT NOT NULL DEFAULT 0,
    failures     INT    NOT NULL DEFAULT 0,
    last_error   TEXT,
    failed_at    BIGINT NOT NULL DEFAULT 0,
    failed_entry TEXT
);
