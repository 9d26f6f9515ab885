-- What settling has done with each source's messages.
CREATE TABLE ${prefix}source_totals (
    source      TEXT   NOT NULL PRIMARY KEY,
    stored      BIGINT NOT NULL,
    duplicates  BIGINT NOT NULL,
    quarantined BIGINT NOT NULL
);

-- Whether via names a source.
ALTER TABLE ${prefix}quarantine ADD COLUMN from_source BOOLEAN NOT NULL DEFAULT FALSE;

-- Names the store to brokers. A feed's first epoch is as random as any.
ALTER TABLE ${prefix}ledger ADD COLUMN store_id BIGINT NOT NULL DEFAULT 0;
UPDATE ${prefix}ledger SET store_id = (SELECT epoch FROM ${prefix}feeds WHERE name = 'readings') WHERE id = 1;

INSERT INTO ${prefix}leases VALUES ('subscribing', 0, 0, 0);
