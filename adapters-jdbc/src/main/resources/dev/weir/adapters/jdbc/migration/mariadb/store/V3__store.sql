-- MariaDB commits each statement by itself, so each can be repeated after a crash.

-- What settling has done with each source's messages.
CREATE TABLE IF NOT EXISTS ${prefix}source_totals (
    source      VARBINARY(64) NOT NULL PRIMARY KEY,
    stored      BIGINT        NOT NULL,
    duplicates  BIGINT        NOT NULL,
    quarantined BIGINT        NOT NULL
) ENGINE = InnoDB;

-- Whether via names a source.
ALTER TABLE ${prefix}quarantine ADD COLUMN IF NOT EXISTS from_source BOOLEAN NOT NULL DEFAULT FALSE;

-- Names the store to brokers. A feed's first epoch is as random as any.
ALTER TABLE ${prefix}ledger ADD COLUMN IF NOT EXISTS store_id BIGINT NOT NULL DEFAULT 0;
UPDATE ${prefix}ledger SET store_id = (SELECT epoch FROM ${prefix}feeds WHERE name = 'readings') WHERE id = 1;

INSERT INTO ${prefix}leases VALUES ('subscribing', 0, 0, 0) ON DUPLICATE KEY UPDATE duty = duty;
