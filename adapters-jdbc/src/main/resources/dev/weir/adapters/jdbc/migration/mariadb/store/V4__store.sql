-- A row is what one call appended in a host's transaction. Weir deletes it as it appends the events to their feed.
-- It has no foreign key and no second index, either of which would make hosts wait for Weir's locks.
CREATE TABLE IF NOT EXISTS ${prefix}feed_outbox (
    id          BIGINT        NOT NULL AUTO_INCREMENT PRIMARY KEY,
    feed        VARBINARY(64) NOT NULL,
    state_feed  BOOLEAN       NOT NULL,
    queued_at   BIGINT        NOT NULL,
    event_count INT           NOT NULL,
    byte_count  INT           NOT NULL,
    events      MEDIUMBLOB    NOT NULL
) ENGINE = InnoDB;

-- A named consumer has handled its feed up to the cursor after_id.
CREATE TABLE IF NOT EXISTS ${prefix}feed_consumers (
    name         VARBINARY(64) NOT NULL PRIMARY KEY,
    feed         VARBINARY(64) NOT NULL,
    after_id     VARBINARY(64) NOT NULL,
    holder       BIGINT        NOT NULL DEFAULT 0,
    held_until   BIGINT        NOT NULL DEFAULT 0,
    failures     INT           NOT NULL DEFAULT 0,
    last_error   VARBINARY(2000),
    failed_at    BIGINT        NOT NULL DEFAULT 0,
    failed_entry VARBINARY(64)
) ENGINE = InnoDB;
